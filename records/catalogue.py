"""The records that a visitor may see."""

from collections.abc import Hashable

from django.db.models import QuerySet

from core.queries import Watched
from core.visibility import Visitor, audience_of, visible_to
from records.models import Record, RecordSet

_SETS: dict[Hashable, Watched] = {}
_ANY = Watched(lambda: RecordSet.objects.order_by().values_list("pk")[:1])


def has_records() -> bool:
    """Whoever may see them."""
    return bool(_ANY.rows())


def record_sets_for(user: Visitor) -> dict[int, str]:
    """Their names, by their collections."""
    if (audience := audience_of(user)) not in _SETS:
        sets = RecordSet.objects.filter(collection__in=visible_to(user))
        _SETS[audience] = Watched(lambda: sets.values_list("collection", "name"))
    return dict(_SETS[audience].rows())


def visible_records(user: Visitor) -> QuerySet[Record]:
    return Record.objects.filter(record_set__collection__in=visible_to(user))
