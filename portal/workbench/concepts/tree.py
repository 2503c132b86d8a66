"""The concepts as a tree for each facet. A level is fetched when it is opened, so its size does not matter."""

from contextlib import suppress
from dataclasses import dataclass, field

from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from core.admin import admin_page
from core.parameters import number_in
from ontology.graph import Graph, Node
from ontology.lookup import concepts_like, place_in_tree, shared_with_others
from ontology.models import Concept
from ontology.revisions import current_graph
from search.backends.base import SearchUnavailable
from search.results import concept_counts

LEVEL = 100  # concepts at a time
DEEPEST = 30  # levels that are opened to show a concept


@dataclass(slots=True)
class Row:
    node: Node
    narrower: int
    is_shared: bool
    path: list[Node] = field(default_factory=list)  # in a list that is no tree
    level: "Level | None" = None  # below it, if that is open
    count: int | None = None


@dataclass(slots=True)
class Level:
    rows: list[Row]
    rest: int
    address: str  # of the rest


def show_tree(owner: "admin.ModelAdmin[Concept]", request: HttpRequest) -> HttpResponse:
    graph, given = current_graph(), request.GET
    typed, skip = given.get("q", "").strip()[:200], number_in(request, "skip") or 0
    shown = graph.nodes.get(number_in(request, "show") or 0)
    under = graph.nodes.get(number_in(request, "under") or 0)
    facet = (shown or under).facet if shown or under else number_in(request, "facet")  # type: ignore[union-attr]
    facet = facet if facet in graph.facets else next(iter(graph.facets), None)
    rest = given.copy()
    rest.pop("show", None)
    rest["facet"] = str(facet)

    builder = _Builder(graph, [it.id for it in (*place_in_tree(shown, graph), shown)][:DEEPEST] if shown else [])
    if typed or "deprecated" in given:
        nodes = concepts_like(typed, graph.deprecated.values() if "deprecated" in given else graph.by_iri.values())
        level = builder.flat(nodes, skip, rest.urlencode())
    else:
        concepts = graph.below.get(under.id, []) if under else graph.tops_by_facet.get(facet or 0, [])
        level = builder.level(concepts, skip, rest.urlencode())
    with suppress(SearchUnavailable):
        counts = concept_counts([row.node.id for row in builder.rows], graph, request.user)
        for row in builder.rows:
            row.count = counts.get(row.node.id, 0)

    facets = [(it, " › ".join([*graph.scheme_of(it), name])) for it, name in graph.facets.items()]
    is_flat = bool(typed or "deprecated" in given)
    context = {"level": level, "facet": facet, "facets": facets, "graph": graph, "typed": typed, "is_flat": is_flat}
    template = "level" if "HX-Request" in request.headers else "tree"
    return admin_page(
        owner, request, f"admin/ontology/{template}.html", title="Concepts", shown=shown, under=under, **context
    )


class _Builder:
    def __init__(self, graph: Graph, opened: list[int]) -> None:
        self.graph, self.opened = graph, opened
        self.rows: list[Row] = []

    def level(self, concepts: list[int], skip: int, address: str) -> Level:
        """What is on the way to the concept that is to be shown is there, however far down the level it is."""
        rest = concepts[skip + LEVEL :]
        rows = [self._row(self.graph.nodes[it]) for it in (*concepts[skip : skip + LEVEL], *set(rest) & {*self.opened})]
        for row in rows:
            if row.node.id in self.opened and row.narrower:
                self.opened.remove(row.node.id)
                row.level = self.level(self.graph.below[row.node.id], 0, f"under={row.node.id}")
        return Level(rows, len(rest), f"{address}&skip={skip + LEVEL}")

    def flat(self, nodes: list[Node], skip: int, address: str) -> Level:
        rows = [self._row(node) for node in nodes[skip : skip + LEVEL]]
        for row in rows:
            row.path = place_in_tree(row.node, self.graph)
        return Level(rows, max(0, len(nodes) - skip - LEVEL), f"{address}&skip={skip + LEVEL}")

    def _row(self, node: Node) -> Row:
        shared = [] if node.term.deprecated else shared_with_others(node.term, node.id, self.graph)
        self.rows.append(Row(node, len(self.graph.below.get(node.id, ())), any(not it.is_settled for it in shared)))
        return self.rows[-1]
