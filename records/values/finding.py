"""Extracting the values of items, and storing them."""

import json
from collections.abc import Collection, Iterator

from core.models import Item
from core.pending import lock_items
from core.queries import among, insert_rows
from records.extraction.values import Entry, Value
from records.models import FoundValue
from records.models.values import LONGEST_VALUE
from records.values.resolving import settle, types_of
from records.values.schema import Schema, current_schema, value_model

MOST_MENTIONS = 3  # kept for a value
MOST_VALUES = 1000  # of an item, the likeliest


def with_fields(items: Collection[int], records: Collection[int]) -> set[int]:
    """Those of the items that any field may apply to. `records` are those among them that are no sections."""
    places = {it.applies_to for it in current_schema().fields.values()}
    return {it for it in items if places - {"manuals" if it in records else "records"}}


def find_values(items: Collection[int], schema: Schema) -> dict[int, tuple[str, list[Value]]]:
    """With each item's text."""
    from records.extraction.engine import extract

    types, lookups, model = types_of(items, schema.graph), schema.lookups(), value_model()
    texts = Item.objects.filter(pk__in=among(items)).values_list("pk", "text")
    return {item: (text, extract(text, schema.for_item(types.get(item)), lookups, model)) for item, text in texts}


def store_values(found: dict[int, tuple[str, list[Value]]], schema: Schema) -> None:
    """Replace the items' values. Call this in a transaction."""
    items = lock_items(found)
    FoundValue.objects.filter(item__in=among(items)).delete()
    columns = [
        "item_id",
        "field_id",
        "text",
        "entry",
        "candidates",
        "score",
        "mentions",
        "evidence",
        "instance",
        "waiting",
    ]
    insert_rows(FoundValue, columns, ((item, *row, False) for item in items for row in _rows(*found[item], schema)))
    settle(items)


def _rows(text: str, values: list[Value], schema: Schema) -> Iterator[tuple[object, ...]]:
    for it in sorted(values, key=lambda it: -it.probability)[:MOST_VALUES]:
        mentions = sorted(it.mentions, key=lambda mention: -mention.probability)[:MOST_MENTIONS]
        yield (
            schema.ids[it.field],
            name_of(it.entry, schema) if it.entry else it.value[:LONGEST_VALUE],
            it.entry.id if it.entry else "",
            json.dumps([[entry.id, name_of(entry, schema)] for entry in it.candidates]),
            it.probability,
            json.dumps([[start, text[start:end]] for start, end, _ in mentions]),
            json.dumps(it.evidence),
            f"{it.group} {it.instance}" if it.instance else "",
        )


def name_of(entry: Entry, schema: Schema) -> str:
    """A concept's preferred label, whichever was written."""
    return schema.graph.nodes[int(str(entry.id)[1:])].label if str(entry.id).startswith("c") else entry.text
