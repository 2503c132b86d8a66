"""The whole ontology in memory, as plain values."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(slots=True)
class Node:
    id: int
    slug: str
    label: str
    facet: int
    synonyms: list[str] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)

    @property
    def labels(self) -> list[str]:
        return [self.label, *self.synonyms]


@dataclass(eq=False)
class Graph:
    revision: int
    facets: dict[int, str]  # in the order of the rail
    nodes: dict[int, Node]
    _lineages: dict[int, frozenset[int]] = field(default_factory=dict)

    def lineage(self, concept: int) -> frozenset[int]:
        """A concept and all its ancestors. Empty for one that is gone."""
        if concept not in self._lineages:
            self._lineages[concept] = frozenset(self._ways_up([concept]))
        return self._lineages[concept]

    def cycle(self, concept: int, parents: Iterable[int]) -> list[str]:
        """The labels along the loop, from narrower to broader, that these parents would close. Empty if none."""
        reached_from = self._ways_up(parents)
        if concept not in reached_from:
            return []
        path = [concept]
        while (below := reached_from[path[-1]]) is not None:
            path.append(below)
        return [self.nodes[step].label for step in [concept, *reversed(path)]]

    def named(self, name: str) -> list[Node]:
        """The concepts that a slug, a preferred label or else a synonym stands for."""
        by_slug, by_label, by_synonym = self._names
        folded = " ".join(name.split()).casefold()
        return by_slug.get(name) or by_label.get(folded) or by_synonym.get(folded) or []

    @cached_property
    def below(self) -> dict[int | None, list[int]]:
        """Each concept's children within its facet, by label. Those with no parent in theirs are under None."""
        below = defaultdict(list)
        for node in sorted(self.nodes.values(), key=lambda node: node.label.casefold()):
            parents: list[int | None] = [it for it in node.parents if self.nodes[it].facet == node.facet]
            for parent in parents or [None]:
                below[parent].append(node.id)
        return dict(below)

    @cached_property
    def tops(self) -> frozenset[int]:
        return frozenset(self.below.get(None, ()))

    @cached_property
    def tops_by_facet(self) -> dict[int, list[int]]:
        return {
            facet: [top for top in self.below.get(None, ()) if self.nodes[top].facet == facet] for facet in self.facets
        }

    def _ways_up(self, starts: Iterable[int]) -> dict[int, int | None]:
        reached_from: dict[int, int | None] = {start: None for start in starts if start in self.nodes}
        waiting = list(reached_from)
        for concept in waiting:
            for parent in self.nodes[concept].parents:
                if parent not in reached_from:
                    reached_from[parent] = concept
                    waiting.append(parent)
        return reached_from

    @cached_property
    def _names(self) -> tuple[dict[str, list[Node]], ...]:
        by_label, by_synonym = defaultdict(list), defaultdict(list)
        for node in self.nodes.values():
            by_label[node.label.casefold()].append(node)
            for synonym in node.synonyms:
                by_synonym[synonym.casefold()].append(node)
        return {node.slug: [node] for node in self.nodes.values()}, by_label, by_synonym
