"""The embedded search engine: an index in a folder, which any number of processes read and one at a time writes."""

import logging
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import tantivy
from filelock import FileLock
from haystack.backends import BaseEngine
from tantivy import Occur, Query

from search.backends.base import ID_FIELDS, Request, Response, SearchUnavailable, TreeBackend, TreeQuery
from search.query.tree import FIELD_WEIGHTS, AllOf, AnyOf, BestOf, Fixed, Keyword, Node, OneOf, Phrase, Prefix, Weighted

log = logging.getLogger(__name__)

WRITER_MEMORY = 128_000_000
MOST_FACET_VALUES = 65_000  # tantivy's own limit. Counts are exact only if every value is asked for.


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in FIELD_WEIGHTS:
        builder.add_text_field(name, tokenizer_name="whitespace")
    builder.add_text_field("keywords", tokenizer_name="whitespace", index_option="basic")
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
        self.manifest = self.folder / "meta.json"  # replaced by each commit
        self.lock = FileLock(self.folder.with_suffix(".lock"))

    @contextmanager
    def _index(self) -> Iterator[tantivy.Index]:
        try:
            if not self.manifest.exists():
                with self.lock:
                    self.folder.mkdir(parents=True, exist_ok=True)
                    tantivy.Index(SCHEMA, str(self.folder))
            yield _open(self.folder, os.getpid())
        except (OSError, ValueError) as error:  # tantivy raises ValueError for every fault
            log.error("The index in %s failed: %s", self.folder, error)
            raise SearchUnavailable(
                "The search index cannot be used. `milepost rebuild_index` mends a damaged one."
            ) from error

    def write(self, item_ids: Sequence[int], documents: Iterable[dict[str, Any]]) -> None:
        with self._index() as index, self.lock, index.writer(WRITER_MEMORY, 1) as writer:
            try:
                writer.delete_documents_by_query(Query.term_set_query(SCHEMA, "item", item_ids))
                for document in documents:
                    writer.add_document(tantivy.Document.from_dict(document, SCHEMA))
            except BaseException:
                writer.rollback()  # or leaving the block would commit the half that was done
                raise

    def clear(self, models: Any = None, commit: bool = True) -> None:
        """By deleting its files, which works on a damaged index too."""
        with self.lock:
            shutil.rmtree(self.folder, ignore_errors=True)
            _open.cache_clear()

    def execute(self, request: Request) -> Response:
        with self._index() as index:
            written = self.manifest.stat()
            compiler = _snapshot(index, written.st_ino, written.st_mtime_ns, written.st_ctime_ns)
            searcher, words = compiler.searcher, compiler.query(request.query)
            narrowing = [it for it in request.filters if not compiler.is_true_of_all(it.condition)]
            filters = [(it.name, compiler.query(it.condition)) for it in narrowing]

            def filtered(without: str | None = None) -> Query:
                applied = [query for name, query in filters if name != without]
                return Query.boolean_query([(Occur.Must, query) for query in (words, *applied)])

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


class _Compiler:
    """For one state of the index."""

    def __init__(self, searcher: tantivy.Searcher) -> None:
        self.searcher = searcher
        self.collections = frozenset(_counts(searcher, Query.all_query(), {"collection"})["collection"])

    def is_true_of_all(self, node: Node) -> bool:
        return isinstance(node, OneOf) and node.field == "collection" and self.collections <= set(node.ids)

    def query(self, node: Node) -> Query:
        return self._query(node) or Query.empty_query()

    def _query(self, node: Node) -> Query | None:
        """None for what can match nothing, as with most other spellings of a word, so that the search never sees it."""
        match node:
            case Phrase(stems, fields):
                return _any([self._phrase(name, stems) for name in fields])
            case Prefix(start, fields):
                return _any([Query.regex_query(SCHEMA, name, re.escape(start) + ".*") for name in fields])
            case Keyword(token):
                return Query.const_score_query(Query.term_query(SCHEMA, "keywords", token, "basic"), 0.0)
            case OneOf("collection", ids) if 2 * len(self.collections.intersection(ids)) > len(self.collections):
                # A set of terms costs as much as the documents that have them, so the smaller side is named.
                return self._all(AllOf(excluded=(OneOf("collection", tuple(self.collections.difference(ids))),)))
            case OneOf(name, ids):
                one = Query.term_query(SCHEMA, name, ids[0], "basic") if len(ids) == 1 else None
                return Query.const_score_query(one or Query.term_set_query(SCHEMA, name, ids), 0.0)
            case Weighted(inner, factor):
                return (query := self._query(inner)) and Query.boost_query(query, factor)
            case Fixed(inner, score):
                return (query := self._query(inner)) and Query.const_score_query(query, score)
            case AnyOf(parts, least):
                return _any(list(map(self._query, parts)), least)
            case BestOf(parts):
                found = list(filter(None, map(self._query, parts)))
                return Query.disjunction_max_query(found) if len(found) > 1 else _any(found)
            case AllOf():
                return self._all(node)

    def _all(self, node: AllOf) -> Query | None:
        wanted = list(filter(None, map(self._query, node.parts)))
        if len(wanted) < len(node.parts):
            return None
        clauses = [(Occur.Must, query) for query in wanted or [Query.const_score_query(Query.all_query(), 0.0)]]
        for occur, nodes in ((Occur.MustNot, node.excluded), (Occur.Should, node.bonuses)):
            clauses += [(occur, query) for query in map(self._query, nodes) if query]
        return clauses[0][1] if len(clauses) == 1 else Query.boolean_query(clauses)

    def _phrase(self, name: str, stems: tuple[str, ...]) -> Query | None:
        if not all(self.searcher.doc_freq(name, stem) for stem in stems):
            return None
        if len(stems) == 1:
            return Query.boost_query(Query.term_query(SCHEMA, name, stems[0], "freq"), FIELD_WEIGHTS[name])
        return Query.boost_query(Query.phrase_query(SCHEMA, name, list(stems)), FIELD_WEIGHTS[name])


@lru_cache(maxsize=1)
def _snapshot(index: tantivy.Index, *version: int) -> _Compiler:
    index.reload()
    return _Compiler(index.searcher())


def _any(queries: Sequence[Query | None], least: int = 1) -> Query | None:
    found = list(filter(None, queries))
    if len(found) <= 1 or len(found) < least:
        return found[0] if len(found) == least else None
    return Query.boolean_query([(Occur.Should, query) for query in found], least)


class TantivyEngine(BaseEngine):  # type: ignore[misc]
    backend = TantivyBackend
    query = TreeQuery
