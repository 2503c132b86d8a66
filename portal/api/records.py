"""Records. /search finds them."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from ninja import Field, Query, Router, Schema

from portal.api.shared import OPEN, TEXT, Key, Paging, answers
from portal.api.tags import Tag, shown_tags
from portal.pages.records import find_record
from records.catalogue import visible_records
from records.values.resolving import cells_of, filters_of, standings
from records.values.schema import current_schema

router = Router()


class Listed(Schema):
    key: str
    title: str
    collection: str
    file: str = Field(description="Its name, with the folders that it was in.")


class Records(Schema):
    count: int
    results: list[Listed]


class Value(Schema):
    field: str
    value: str
    looked_up: dict[str, str] = Field(description="The other columns of its row in a register.")
    score: float | None
    confirmed: bool = Field(description="By a person.")


class Record(Listed):
    url: str
    source: str = Field(description="The address of the original file.")
    text: str
    tags: list[Tag] = Field(description="With its content type.")
    values: list[Value]


class InCollection(Paging):
    collection: str = Field("", max_length=200, pattern=TEXT, description="Its name.")


@router.get("/records", response=answers(Records), **OPEN)
def list_records(request: HttpRequest, asked: Query[InCollection]) -> dict[str, Any]:
    """In the order in which they were added."""
    records = visible_records(request.user)
    records = records.filter(record_set__name__iexact=asked.collection) if asked.collection else records
    rows = records.order_by("pk").values_list("item__key", "item__title", "record_set__name", "name")[asked.rows]
    return {"count": records.count(), "results": [dict(zip(Listed.model_fields, it, strict=True)) for it in rows]}


@router.get("/records/{key}", response=answers(Record), **OPEN)
def get_record(request: HttpRequest, key: Key) -> dict[str, Any]:
    record, schema = find_record(request, key), current_schema()
    applied = [(pk, it) for pk, own in standings([record.pk], schema)[record.pk].items() for it in own.applied]
    cells = cells_of(it.entry for _, it in applied)
    values = [
        {
            "field": schema.fields[pk].name,
            "value": it.text,
            "looked_up": dict(list(filters_of(it, pk, schema, cells))[1:]),
            "score": it.found and it.found.score,
            "confirmed": bool(it.decision),
        }
        for pk, it in applied
    ]
    return {
        "key": key,
        "title": record.item.title,
        "collection": record.record_set.name,
        "file": record.name,
        "url": record.get_absolute_url(),
        "source": reverse("record_file", args=[key]),
        "text": record.item.text,
        "tags": shown_tags(request, record),
        "values": values,
    }
