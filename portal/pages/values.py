"""A record's values as its page shows them."""

from collections.abc import Iterator
from typing import Any

from records.models import Record
from records.values.queue import choices_for, passages_of, row_labels
from records.values.resolving import Standing, cells_of, filters_of, standings
from records.values.schema import current_schema

MOST_SHOWN = 50  # of a field


def values_of(record: Record, is_librarian: bool) -> list[dict[str, Any]]:
    """By field. Only a librarian is shown the doubtful and the rejected ones, and fields with nothing."""
    schema, text, fields = current_schema(), record.item.text, []
    own = standings([record.pk], schema)[record.pk]
    cells = cells_of(value.entry for it in own.values() for value in it.applied)
    rows = row_labels([value for it in own.values() for value in it.waiting])
    for pk, standing in own.items():
        values = []
        for it in standing.applied[:MOST_SHOWN]:
            first, *brought = filters_of(it, pk, schema, cells)
            filters = {"filter": ":".join(first), "brought": brought} if standing.field.filter else {}
            passages = passages_of(it.found, text) if it.found else []
            values.append(
                {"text": it.text, "entry": it.entry, "found": it.found, "decision": it.decision, "passages": passages}
                | filters
            )
        values += _withheld(standing, text, rows) if is_librarian else ()
        if values or is_librarian:
            fields.append(
                {"pk": pk, "name": standing.field.name, "takes_one": standing.field.most == 1, "values": values}
            )
    return fields


def _withheld(standing: Standing, text: str, rows: dict[str, str]) -> Iterator[dict[str, Any]]:
    for value in standing.waiting[:MOST_SHOWN]:
        for choice in choices_for(value, text, rows):
            yield choice | {"state": "doubtful", "found": value, "instead_of": value.text}
    yield from ({"state": "rejected", "text": it.text, "decision": it} for it in standing.rejected)
