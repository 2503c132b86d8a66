"""Looking up the other ways to say part of a query."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from core.text.words import key_of, stems
from ontology.graph import Node as Concept
from ontology.terms import PLAIN, Case, Settings, Use
from search.query import keywords
from search.query.synonym_files import Rule
from search.query.tree import AllOf, Keyword, Node, OneOf, Phrase
from tagging.methods.scanning import Scan
from tagging.methods.spellings import reads_like_a_word


@dataclass(frozen=True, slots=True)
class Sense:
    """What one label can stand for."""

    label: str
    others: tuple[str, ...]
    concepts: tuple[Concept, ...] = ()  # whose labels these are, unless they are all search synonyms

    @property
    def name(self) -> str:
        return next((other for other in self.others if not other.isupper()), self.others[0])

    def settings_of(self, label: str) -> Settings:
        return next((it.term.settings_of(label) for it in self.concepts if label in it.term.labels), PLAIN)

    def needs_capitals(self, label: str) -> bool:
        """ROW does, as there is a word "row". CAVFS does not, unless it is set to."""
        case = self.settings_of(label).case
        return keywords.is_noted(label) and case != Case.ANY and (case == Case.EXACT or reads_like_a_word(label))

    def suits(self, query: str) -> bool:
        """Not so "grade", for a slope, in "Grade 60 rebar"."""
        unwanted = self.settings_of(self.label).not_near
        return not (unwanted and Scan(query).near(unwanted, 0, len(query)))

    def node_for(self, label: str) -> Node:
        """A label that means its concept only in some contexts or places counts where the tagger says that it does."""
        parts: list[Node] = [Phrase(stems(label))]
        if self.needs_capitals(label):
            parts.append(Keyword(keywords.of_acronym(label)))
        if label != self.label and self.settings_of(label).is_conditional:
            parts.append(OneOf("concepts", tuple(concept.id for concept in self.concepts)))
        return AllOf(tuple(parts)) if len(parts) > 1 else parts[0]


def is_acronym(label: str) -> bool:
    return " " not in label and sum(map(str.isupper, label)) > 1


class Thesaurus:
    def __init__(self, rules: Iterable[Rule], concepts: Iterable[Concept] = ()) -> None:
        self._senses: dict[str, list[Sense]] = defaultdict(list)
        for concept in concepts:
            labels = [it for it in concept.term.labels if concept.term.settings_of(it).use != Use.TAGGING]
            for label in labels if len(labels) > 1 else ():
                self._senses[key_of(label)].append(Sense(label, tuple(it for it in labels if it != label), (concept,)))
        for rule in rules:
            for label in rule.terms:
                if others := tuple(other for other in rule.finds or rule.terms if other != label):
                    self._senses[key_of(label)].append(Sense(label, others))

    def senses(self, typed: str, query: str, shouted: bool = False) -> list[Sense]:
        """Rules that have another term in common are one sense. In a `shouted` query, capitals say nothing."""
        has_capitals = not shouted and typed.strip(".,;:?!()").removesuffix("s").isupper()
        merged: list[Sense] = []
        for sense in self._senses.get(key_of(typed), ()):
            if (has_capitals or not sense.needs_capitals(sense.label)) and sense.suits(query):
                its = set(map(key_of, sense.others))
                same = [other for other in merged if its & set(map(key_of, other.others))]
                others = tuple(dict.fromkeys(label for it in (*same, sense) for label in it.others))
                concepts = tuple(concept for it in (*same, sense) for concept in it.concepts)
                merged = [other for other in merged if other not in same] + [Sense(sense.label, others, concepts)]
        return merged
