"""Solr, as one node or SolrCloud, with the configset that lies beside this file."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import pysolr
import requests
from haystack.backends import BaseEngine
from requests.utils import get_netrc_auth

from search.backends.base import Request, Response, SearchUnavailable, TreeBackend, TreeQuery, filter_of
from search.query.tree import FIELD_WEIGHTS, AllOf, AnyOf, BestOf, Fixed, Keyword, Node, OneOf, Phrase, Prefix, Weighted

log = logging.getLogger(__name__)

WRITE_TIMEOUT = 120  # seconds


class SolrBackend(TreeBackend):
    holds_vectors = True

    def __init__(self, connection_alias: str, **options: Any) -> None:
        super().__init__(connection_alias, **options)
        self.reader = pysolr.Solr(options["URL"], timeout=self.timeout, session=_session(options["URL"]))
        self.writer = pysolr.Solr(options["URL"], timeout=WRITE_TIMEOUT)

    def write(self, item_ids: Sequence[int], documents: Iterable[dict[str, Any]]) -> None:
        removed, waiting = set(item_ids), iter(documents)
        with _talking_to_solr():
            while batch := list(islice(waiting, self.batch_size)):
                self.writer.add([{"id": str(document["item"]), **document} for document in batch], commit=False)
                removed.difference_update(document["item"] for document in batch)
            if removed:
                self.writer.delete(id=[str(item) for item in removed], commit=False)
            # The transaction log makes the change durable, so it need only be made visible.
            self.writer.commit(softCommit=True)

    def clear(self, models: Any = None, commit: bool = True) -> None:
        with _talking_to_solr():
            self.writer.delete(q="*:*", commit=True)

    def nearest(self, vector: list[float], collections: Sequence[int], most: int) -> list[tuple[int, float]]:
        """Items with their cosine similarity, which Solr scales to between 0 and 1."""
        among = _Compiler().query(OneOf("collection", tuple(collections)))
        with _talking_to_solr():
            found = self.reader.search(f"{{!knn f=vector topK={most}}}{vector}", fq=among, rows=most, fl="item,score")
        return [(int(document["item"]), 2 * document["score"] - 1) for document in found.docs]

    def execute(self, request: Request) -> Response:
        tags = {narrowing.name: f"f{index}" for index, narrowing in enumerate(request.filters)}
        compiler = _Compiler()
        words = "{!lucene}" + compiler.query(request.query)
        filters = [f"{{!lucene tag={tags[it.name]}}}{compiler.query(it.condition)}" for it in request.filters]
        # Facets that count the same field under the same filters share their counts.
        ignored = {name: tags.get(filter_of(name), "none") for name in request.facets}
        keys = {name: f"{of}_{ignored[name]}" for name, of in request.facets.items()}
        counted = {f"{{!key={keys[name]} ex={ignored[name]}}}{of}" for name, of in request.facets.items()}
        with _talking_to_solr():
            found = self.reader.search(
                words,
                fq=filters,
                start=request.start,
                rows=request.size,
                sort="order asc" if request.in_reading_order else "score desc, order asc",
                fl="item,score",
                **compiler.parameters,
                **{"facet": "true", "facet.field": sorted(counted), "facet.limit": -1, "facet.mincount": 1},
            )
        flat = found.facets.get("facet_fields", {})
        counts = {key: dict(zip(map(int, values[::2]), values[1::2], strict=True)) for key, values in flat.items()}
        hits = [(int(document["item"]), document["score"]) for document in found.docs]
        return Response(found.hits, hits, lambda: {name: counts[key] for name, key in keys.items()})


def _session(url: str) -> requests.Session:
    """It reads the environment's proxies and certificates once. Doing so for each search took a tenth of its time."""
    session = requests.Session()
    found = session.merge_environment_settings(url, {}, None, None, None)
    session.proxies, session.verify, session.auth = dict(found["proxies"]), found["verify"], get_netrc_auth(url)
    session.trust_env = False
    return session


@contextmanager
def _talking_to_solr() -> Iterator[None]:
    try:
        yield
    except (pysolr.SolrError, requests.RequestException, json.JSONDecodeError) as error:
        log.error("Solr failed: %s", str(error)[:500])
        raise SearchUnavailable from error


class _Compiler:
    """Stems and keywords have no quotes or braces, so nothing that a person types can be read as Solr's syntax."""

    def __init__(self) -> None:
        self.parameters: dict[str, str] = {}  # the queries that others refer to

    def query(self, node: Node) -> str:
        match node:
            case Phrase(stems, fields):
                return _group(f'{name}:"{" ".join(stems)}"^{FIELD_WEIGHTS[name]}' for name in fields)
            case Prefix(start, fields):
                return _group(f"{name}:{start}*" for name in fields)
            case Keyword(token):
                return f'(keywords:"{token}")^=0'
            case OneOf(name, ids):
                return f"({{!terms f={name} v={','.join(map(str, ids or [0]))}}})^=0"
            case Weighted(inner, factor):
                return f"({self.query(inner)})^{factor:f}"
            case Fixed(inner, score):
                return f"({self.query(inner)})^={score:f}"
            case AnyOf(parts, least) if least > 1:
                return f"({{!bool mm={least} {' '.join(f'should={self._named(self.query(part))}' for part in parts)}}})"
            case AnyOf(parts):
                return _group(map(self.query, parts)) if parts else "(-*:*)"
            case BestOf(parts):
                return f"({{!maxscore v={self._named(' '.join(map(self.query, parts)))}}})"
            case AllOf(parts, excluded, bonuses):
                wanted = [f"+{self.query(part)}" for part in parts] or ["+*:*^=0"]
                return _group([*wanted, *(f"-{self.query(part)}" for part in excluded), *map(self.query, bonuses)])

    def _named(self, query: str) -> str:
        name = f"part{len(self.parameters)}"
        self.parameters[name] = query
        return f"${name}"


def _group(clauses: Iterable[str]) -> str:
    return f"({' '.join(clauses)})"


class SolrEngine(BaseEngine):  # type: ignore[misc]
    backend = SolrBackend
    query = TreeQuery
