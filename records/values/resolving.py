"""What an item's values are: people's decisions, or else what was found and is sure."""

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from django.db.models import F

from core.queries import among, insert_rows
from ontology.graph import Graph
from records.extraction.fields import Field
from records.models import FacetValue, FoundValue, Gap, ItemValue, Row, ValueDecision, ValueFacet
from records.models.values import LONGEST_VALUE
from records.types.finding import records_among, types_in
from records.values.schema import Schema, current_schema
from tagging.resolving import levels_of

Verdict = ValueDecision.Verdict
NAMES_AT_ONCE = 5000


@dataclass(slots=True)
class Applied:
    text: str
    entry: str
    found: FoundValue | None = None
    decision: ValueDecision | None = None


@dataclass(slots=True)
class Standing:
    """Of one field in one item."""

    field: Field
    applied: list[Applied] = dataclasses.field(default_factory=list)
    waiting: list[FoundValue] = dataclasses.field(default_factory=list)
    rejected: list[ValueDecision] = dataclasses.field(default_factory=list)
    is_closed: bool = False  # people have said all that there is to say


def types_of(items: Collection[int], graph: Graph) -> dict[int, list[int]]:
    """Of those that are records."""
    return {item: types_in(levels, graph) for item, levels in levels_of(records_among(items), graph).items()}


def standings(items: Collection[int], schema: Schema) -> dict[int, dict[int, Standing]]:
    """By item, for each field that applies to it or that a person has decided on there."""
    found, decisions = defaultdict(list), defaultdict(list)
    for value in FoundValue.objects.filter(item__in=among(items)).order_by("-score", "pk"):
        found[value.item_id, value.field_id].append(value)
    for decision in (
        ValueDecision.in_effect()
        .filter(key__items__in=among(items))
        .annotate(item=F("key__items"))
        .select_related("batch")
    ):
        decisions[decision.item, decision.field_id].append(decision)
    types, result = types_of(items, schema.graph), {}
    for item in items:
        names = {it.name for it in schema.for_item(types.get(item)).fields}
        result[item] = {
            pk: resolve(it, found[item, pk] * (it.name in names), decisions[item, pk], item in types)
            for pk, it in schema.fields.items()
            if it.name in names or decisions[item, pk]
        }
    return result


def resolve(
    of: Field, found: Sequence[FoundValue], decisions: Sequence[ValueDecision], is_reviewed: bool = True
) -> Standing:
    """The decisions come in the order in which they were made."""
    last = {it.text.casefold(): it for it in decisions}
    held = sorted((it for it in last.values() if it.verdict != Verdict.WITHDRAWN), key=lambda it: it.pk)
    confirmed = [it for it in held if it.verdict == Verdict.YES][-(of.most or len(held)) :]
    settled = {text.casefold() for it in held for text in (it.text, it.instead_of) if text}
    by_text = {it.text.casefold(): it for it in found}
    standing = Standing(of, rejected=[it for it in held if it.verdict == Verdict.NO])
    standing.applied = [
        Applied(it.text, it.entry, by_text.get((it.instead_of or it.text).casefold()), it) for it in confirmed
    ]
    standing.is_closed = len(confirmed) == of.most or any(not it.text for it in standing.rejected)
    for value in () if standing.is_closed else (it for it in found if it.text.casefold() not in settled):
        if value.score >= of.threshold and not value.candidates:
            standing.applied.append(Applied(value.text, value.entry, value))
        elif is_reviewed:
            standing.waiting.append(value)
    if of.most == 1 and standing.applied:
        standing.waiting = []
    return standing


def settle(items: Collection[int]) -> None:
    """Bring the queue, the gaps and the filters into line. Call this in a transaction, with the items locked."""
    schema, ids = current_schema(), among(items)
    every = [(item, pk, it) for item, own in standings(items, schema).items() for pk, it in own.items()]
    FoundValue.objects.filter(item__in=ids, waiting=True).update(waiting=False)
    FoundValue.objects.filter(pk__in=among(value.pk for *_, it in every for value in it.waiting)).update(waiting=True)
    Gap.objects.filter(item__in=ids).delete()
    gaps = ((item, pk) for item, pk, it in every if it.field.expected and not it.applied and not it.is_closed)
    insert_rows(Gap, ["item_id", "field_id"], gaps)

    cells = cells_of(value.entry for *_, it in every for value in it.applied)
    named = {
        (item, name)
        for item, pk, it in every
        if it.field.filter
        for value in it.applied
        for name in filters_of(value, pk, schema, cells)
    }
    known = _ids_of({name for _, name in named})
    ItemValue.objects.filter(item__in=ids).delete()
    insert_rows(ItemValue, ["item_id", "value_id"], sorted({(item, known[name]) for item, name in named}))


def cells_of(entries: Iterable[str]) -> dict[str, dict[str, str]]:
    rows = Row.objects.filter(pk__in=among(int(it[1:]) for it in entries if it.startswith("r")), present=True)
    return {f"r{pk}": cells for pk, cells in rows.values_list("pk", "cells")}


def filters_of(value: Applied, pk: int, schema: Schema, cells: dict[str, dict[str, str]]) -> Iterator[tuple[str, str]]:
    """Its own, and then those that its register's row brings along. In a URL, a colon ends the facet's name."""
    row = cells.get(value.entry, {})
    for name, text in [(schema.fields[pk].name, value.text), *((it, row.get(it, "")) for it in schema.columns_of(pk))]:
        if text:
            yield name.replace(":", " ").lstrip("-")[:200], " ".join(text.split())[:LONGEST_VALUE]


def _ids_of(names: set[tuple[str, str]]) -> dict[tuple[str, str], int]:
    ids: dict[tuple[str, str], int] = {}
    for name in sorted({name for name, _ in names}):
        facet, texts = (
            ValueFacet.objects.get_or_create(name__iexact=name, defaults={"name": name})[0],
            sorted(text for of, text in names if of == name),
        )
        FacetValue.objects.bulk_create((FacetValue(facet=facet, text=it) for it in texts), ignore_conflicts=True)
        for start in range(0, len(texts), NAMES_AT_ONCE):
            stored = facet.values.filter(text__in=texts[start : start + NAMES_AT_ONCE])
            ids |= {(name, text): pk for pk, text in stored.values_list("pk", "text")}
    return ids
