"""Solr, as one node or SolrCloud, with the configset that lies beside this file."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pysolr
import requests
from haystack.backends import BaseEngine

from search.backends.base import Request, Response, SearchUnavailable, TreeBackend, TreeQuery
from search.query.tree import FIELD_WEIGHTS, AllOf, AnyOf, Node, OneOf, Phrase

log = logging.getLogger(__name__)

WRITE_TIMEOUT = 120  # seconds


class SolrBackend(TreeBackend):
    def __init__(self, connection_alias: str, **options: Any) -> None:
        super().__init__(connection_alias, **options)
        self.reader = pysolr.Solr(options["URL"], timeout=self.timeout)
        self.writer = pysolr.Solr(options["URL"], timeout=WRITE_TIMEOUT)

    def write(self, documents: Sequence[dict[str, Any]], removed: Sequence[int]) -> None:
        with _talking_to_solr():
            if removed:
                self.writer.delete(id=[str(item) for item in removed], commit=False)
            if documents:
                self.writer.add([{"id": str(document["item"]), **document} for document in documents], commit=False)
            # The transaction log makes the change durable, so it need only be made visible.
            self.writer.commit(softCommit=True)

    def clear(self, models: Any = None, commit: bool = True) -> None:
        with _talking_to_solr():
            self.writer.delete(q="*:*", commit=True)

    def execute(self, request: Request) -> Response:
        tags = {narrowing.name: f"f{index}" for index, narrowing in enumerate(request.filters)}
        filters = [_filter(narrowing.condition, tags[narrowing.name]) for narrowing in request.filters]
        # Facets that count the same field under the same filters share their counts.
        keys = {name: f"{of}_{tags.get(name, '')}" for name, of in request.facets.items()}
        counted = {f"{{!key={keys[name]} ex={tags.get(name, 'none')}}}{of}" for name, of in request.facets.items()}
        with _talking_to_solr():
            found = self.reader.search(
                "{!lucene}" + _compile(request.query),
                fq=filters,
                start=request.start,
                rows=request.size,
                sort="order asc" if request.in_reading_order else "score desc, order asc",
                fl="item,score",
                **{"facet": "true", "facet.field": sorted(counted), "facet.limit": -1, "facet.mincount": 1},
            )
        flat = found.facets.get("facet_fields", {})
        counts = {key: dict(zip(map(int, values[::2]), values[1::2], strict=True)) for key, values in flat.items()}
        hits = [(int(document["item"]), document["score"]) for document in found.docs]
        return Response(found.hits, hits, {name: counts[key] for name, key in keys.items()})


@contextmanager
def _talking_to_solr() -> Iterator[None]:
    try:
        yield
    except (pysolr.SolrError, requests.RequestException, json.JSONDecodeError) as error:
        log.error("Solr failed: %s", str(error)[:500])
        raise SearchUnavailable from error


def _filter(condition: Node, tag: str) -> str:
    return f"{{!lucene tag={tag}}}{_compile(condition)}"


def _compile(node: Node) -> str:
    """Stems hold only letters, digits and points, so nothing that a person types can be read as Solr's syntax."""
    match node:
        case Phrase(stems):
            return (
                "(" + " ".join(f'{name}:"{" ".join(stems)}"^{weight}' for name, weight in FIELD_WEIGHTS.items()) + ")"
            )
        case OneOf(name, ids):
            return f"({{!terms f={name} v={','.join(map(str, ids or [0]))}}})^=0"
        case AnyOf(parts):
            return f"({' '.join(map(_compile, parts))})" if parts else "(-*:*)"
        case AllOf(parts, excluded):
            wanted = [f"+{_compile(part)}" for part in parts] or ["+*:*^=0"]
            return "(" + " ".join(wanted + [f"-{_compile(part)}" for part in excluded]) + ")"


class SolrEngine(BaseEngine):  # type: ignore[misc]
    backend = SolrBackend
    query = TreeQuery
