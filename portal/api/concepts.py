"""The ontology."""

from typing import Any

from django.http import Http404, HttpRequest
from django.urls import reverse
from ninja import Field, Query, Router, Schema

from ontology.graph import Graph, Node
from ontology.lookup import concepts_like
from ontology.revisions import current_graph
from portal.api.shared import OPEN, Paging, Slug, answers

router = Router()


class Concept(Schema):
    slug: str
    iri: str
    label: str
    facet: str
    synonyms: list[str]
    definition: str
    broader: list[str] = Field(description="Slugs, as are the next two.")
    narrower: list[str]
    related: list[str]
    url: str


class Concepts(Schema):
    count: int
    results: list[Concept]


class Sought(Paging):
    q: str = Field("", max_length=200, description="Words of a label. The closest come first.")
    facet: str = Field("", max_length=200, description="A facet's name.")


@router.get("/concepts", response=answers(Concepts), **OPEN)
def list_concepts(request: HttpRequest, sought: Query[Sought]) -> dict[str, Any]:
    graph = current_graph()
    facets = {pk for pk, name in graph.facets.items() if sought.facet.casefold() in ("", name.casefold())}
    nodes = [it for it in graph.nodes.values() if it.facet in facets]
    nodes = concepts_like(sought.q, nodes) if sought.q.strip() else sorted(nodes, key=lambda it: it.id)
    return {"count": len(nodes), "results": [_described(it, graph) for it in nodes[sought.rows]]}


@router.get("/concepts/{slug}", response=answers(Concept), **OPEN)
def get_concept(request: HttpRequest, slug: Slug) -> dict[str, Any]:
    """For one that was merged or deprecated, its successor."""
    graph = current_graph()
    if (node := graph.by_slug.get(slug)) is None or (in_use := graph.in_use(node.id)) is None:
        raise Http404
    return _described(graph.nodes[in_use], graph)


def _described(node: Node, graph: Graph) -> dict[str, Any]:
    return {
        **named(node),
        "synonyms": node.term.shown_synonyms,
        "definition": node.term.definition,
        "broader": [graph.nodes[it].slug for it in node.parents],
        "narrower": [graph.nodes[it].slug for it in graph.children.get(node.id, ())],
        "related": [graph.by_iri[it].slug for it in node.term.related],
        "url": reverse("concept", args=[node.slug]),
    }


def named(node: Node) -> dict[str, Any]:
    return {"slug": node.slug, "iri": node.term.iri, "label": node.label, "facet": node.term.facet}
