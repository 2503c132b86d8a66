"""What our two Haystack backends share. Haystack's queries reach them as a query tree, never as a string."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.functional import SimpleLazyObject
from haystack.backends import BaseSearchBackend, BaseSearchQuery, SearchNode
from haystack.exceptions import SearchFieldError
from haystack.inputs import BaseInput
from haystack.models import SearchResult

from core.errors import Refusal
from search.query.interpreting import interpret
from search.query.tree import EVERYTHING, AllOf, AnyOf, Node, OneOf

PREPARED_AT_ONCE = 500  # documents; the engine indexes one lot while Python prepares the next
ID_FIELDS = (
    "item",
    "collection",
    "concepts",
    "tops",
    "about",
    "uncertain",
    "chapter",
    "within",
    "later",
    "contains",
    "values",
    "stamp",
)

Counts = dict[str, dict[int, int]]  # by name and value


class SearchUnavailable(Refusal):
    def __init__(self, cause: str = "The search engine is not answering.") -> None:
        super().__init__(cause)


@dataclass(frozen=True, slots=True)
class Filter:
    """For `SearchQuerySet.narrow`. The counts of the facet with the same name ignore it."""

    name: str
    condition: Node


def filter_of(facet: str) -> str:
    """The name of the filter that a facet's counts ignore. A facet counts a second field as "name:field"."""
    return facet.partition(":")[0]


@dataclass
class Request:
    query: Node
    filters: Sequence[Filter] = ()
    facets: dict[str, str] = field(default_factory=dict)  # the field to count, by the facet's name
    in_reading_order: bool = False
    start: int = 0
    size: int = 0


@dataclass
class Response:
    count: int
    hits: list[tuple[int, float]]  # item and score
    facets: Callable[[], Counts]  # the engine may still be counting, so this is best called when they are needed


class TreeBackend(BaseSearchBackend):  # type: ignore[misc]
    """A backend implements `execute`, `write` and `clear`, and raises SearchUnavailable when it cannot."""

    holds_vectors = False  # whether it has `nearest`, and takes a "vector" in its documents

    def execute(self, request: Request) -> Response:
        raise NotImplementedError

    def write(self, item_ids: Sequence[int], documents: Iterable[dict[str, Any]]) -> None:
        """Replace these items by the documents, of which there may be fewer. Searches see that when this returns."""
        raise NotImplementedError

    def size(self) -> int:
        return self.execute(Request(EVERYTHING)).count

    def refresh(self, index: Any, item_ids: Sequence[int]) -> None:
        """Make the index agree with the database about these items, whether or not they still exist."""
        batches = (item_ids[start : start + PREPARED_AT_ONCE] for start in range(0, len(item_ids), PREPARED_AT_ONCE))
        self.write(item_ids, (it for batch in batches for it in index.prepare_many(batch, self.holds_vectors)))

    def update(self, index: Any, iterable: Iterable[Any], commit: bool = True) -> None:
        self.refresh(index, [section.pk for section in iterable])

    def remove(self, obj_or_string: Any, commit: bool = True) -> None:
        self.write([int(str(getattr(obj_or_string, "pk", obj_or_string)).rpartition(".")[2])], [])

    def search(self, query_string: Node, **options: Any) -> dict[str, Any]:
        request = Request(
            query=query_string,
            filters=sorted(options.get("narrow_queries", ()), key=lambda narrowing: narrowing.name),
            facets={name: facet.get("of", name) for name, facet in options.get("facets", {}).items()},
            in_reading_order="order" in options.get("sort_by", ()),
            start=options["start_offset"],
        )
        end = options["end_offset"] if "end_offset" in options else self.execute(request).count
        request.size = max(0, end - request.start)
        response = self.execute(request)
        return {
            "hits": response.count,
            "results": [
                SearchResult("manuals", "section", item, score, id=f"manuals.section.{item}")
                for item, score in response.hits
            ],
            "facets": {
                "fields": SimpleLazyObject(lambda: {name: it.items() for name, it in response.facets().items()})
            },
        }


class TreeQuery(BaseSearchQuery):  # type: ignore[misc]
    """`content` takes a query tree, or text as a person would type it. Fields of ids take `=` and `__in`."""

    def build_query(self) -> Node:
        return self._tree(self.query_filter)

    def __str__(self) -> str:
        return str(self.build_query())

    def add_field_facet(self, field: str, **options: Any) -> None:
        self.facets[field] = options

    def post_process_facets(self, results: dict[str, Any]) -> Any:
        """Haystack's own would wait for the counts, only to rename facet fields, of which the index has none."""
        return results["facets"]

    def _tree(self, condition: Any) -> Node:
        if not isinstance(condition, SearchNode):
            return self._leaf(*condition)
        parts = tuple(map(self._tree, condition.children))
        joined = parts[0] if len(parts) == 1 else (AnyOf if parts and condition.connector == "OR" else AllOf)(parts)
        return AllOf(excluded=(joined,)) if condition.negated else joined

    def _leaf(self, expression: str, value: Any) -> Node:
        name, _, lookup = expression.partition("__")
        if name == "content":
            typed = value.query_string if isinstance(value, BaseInput) else value
            return interpret(typed).tree() if isinstance(typed, str) else typed
        if name in ID_FIELDS and lookup in ("", "exact", "in"):
            return OneOf(name, tuple(map(int, value if lookup == "in" else [value])))
        raise SearchFieldError(f"Cannot filter by {expression}.")
