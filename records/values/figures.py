"""The stored values' scores against people's decisions, for when nothing was trained on those."""

from collections import defaultdict

from core.models import Item
from core.queries import among
from records.models import FoundValue, ValueDecision
from records.values.resolving import standings
from records.values.schema import Schema
from tagging.quality.statistics import Scored

MOST_RECORDS = 5000


def stored_against_decisions(schema: Schema) -> dict[str, list[Scored]]:
    """By field. A value that a person had to type scores 0."""
    decided = Item.objects.filter(key__in=ValueDecision.in_effect().values("key")).order_by("-pk")
    items = list(decided.values_list("pk", flat=True)[:MOST_RECORDS])
    found: dict[tuple[int, int], dict[str, float]] = defaultdict(dict)
    scored: dict[str, list[Scored]] = defaultdict(list)
    values = FoundValue.objects.filter(item__in=among(items))
    for item, pk, text, score in values.values_list("item", "field", "text", "score"):
        found[item, pk][text] = score
    for item, own in standings(items, schema).items():
        for pk, it in own.items():
            right = {value.text for value in it.applied if value.decision}
            wrong = found[item, pk].keys() - right if it.is_closed else {decision.text for decision in it.rejected}
            scored[it.field.name] += [(found[item, pk].get(text, 0), text in right) for text in right | wrong]
    return dict(scored)
