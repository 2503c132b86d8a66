"""The embedded search engine: an index in a folder, which any number of processes read and one at a time writes."""

import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import tantivy
from filelock import FileLock
from haystack.backends import BaseEngine
from tantivy import Occur, Query

from search.backends.base import ID_FIELDS, Request, Response, SearchUnavailable, TreeBackend, TreeQuery
from search.query.tree import FIELD_WEIGHTS, AllOf, AnyOf, Node, OneOf, Phrase

log = logging.getLogger(__name__)

WRITER_MEMORY = 64_000_000
MOST_FACET_VALUES = 65_000  # tantivy's own limit. Counts are exact only if every value is asked for.


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in FIELD_WEIGHTS:
        builder.add_text_field(name, tokenizer_name="whitespace")
    for name in ID_FIELDS:
        builder.add_integer_field(name, indexed=True, fast=True)
    builder.add_integer_field("order", fast=True)
    return builder.build()


SCHEMA = _schema()


@cache
def _open(folder: Path, process: int) -> tantivy.Index:
    """Once in each process, as an open index does not survive a fork."""
    index = tantivy.Index.open(str(folder))
    index.config_reader("manual")
    return index


class TantivyBackend(TreeBackend):
    def __init__(self, connection_alias: str, **options: Any) -> None:
        super().__init__(connection_alias, **options)
        self.folder = Path(options["PATH"])
        self.lock = FileLock(self.folder.with_suffix(".lock"))

    @contextmanager
    def _index(self) -> Iterator[tantivy.Index]:
        try:
            if not (self.folder / "meta.json").exists():
                with self.lock:
                    self.folder.mkdir(parents=True, exist_ok=True)
                    tantivy.Index(SCHEMA, str(self.folder))
            yield _open(self.folder, os.getpid())
        except (OSError, ValueError) as error:  # tantivy raises ValueError for every fault
            log.error("The index in %s failed: %s", self.folder, error)
            raise SearchUnavailable(
                "The search index cannot be used. `milepost rebuild_index` mends a damaged one."
            ) from error

    def write(self, documents: Sequence[dict[str, Any]], removed: Sequence[int]) -> None:
        with self._index() as index, self.lock, index.writer(WRITER_MEMORY, 1) as writer:
            for item in [*removed, *(document["item"] for document in documents)]:
                writer.delete_documents_by_term("item", item)
            for document in documents:
                writer.add_document(tantivy.Document.from_dict(document, SCHEMA))

    def clear(self, models: Any = None, commit: bool = True) -> None:
        """By deleting its files, which works on a damaged index too."""
        with self.lock:
            shutil.rmtree(self.folder, ignore_errors=True)
            _open.cache_clear()

    def execute(self, request: Request) -> Response:
        words = _compile(request.query)
        filters = [(narrowing.name, _compile(narrowing.condition)) for narrowing in request.filters]

        def filtered(without: str | None = None) -> Query:
            applied = [query for name, query in filters if name != without]
            return Query.boolean_query([(Occur.Must, query) for query in (words, *applied)])

        with self._index() as index:
            index.reload()
            searcher = index.searcher()
            count, hits = _hits(searcher, filtered(), request)
            # Facets without a filter of their own are counted together, in one pass.
            own_filters = {
                name: name if any(name == other for other, _ in filters) else None for name in request.facets
            }
            counts = {}
            for ignored in set(own_filters.values()):
                fields = {request.facets[name] for name, own in own_filters.items() if own == ignored}
                counts[ignored] = _counts(searcher, filtered(ignored), fields)
        return Response(count, hits, {name: counts[own_filters[name]][of] for name, of in request.facets.items()})


def _hits(searcher: tantivy.Searcher, query: Query, request: Request) -> tuple[int, list[tuple[int, float]]]:
    start = min(request.start, searcher.num_docs)  # tantivy reserves memory for all that it might skip
    size = max(1, min(request.size, searcher.num_docs))  # and panics at a limit of 0
    if request.in_reading_order:
        found = searcher.search(query, size, offset=start, order_by_field="order", order=tantivy.Order.Asc)
    else:
        found = searcher.search(query, size, offset=start)
    hits = found.hits[: request.size]
    items = searcher.fast_field_values("item", [address for _, address in hits])
    scores = [0.0 if request.in_reading_order else score for score, _ in hits]
    return found.count, [(int(item or 0), score) for item, score in zip(items, scores, strict=True)]  # type: ignore[attr-defined]


def _counts(searcher: tantivy.Searcher, query: Query, fields: set[str]) -> dict[str, dict[int, int]]:
    everything = {"size": MOST_FACET_VALUES, "segment_size": MOST_FACET_VALUES}
    found = searcher.aggregate(query, {name: {"terms": {"field": name, **everything}} for name in fields})
    return {name: {int(bucket["key"]): bucket["doc_count"] for bucket in found[name]["buckets"]} for name in fields}


def _compile(node: Node) -> Query:
    match node:
        case Phrase(stems):
            in_fields = [Query.boost_query(_phrase(name, stems), weight) for name, weight in FIELD_WEIGHTS.items()]
            return Query.boolean_query([(Occur.Should, query) for query in in_fields])
        case OneOf(name, ids):
            return Query.const_score_query(Query.term_set_query(SCHEMA, name, ids), 0.0)
        case AnyOf(parts):
            return Query.boolean_query([(Occur.Should, _compile(part)) for part in parts])
        case AllOf(parts, excluded):
            wanted = [_compile(part) for part in parts] or [Query.const_score_query(Query.all_query(), 0.0)]
            unwanted = [(Occur.MustNot, _compile(part)) for part in excluded]
            return Query.boolean_query([(Occur.Must, query) for query in wanted] + unwanted)


def _phrase(name: str, stems: tuple[str, ...]) -> Query:
    if len(stems) == 1:
        return Query.term_query(SCHEMA, name, stems[0], index_option="freq")
    return Query.phrase_query(SCHEMA, name, list(stems))


class TantivyEngine(BaseEngine):  # type: ignore[misc]
    backend = TantivyBackend
    query = TreeQuery
