"""The concepts that may get a learned tag: the words of their labels, and their relations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
from rapidfuzz import fuzz, process

from core.text.words import base_form, words
from ontology.graph import Graph
from ontology.terms import Case, Kind, Term, Use
from tagging.methods.learning.arrays import Array, Table, places_in, present, table_of
from tagging.methods.learning.texts import REMEMBERED, lemma
from tagging.methods.learning.vectors import code_of

LONGEST = 5  # words of a label, without function words
UNKNOWN, FUNCTION_WORD = -1, -2
LEAST_LIKENESS = 90  # percent: a letter more or less in a short word, or another letter in a long one
SHORTEST_FUZZY = 6  # letters
_SAME_START = 3  # letters
_QUALIFIER = re.compile(r"\s+\(.*\)$")  # as in "bearings (surveying)"


class Vocabulary:
    """Concepts, labels and words are numbered from 0. The last word is none, and pads the shorter labels."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        nodes = [node for _, node in sorted(graph.nodes.items()) if node.term.automatic]
        self.ids = np.array([node.id for node in nodes], np.int64)
        self.column = {node.id: at for at, node in enumerate(nodes)}
        self.width = len(nodes) + 1  # never 0

        self._words: dict[str, int] = {}
        labels = [
            (at, [self._words.setdefault(it, len(self._words)) for it in stems], preferred)
            for at, node in enumerate(nodes)
            for stems, preferred in _linkable(node.term).items()
        ]
        self.no_word = len(self._words)
        self.codes = np.array([*map(code_of, self._words), 0], np.uint64)
        self.concept_of = np.array([it[0] for it in labels], np.int64)
        self.preferred = np.array([*(it[2] for it in labels), False])
        padded = [[self.no_word] * (LONGEST - len(it)) + it for it in (*(it[1] for it in labels), [])]
        self.label_words = np.array(padded)  # the last label is none
        self.words_by_label = table_of([it[1] for it in labels], self.no_word + 1)
        self.labels_by_concept = table_of([[it[0]] for it in labels], self.width).T.tocsr()
        self.words_by_concept = present(self.labels_by_concept @ self.words_by_label)
        self.uses = self.words_by_concept.sum(axis=0)  # by word, in how many concepts

        self.parents = self._relation(node.parents for node in nodes)
        self.children = self.parents.T.tocsr()
        related = self._relation([it.id for it in map(graph.by_iri.get, node.term.related) if it] for node in nodes)
        self.related = present(related + related.T)

        self._by_start = defaultdict(list)
        for word in self._words:
            self._by_start[word[:_SAME_START]].append(word)
        self.word_for = lru_cache(REMEMBERED)(self._word_for)

    def columns(self, concepts: Iterable[int]) -> Array:
        """Of the concepts or their successors, and -1 for those that get no learned tags."""
        return places_in(self.ids, np.array([self.graph.in_use(it) or 0 for it in concepts], np.int64))

    def _relation(self, others: Iterable[list[int]]) -> Table:
        return table_of([*([self.column[it] for it in row if it in self.column] for row in others), []], self.width)

    def _word_for(self, form: str) -> int:
        """The word of a label that has the same lemma, or else nearly the same."""
        if not (stem := lemma(form)):
            return FUNCTION_WORD
        if stem not in self._words and stem.isalpha() and len(stem) >= SHORTEST_FUZZY:
            alike = self._by_start.get(stem[:_SAME_START], [])
            if found := process.extractOne(stem, alike, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS):
                stem = found[0]
        return self._words.get(stem, UNKNOWN)


def _linkable(term: Term) -> dict[tuple[str, ...], bool]:
    """The lemmas of each label, and whether it is the preferred one."""
    found: dict[tuple[str, ...], bool] = {}
    for text in _unrestricted(term):
        for wording in dict.fromkeys([text, _QUALIFIER.sub("", text)]):
            stems = tuple(filter(None, (lemma(base_form(it)) for it in words(wording))))
            if 0 < len(stems) <= LONGEST:
                found.setdefault(stems, text == term.label)
    return found


def _unrestricted(term: Term) -> Iterator[str]:
    """A loose match must not get round the conditions that a librarian has put on a label."""
    for text in term.labels:
        it = term.settings_of(text)
        if not (it.is_conditional or it.use == Use.SEARCH or it.case == Case.EXACT or it.kind == Kind.ACRONYM):
            yield text
