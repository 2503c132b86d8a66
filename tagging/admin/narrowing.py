"""The facet or concept that a page is narrowed to, which its address holds."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse

from core.errors import Refusal
from ontology.admin.pickers import Picker
from ontology.graph import Graph, Node
from ontology.revisions import current_graph
from tagging.quality import scopes
from tagging.quality.estimates import Scope


@dataclass(frozen=True)
class Narrowing:
    graph: Graph
    facet: int | None = None
    concept: Node | None = None
    problem: str = ""  # why it is wider than was asked

    @classmethod
    def of(cls, request: HttpRequest) -> "Narrowing":
        graph, asked = current_graph().subjects, request.GET.get("facet", "")
        facet = next((it for it in graph.facets if str(it) == asked), None)
        try:
            concepts = concepts_named(request.GET.getlist("concept"), graph)
        except Refusal as refusal:
            return cls(graph, facet, problem=str(refusal))
        if concepts:
            return cls(graph, concept=concepts[-1])
        return cls(graph, facet, problem="That facet no longer exists." * (bool(asked) and facet is None))

    @property
    def scope(self) -> Scope:
        if self.concept:
            return scopes.of_concept(self.concept)
        return scopes.of_facet(self.facet, self.graph) if self.facet else Scope()

    @property
    def name(self) -> str:
        return scopes.name_of_scope(self.scope, self.graph)

    @property
    def query(self) -> str:
        """For links that keep it."""
        return urlencode(
            {"concept": self.concept.slug} if self.concept else {"facet": self.facet} if self.facet else {}
        )

    @property
    def picker(self) -> str:
        chosen = self.concept.term.iri if self.concept else None
        return Picker("admin:concept_lookup", multiple=False).render("concept", chosen, {"id": "concept"})


def concepts_named(names: Iterable[str], graph: Graph) -> list[Node]:
    """By their IRIs, as a picker gives them, or else by their slugs or labels."""
    concepts = {}
    for name in filter(None, map(str.strip, names)):
        named = graph.named(node.slug if (node := graph.by_iri.get(name)) else name)
        if len(named) > 1:
            raise Refusal(f"Several concepts are called “{name}”. Type one of: {', '.join(it.slug for it in named)}.")
        if not named:
            raise Refusal(f"There is no concept called “{name[:300]}”.")
        concepts[named[0].id] = named[0]
    return list(concepts.values())


def quality_page(request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
    shared = admin.site.each_context(request) | {"pickers": Picker("", multiple=False).media}
    path = template if template.endswith(".html") else f"admin/tagging/quality/{template}.html"
    return TemplateResponse(request, path, shared | context)
