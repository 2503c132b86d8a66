"""Solr, as one node or SolrCloud, with the configset that lies beside this file."""

import json
import logging
import random
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import pysolr
import requests
from haystack.backends import BaseEngine
from requests.utils import get_netrc_auth

from search.backends.base import Request, Response, SearchUnavailable, TreeBackend, TreeQuery, filter_of
from search.query.tree import FIELD_WEIGHTS, AllOf, AnyOf, BestOf, Fixed, Keyword, Node, OneOf, Phrase, Prefix, Weighted

log = logging.getLogger(__name__)

T = TypeVar("T")

WRITE_TIMEOUT = 120  # seconds


class SolrBackend(TreeBackend):
    holds_vectors = True

    def __init__(self, connection_alias: str, **options: Any) -> None:
        super().__init__(connection_alias, **options)
        self.nodes = [_Node.at(url.strip(), self.timeout) for url in options["URL"].split(",")]
        self.turn = random.randrange(len(self.nodes))  # so that the processes spread over the nodes

    def _on_a_node(self, ask: Callable[["_Node"], T]) -> T:
        """Any node of a SolrCloud can answer, and any request can be repeated. The last that answered comes first."""
        first = self.turn
        for step in range(len(self.nodes)):
            self.turn = turn = (first + step) % len(self.nodes)
            try:
                return ask(self.nodes[turn])
            except (pysolr.SolrError, requests.RequestException, json.JSONDecodeError) as error:
                log.error("Solr failed: %s", str(error)[:500])
        raise SearchUnavailable

    def _search(self, query: str, **parameters: Any) -> Any:
        return self._on_a_node(lambda node: node.reader.search(query, **parameters))

    def _update(self, method: str, *arguments: Any, **parameters: Any) -> None:
        self._on_a_node(lambda node: getattr(node.writer, method)(*arguments, **parameters))

    def write(self, item_ids: Sequence[int], documents: Iterable[dict[str, Any]]) -> None:
        removed, waiting = set(item_ids), iter(documents)
        while batch := list(islice(waiting, self.batch_size)):
            self._update("add", [{"id": str(document["item"]), **document} for document in batch], commit=False)
            removed.difference_update(document["item"] for document in batch)
        if removed:
            self._update("delete", id=[str(item) for item in removed], commit=False)
        # The transaction log makes the change durable, so it need only be made visible.
        self._update("commit", softCommit=True)

    def clear(self, models: Any = None, commit: bool = True) -> None:
        self._update("delete", q="*:*", commit=True)

    def nearest(self, vector: list[float], collections: Sequence[int], most: int) -> list[tuple[int, float]]:
        """Items with their cosine similarity, which Solr scales to between 0 and 1."""
        among = _Compiler().query(OneOf("collection", tuple(collections)))
        found = self._search(f"{{!knn f=vector topK={most}}}{vector}", fq=among, rows=most, fl="item,score")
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
        found = self._search(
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


class _Node(NamedTuple):
    reader: pysolr.Solr
    writer: pysolr.Solr

    @classmethod
    def at(cls, url: str, timeout: float) -> "_Node":
        return cls(pysolr.Solr(url, timeout=timeout, session=_session(url)), pysolr.Solr(url, timeout=WRITE_TIMEOUT))


def _session(url: str) -> requests.Session:
    """It reads the environment's proxies and certificates once. Doing so for each search took a tenth of its time."""
    session = requests.Session()
    found = session.merge_environment_settings(url, {}, None, None, None)
    session.proxies, session.verify, session.auth = dict(found["proxies"]), found["verify"], get_netrc_auth(url)
    session.trust_env = False
    return session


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
