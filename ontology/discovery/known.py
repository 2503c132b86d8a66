"""What the ontology has already, and where in it a new term would belong."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from core.text.words import Memo, base_form, words
from ontology.discovery.english import PREPOSITIONS, VAGUE_NOUNS
from ontology.discovery.findings import Find, Origin, key_of
from ontology.graph import Graph, Node
from ontology.terms import FIRST_FACET, Term, looks_like_an_acronym

_key = Memo(key_of).__getitem__  # as each change makes a new graph, of nearly the same labels


@dataclass(frozen=True, slots=True)
class Placement:
    facet: str
    parent: Term | None = None


class Known:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._named: dict[str, list[tuple[Node, str]]] = defaultdict(list)
        self._ending: dict[str, list[Node]] = defaultdict(list)
        for node in graph.nodes.values():
            for label in node.term.labels:
                self._named[_key(label)].append((node, label))
            self._ending[_key(node.label.rpartition(" ")[2])].append(node)
        self._retired = {_key(label) for node in graph.deprecated.values() for label in node.term.labels}
        sizes = Counter(node.term.facet for node in graph.nodes.values())
        self.usual_facet = max(graph.facets.values(), key=sizes.__getitem__, default=FIRST_FACET)

    def concept(self, label: str) -> Term | None:
        """One that prefers this label, or else one that has it. An acronym is not the word that it spells."""
        nodes = [
            (text != node.label, node.id)
            for node, text in self._named.get(_key(label), ())
            if looks_like_an_acronym(text) == looks_like_an_acronym(label) or " " in label or "-" in text + label
        ]
        return self.graph.nodes[min(nodes)[1]].term if nodes else None

    def lacks(self, find: Find) -> bool:
        """Whether it has something to add: a concept, or an acronym or a definition for one."""
        if (term := self.concept(find.label)) is None:
            return _key(find.label) not in self._retired
        if find.origin == Origin.ACRONYM:
            return _key(find.acronym) not in map(_key, term.labels)
        return bool(find.definition) and not term.definition

    def placement(self, label: str) -> Placement:
        """A "slotted drain inlet" is a kind of what its last words name, and so is an "inlet of a culvert"."""
        parts = words(label)
        head = parts[: next((at for at, it in enumerate(parts) if at and it.lower() in PREPOSITIONS), len(parts))]
        for start in range(len(head) == len(parts), len(head)):
            if parent := self._plainly_named(head[start:]):
                return Placement(parent.facet, parent)
        siblings = self._ending.get(_key(head[-1]), []) if head and base_form(head[-1]) not in VAGUE_NOUNS else []
        # Those that only end alike show the facet, but not the parent: a straight line is no kind of grade line.
        facets = Counter(term.facet for term in [node.term for node in siblings] or self._mentioned(parts))
        return Placement(max(facets, key=facets.__getitem__, default=self.usual_facet))

    def _plainly_named(self, parts: list[str]) -> Term | None:
        """Not by a label whose meaning depends on where it stands."""
        named = self._named.get(_key(" ".join(parts)), [])
        plain = {node.id for node, text in named if not node.term.settings_of(text).is_conditional}
        return self.concept(" ".join(parts)) if len(plain) == 1 == len({node.id for node, _ in named}) else None

    def _mentioned(self, parts: list[str]) -> Iterator[Term]:
        return filter(None, (self.concept(" ".join(parts[:end])) for end in range(1, len(parts))))


@lru_cache(maxsize=1)
def known_in(graph: Graph) -> Known:
    return Known(graph)
