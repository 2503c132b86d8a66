"""The embedded search engine: an index in a folder, which any number of processes read and one at a time writes."""

import logging
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import tantivy
from filelock import FileLock
from haystack.backends import BaseEngine
from tantivy import Occur, Query

from search.backends.base import Counts, Request, Response, SearchUnavailable, TreeBackend, TreeQuery, filter_of
from search.backends.tantivy_queries import SCHEMA, Compiler
from search.query.tree import EVERYTHING, Node

log = logging.getLogger(__name__)

WRITER_MEMORY = 128_000_000
MOST_FACET_VALUES = 65_000  # tantivy's own limit. Counts are exact only if every value is asked for.
REMEMBERED_COUNTS = 128  # each may have a count for every concept


@cache
def _open(folder: Path, process: int) -> tantivy.Index:
    """Once in each process, as an open index does not survive a fork."""
    index = tantivy.Index.open(str(folder))
    index.config_reader("manual")
    return index


@contextmanager
def _reporting_faults() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:  # tantivy raises ValueError for every fault
        log.error("The search index failed: %s", error)
        raise SearchUnavailable(
            "The search index cannot be used. `milepost rebuild_index` mends a damaged one."
        ) from error


class TantivyBackend(TreeBackend):
    def __init__(self, connection_alias: str, **options: Any) -> None:
        super().__init__(connection_alias, **options)
        self.folder = Path(options["PATH"])
        self.manifest = self.folder / "meta.json"  # replaced by each commit
        self.lock = FileLock(self.folder.with_suffix(".lock"))

    @contextmanager
    def _index(self) -> Iterator[tantivy.Index]:
        with _reporting_faults():
            if not self.manifest.exists():
                with self.lock:
                    self.folder.mkdir(parents=True, exist_ok=True)
                    tantivy.Index(SCHEMA, str(self.folder))
            yield _open(self.folder, os.getpid())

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

    @contextmanager
    def _latest(self) -> Iterator["_Snapshot"]:
        with self._index() as index:
            written = self.manifest.stat()
            yield _snapshot(index, written.st_ino, written.st_mtime_ns, written.st_ctime_ns)

    def size(self) -> int:
        with self._latest() as snapshot:
            return snapshot.searcher.num_docs

    def execute(self, request: Request) -> Response:
        with self._latest() as snapshot:
            return snapshot.execute(request)


class _Snapshot:
    """One state of the index."""

    def __init__(self, searcher: tantivy.Searcher) -> None:
        self.searcher = searcher
        self.compiler = Compiler(searcher, _counts(searcher, Query.all_query(), {"collection"})["collection"])
        self._counters = ThreadPoolExecutor()  # tantivy counts without Python's lock, while the hits are made ready
        # Without words there is most to count, and many visitors ask the same: the home page, or a top concept.
        self._counted_without_words = lru_cache(REMEMBERED_COUNTS)(partial(self._counted, None))

    def execute(self, request: Request) -> Response:
        words = None if request.query == EVERYTHING else self.compiler.query(request.query)
        filters = [it for it in request.filters if not self.compiler.is_true_of_all(it.condition)]
        # Facets without a filter of their own are counted together, in one pass.
        filtering = {it.name for it in filters}
        passes: dict[str | None, dict[str, str]] = {}
        for name, field in request.facets.items():
            passes.setdefault(filter_of(name) if filter_of(name) in filtering else None, {})[name] = field
        counted = self._counted_without_words if words is None else partial(self._counted, words)
        counting = {
            ignored: self._counters.submit(
                counted, tuple(it.condition for it in filters if it.name != ignored), frozenset(fields.values())
            )
            for ignored, fields in passes.items()
        }

        def facets() -> Counts:
            with _reporting_faults():
                return {name: counting[it].result()[of] for it, fields in passes.items() for name, of in fields.items()}

        return Response(*_hits(self.searcher, self._filtered(words, [it.condition for it in filters]), request), facets)

    def _filtered(self, words: Query | None, conditions: Sequence[Node]) -> Query:
        queries = [*([] if words is None else [words]), *map(self.compiler.query, conditions)]
        if len(queries) > 1:
            return Query.boolean_query([(Occur.Must, query) for query in queries])
        return queries[0] if queries else self.compiler.query(EVERYTHING)

    def _counted(self, words: Query | None, conditions: Sequence[Node], fields: Collection[str]) -> Counts:
        return _counts(self.searcher, self._filtered(words, conditions), fields)


@lru_cache(maxsize=1)
def _snapshot(index: tantivy.Index, *version: int) -> _Snapshot:
    index.reload()
    return _Snapshot(index.searcher())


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


def _counts(searcher: tantivy.Searcher, query: Query, fields: Collection[str]) -> Counts:
    everything = {"size": MOST_FACET_VALUES, "segment_size": MOST_FACET_VALUES}
    found = searcher.aggregate(query, {name: {"terms": {"field": name, **everything}} for name in fields})
    return {name: {int(bucket["key"]): bucket["doc_count"] for bucket in found[name]["buckets"]} for name in fields}


class TantivyEngine(BaseEngine):  # type: ignore[misc]
    backend = TantivyBackend
    query = TreeQuery
