"""The whole ontology in memory, as plain values."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ontology.terms import AppliesTo, Term


@dataclass(frozen=True, slots=True)
class Node:
    id: int
    slug: str
    facet: int
    parents: list[int]
    term: Term
    revision: int = 0  # at which it was last changed

    @property
    def label(self) -> str:
        return self.term.label


@dataclass(eq=False)
class Graph:
    revision: int
    facets: dict[int, str]  # in the order of the rail
    nodes: dict[int, Node]  # the concepts in use
    deprecated: dict[int, Node] = field(default_factory=dict)
    wider: dict[int, int] = field(default_factory=dict)  # the facet that each is nested in, if any
    applies_to: dict[int, AppliesTo] = field(default_factory=dict)  # of the facets that are not for manuals alone
    _lineages: dict[int, frozenset[int]] = field(default_factory=dict)

    def lineage(self, concept: int) -> frozenset[int]:
        """A concept and all its ancestors. Empty for one that is not in use."""
        if concept not in self._lineages:
            waiting = [concept] if concept in self.nodes else []
            reached = set(waiting)
            for below in waiting:
                waiting += (above := [it for it in self.nodes[below].parents if it not in reached and it in self.nodes])
                reached.update(above)
            self._lineages[concept] = frozenset(reached)
        return self._lineages[concept]

    def in_use(self, concept: int) -> int | None:
        """The concept itself, or what has succeeded it."""
        for _ in range(len(self.deprecated)):
            if (node := self.deprecated.get(concept)) and (successor := self.by_iri.get(node.term.successor)):
                concept = successor.id
            else:
                break
        return concept if concept in self.nodes else None

    def named(self, name: str) -> list[Node]:
        """The concepts in use that a slug, a preferred label or else a synonym stands for."""
        if node := self.by_slug.get(name):
            return [self.nodes[it] for it in [self.in_use(node.id)] if it is not None]
        folded = " ".join(name.split()).casefold()
        return self._by_label.get(folded) or self._by_synonym.get(folded) or []

    def term(self, iri: str) -> Term | None:
        return node.term if (node := self.by_iri.get(iri)) else None

    def with_terms(self, terms: Mapping[str, Term | None]) -> "Graph":
        """As it would be with these, by IRI. None deletes one. New concepts and facets have negative ids."""
        ids = {iri: node.id if (node := self.by_iri.get(iri)) else -at for at, iri in enumerate(terms, 1)}
        graph = Graph(
            self.revision, dict(self.facets), dict(self.nodes), dict(self.deprecated), self.wider, self.applies_to
        )
        facets = {name.casefold(): facet for facet, name in self.facets.items()}
        for iri, term in terms.items():
            old = graph.nodes.pop(ids[iri], None) or graph.deprecated.pop(ids[iri], None)
            if term:
                facet = facets.setdefault(term.facet.casefold(), -1 - len(facets))
                graph.facets.setdefault(facet, term.facet)
                parents = [ids.get(it) or self.by_iri[it].id for it in term.broader]
                node = Node(ids[iri], old.slug if old else "", facet, parents, term)
                (graph.deprecated if term.deprecated else graph.nodes)[node.id] = node
        return graph

    def scheme_of(self, facet: int) -> list[str]:
        """The names of the facets that it is nested in, from the widest."""
        return [*self.scheme_of(wider), self.facets[wider]] if (wider := self.wider.get(facet)) else []

    @cached_property
    def section_facets(self) -> list[int]:
        return [it for it in self.facets if self.applies_to.get(it) != AppliesTo.RECORDS]

    @cached_property
    def record_facets(self) -> list[int]:
        return [it for it in self.facets if it in self.applies_to]

    @cached_property
    def type_facets(self) -> list[int]:
        """Those whose concepts are content types."""
        return [it for it in self.facets if self.applies_to.get(it) == AppliesTo.RECORDS]

    @cached_property
    def content_types(self) -> dict[int, Node]:
        facets = set(self.type_facets)
        return {node.id: node for node in self.nodes.values() if node.facet in facets} if facets else {}

    @cached_property
    def subjects(self) -> "Graph":
        """Without the content types."""
        if not self.type_facets:
            return self
        facets = {it: self.facets[it] for it in self.section_facets}
        nodes = {pk: node for pk, node in self.nodes.items() if node.facet in facets}
        for node in [it for it in nodes.values() if not self.content_types.keys().isdisjoint(it.parents)]:
            nodes[node.id] = replace(node, parents=[it for it in node.parents if it in nodes])
        deprecated = {pk: node for pk, node in self.deprecated.items() if node.facet in facets}
        wider = {pk: above for pk, above in self.wider.items() if pk in facets and above in facets}
        applies_to = {pk: it for pk, it in self.applies_to.items() if pk in facets}
        return Graph(self.revision, facets, nodes, deprecated, wider, applies_to)

    @cached_property
    def by_iri(self) -> dict[str, Node]:
        return {node.term.iri: node for node in self._all()}

    @cached_property
    def by_slug(self) -> dict[str, Node]:
        return {node.slug: node for node in self._all()}

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """In whatever facet, and in no order."""
        children = defaultdict(list)
        for node in self.nodes.values():
            for parent in node.parents:
                children[parent].append(node.id)
        return dict(children)

    @cached_property
    def below(self) -> dict[int | None, list[int]]:
        """Each concept's children within its facet, by label. Those with no parent in theirs are under None."""
        below = defaultdict(list)
        for node in sorted(self.nodes.values(), key=lambda node: node.term.label.casefold()):
            parents: list[int | None] = [it for it in node.parents if self.nodes[it].facet == node.facet]
            for parent in parents or [None]:
                below[parent].append(node.id)
        return dict(below)

    @cached_property
    def tops(self) -> frozenset[int]:
        return frozenset(self.below.get(None, ()))

    @cached_property
    def tops_by_facet(self) -> dict[int, list[int]]:
        tops: dict[int, list[int]] = {facet: [] for facet in self.facets}
        for top in self.below.get(None, ()):
            tops.setdefault(self.nodes[top].facet, []).append(top)
        return tops

    @cached_property
    def _by_label(self) -> dict[str, list[Node]]:
        return _by_name((node.term.label, node) for node in self.nodes.values())

    @cached_property
    def _by_synonym(self) -> dict[str, list[Node]]:
        return _by_name((text, node) for node in self.nodes.values() for text in node.term.synonyms)

    def _all(self) -> list[Node]:
        return [*self.nodes.values(), *self.deprecated.values()]


def _by_name(names: Iterable[tuple[str, Node]]) -> dict[str, list[Node]]:
    nodes: dict[str, list[Node]] = {}
    for name, node in names:
        if node not in (namesakes := nodes.setdefault(name.casefold(), [])):
            namesakes.append(node)
    return nodes
