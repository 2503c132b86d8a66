"""What the pipeline asks of the index."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from haystack import connections

from manuals.models import Section
from search.backends.base import Filter, Request, SearchUnavailable
from search.query.tree import AllOf, AnyOf, Node, OneOf

QUERIES_AT_ONCE = 5  # a label's query has up to about 200 clauses, and Solr takes 1,024


def _backend() -> Any:
    return connections["default"].get_backend()


def _index() -> Any:
    return connections["default"].get_unified_index().get_index(Section)


def refresh(item_ids: Sequence[int]) -> None:
    _backend().refresh(_index(), item_ids)


def out_of_step(item_ids: Sequence[int]) -> set[int]:
    """Those of the items about which the index does not say what the database does."""
    stamps = {it["item"]: it["stamp"] for it in _index().prepare_many(item_ids)}
    right = (
        items_matching([AllOf((OneOf("item", tuple(stamps)), OneOf("stamp", tuple(stamps.values()))))])
        if stamps
        else set()
    )
    return (stamps.keys() | items_matching([OneOf("item", tuple(item_ids))])) - right


def indexed_count() -> int:
    return int(_backend().size())


def replace_if_damaged() -> None:
    try:
        indexed_count()
    except SearchUnavailable:
        _backend().clear()


def items_matching(queries: Iterable[Node], filters: Sequence[Filter] = ()) -> set[int]:
    """Every item that one of the queries finds. Without filters, that is whoever may see it."""
    items: set[int] = set()
    waiting = iter(queries)
    while some := tuple(islice(waiting, QUERIES_AT_ONCE)):
        request = Request(AnyOf(some), filters, in_reading_order=True)
        if count := _backend().execute(request).count:
            request.size = count
            items.update(item for item, _ in _backend().execute(request).hits)
    return items
