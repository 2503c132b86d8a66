"""The records that a visitor may see."""

from functools import lru_cache

from django.db.models import QuerySet

from core.queries import Watched
from core.visibility import MOST_AUDIENCES, Audience, Visitor, audience_of, visible_to
from records.models import Record, RecordSet

_ANY = Watched(lambda: RecordSet.objects.order_by().values_list("pk")[:1])


def has_records() -> bool:
    """Whoever may see them."""
    return bool(_ANY.rows())


def record_sets_for(user: Visitor) -> dict[int, str]:
    """Their names, by their collections."""
    return dict(_sets_for(audience_of(user).without_drafts()).rows())


@lru_cache(MOST_AUDIENCES)
def _sets_for(audience: Audience) -> Watched:
    sets = RecordSet.objects.filter(collection__in=audience.collections())
    return Watched(lambda: sets.values_list("collection", "name"))


def visible_sets(user: Visitor) -> QuerySet[RecordSet]:
    return RecordSet.objects.filter(collection__in=visible_to(user))


def visible_records(user: Visitor) -> QuerySet[Record]:
    return Record.objects.filter(record_set__collection__in=visible_to(user))
