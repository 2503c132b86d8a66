"""Finding concepts by part of a label, and labels that several concepts have."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from core.text.words import key_of
from ontology.graph import Graph, Node
from ontology.terms import Case, Kind, Term, Use


def concepts_like(typed: str, nodes: Iterable[Node]) -> list[Node]:
    """Those with a label that has every word typed. The closest come first."""
    whole = " ".join(typed.casefold().split())
    first, *others = sorted(whole.split(), key=len, reverse=True) or [""]
    ranked: dict[int, tuple[tuple[int, ...], Node]] = {}
    for node in nodes:
        for at, label in enumerate(node.term.labels):
            if first in (folded := label.casefold()) and all(word in folded for word in others):
                rank = (
                    folded != whole,
                    not folded.startswith(whole),
                    f" {whole}" not in f" {folded}",
                    at > 0,
                    len(label),
                )
                ranked[node.id] = min(ranked.get(node.id, (rank, node))[0], rank), node
    return [node for _, node in sorted(ranked.values(), key=lambda pair: pair[0])]


def place_in_tree(node: Node, graph: Graph) -> list[Node]:
    """Its ancestors within its facet, from the top, by way of the first parent of each."""
    path = [node]
    while parent := next((it for it in map(graph.nodes.get, path[-1].parents) if it and it.facet == node.facet), None):
        path.append(parent)
    return path[:0:-1]


@dataclass(frozen=True, slots=True)
class SharedLabel:
    uses: list[tuple[Node, str]]  # each concept with its spelling of the label

    @property
    def label(self) -> str:
        return self.uses[0][1]

    @property
    def is_settled(self) -> bool:
        """Whether capitals, context words or places tell the concepts apart."""
        plain = [(node.term, text) for node, text in self.uses if _tags_anywhere(node.term, text)]
        capitals = [text if _needs_capitals(term, text) else "" for term, text in plain]
        return len(set(capitals)) == len(capitals)


def _tags_anywhere(term: Term, label: str) -> bool:
    settings = term.settings_of(label)
    return term.automatic and settings.use != Use.SEARCH and not settings.is_conditional


def _needs_capitals(term: Term, label: str) -> bool:
    settings = term.settings_of(label)
    return settings.case == Case.EXACT or (settings.case == Case.USUAL and settings.kind == Kind.ACRONYM)


def uses_of(label: str, graph: Graph) -> list[tuple[Node, str]]:
    return [(graph.nodes[concept], text) for concept, text in _by_key(graph).get(key_of(label), {}).items()]


def shared_labels(graph: Graph) -> list[SharedLabel]:
    shared = (uses for uses in _by_key(graph).values() if len(uses) > 1)
    return [SharedLabel([(graph.nodes[concept], text) for concept, text in uses.items()]) for uses in shared]


def shared_with_others(term: Term, concept: int, graph: Graph) -> list[SharedLabel]:
    """Of a concept as it is, or as it would be."""
    own, shared = Node(concept, "", 0, [], term), []
    for label in {key_of(text): text for text in term.labels}.values():
        if others := [use for use in uses_of(label, graph) if use[0].id != concept]:
            shared.append(SharedLabel([(own, label), *others]))
    return shared


@lru_cache(maxsize=1)
def _by_key(graph: Graph) -> dict[str, dict[int, str]]:
    uses: dict[str, dict[int, str]] = defaultdict(dict)
    for node in graph.nodes.values():
        for label in node.term.labels:
            uses[key_of(label)].setdefault(node.id, label)
    return uses
