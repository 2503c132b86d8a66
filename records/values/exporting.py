"""All the values of records, as a table."""

from collections.abc import Iterator
from itertools import islice

from django.db.models import QuerySet

from records.models import Record
from records.values.resolving import cells_of, filters_of, standings
from records.values.schema import current_schema

COLUMNS = ["collection", "file", "key", "field", "value", "looked up by", "instance", "score", "confirmed by"]
AT_ONCE = 1000


def value_rows(records: QuerySet[Record]) -> Iterator[list[object]]:
    schema = current_schema()
    waiting = iter(
        list(records.order_by("record_set", "name").values_list("pk", "record_set__name", "name", "item__key"))
    )
    while names := {pk: name for pk, *name in islice(waiting, AT_ONCE)}:
        every = [
            (item, pk, it)
            for item, own in standings(names, schema).items()
            for pk, its in own.items()
            for it in its.applied
        ]
        cells = cells_of(it.entry for *_, it in every)
        for item, pk, it in every:
            source = [it.found.instance, it.found.score] if it.found else ["", ""]
            for at, pair in enumerate(filters_of(it, pk, schema, cells)):
                yield [
                    *names[item],
                    *pair,
                    schema.fields[pk].name * bool(at),
                    *source,
                    it.decision.batch.who if it.decision else "",
                ]
