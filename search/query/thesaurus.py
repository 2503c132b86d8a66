"""Looking up the other ways to say part of a query."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from core.text.words import base_form, fold, stems, words
from search.query import keywords
from search.query.synonym_files import Rule
from search.query.tree import AllOf, Keyword, Node, Phrase
from tagging.methods.phrases import reads_like_a_word


@dataclass(frozen=True, slots=True)
class Sense:
    """What one label can stand for."""

    label: str
    others: tuple[str, ...]

    @property
    def name(self) -> str:
        return next((other for other in self.others if not other.isupper()), self.others[0])


def key_of(text: str) -> str:
    """The same whatever the case, the spaces and hyphens, and the number of the last word."""
    *first, last = words(text) or [""]
    return "".join(map(fold, first)) + base_form(last) if last.isalpha() else ".".join(map(fold, [*first, last]))


def is_acronym(label: str) -> bool:
    return " " not in label and sum(map(str.isupper, label)) > 1


def needs_capitals(label: str) -> bool:
    """ROW does, as there is a word "row". CAVFS does not."""
    return label.isalpha() and label.isupper() and reads_like_a_word(label)


def node_for(label: str) -> Node:
    phrase = Phrase(stems(label))
    return AllOf((phrase, Keyword(keywords.of_acronym(label)))) if needs_capitals(label) else phrase


class Thesaurus:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._senses: dict[str, list[Sense]] = defaultdict(list)
        for rule in rules:
            for label in rule.terms:
                if others := tuple(other for other in rule.finds or rule.terms if other != label):
                    self._senses[key_of(label)].append(Sense(label, others))

    def senses(self, typed: str, shouted: bool = False) -> list[Sense]:
        """Rules that have another term in common are one sense. In a `shouted` query, capitals say nothing."""
        has_capitals = not shouted and typed.strip(".,;:?!()").removesuffix("s").isupper()
        merged: list[Sense] = []
        for sense in self._senses.get(key_of(typed), ()):
            if has_capitals or not needs_capitals(sense.label):
                its = set(map(key_of, sense.others))
                same = [other for other in merged if its & set(map(key_of, other.others))]
                others = tuple(dict.fromkeys(label for it in (*same, sense) for label in it.others))
                merged = [other for other in merged if other not in same] + [Sense(sense.label, others)]
        return merged
