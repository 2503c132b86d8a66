"""A text's key phrases, found without examples, and the labels that they link to.

A phrase is a run of words within a clause. It links to a label that has the same lemmas or nearly, in any order and
whatever function words are between them. The weightiest words also link to the labels that they are most of.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tagging.methods.learning.arrays import (
    Array,
    Table,
    greatest,
    joined,
    places_in,
    present,
    table,
    unit_rows,
    with_values,
)
from tagging.methods.learning.texts import Reading
from tagging.methods.learning.vectors import Terms
from tagging.methods.learning.vocabulary import FUNCTION_WORD, LONGEST, Vocabulary

KEY_WORDS = 40
MOST_PHRASES = 60
MOST_BY_WORDS = 30
PARTS = 10  # of a text, to see how widely a phrase is spread
OPENING = 150  # words, which hold the title page or the summary of a long text


@dataclass(frozen=True)
class Occurrences:
    """By text and something that occurs in it. Places are in words, counted from 1."""

    count: Table
    first: Table
    last: Table
    parts: Table
    opening: Table


@dataclass(frozen=True)
class KeyPhrases:
    phrases: Occurrences  # by concept
    phrase_end: Table  # of the first
    alone: Table  # how often it is not within a longer phrase that links
    in_heading: Table
    capitalised: Table
    fading: Table  # a count in which the later ones weigh less
    words: Occurrences  # by word of the vocabulary
    weights: Table  # tf-idf of those words
    strength: Table  # by concept
    proposed: Table  # by concept


class Linker:
    def __init__(self, vocabulary: Vocabulary, terms: Terms) -> None:
        self.vocabulary = vocabulary
        self.term_of = places_in(terms.codes, vocabulary.codes)  # by word
        self.rarity = np.append(terms.rarity, terms.rarity.max(initial=1) + 0.5)[self.term_of]
        self.rarity[vocabulary.no_word] = 0
        by_label = vocabulary.words_by_label
        self.shares = unit_rows(with_values(by_label, self.rarity[by_label.indices]), power=1).T.tocsr()
        self._concepts = vocabulary.labels_by_concept.T.tocsr()
        self._codes, phrase = np.unique(vocabulary.codes[vocabulary.label_words[:-1]].sum(axis=1), return_inverse=True)
        self._linked = table(1, phrase, vocabulary.concept_of, (len(self._codes), vocabulary.width))

    def link(self, readings: Sequence[Reading]) -> KeyPhrases:
        vocabulary, lengths = self.vocabulary, np.array([len(it.forms) for it in readings], np.int64)
        word = joined([np.fromiter(map(vocabulary.word_for, it.forms), np.int64, len(it.forms)) for it in readings])
        text, place = np.repeat(np.arange(len(readings)), lengths), joined([np.arange(it) for it in lengths])
        # An unknown word ends a phrase, as a mark of punctuation does.
        clause = joined([it.clauses for it in readings]) + np.cumsum((word < 0) & (word != FUNCTION_WORD))
        in_heading = joined([it.in_heading for it in readings])[word >= 0]
        capitalised = joined([it.capitalised for it in readings])[word >= 0]
        word, text, place, clause = (it[word >= 0] for it in (word, text, place, clause))
        words = _occurrences(text, word, place, lengths, vocabulary.no_word + 1)
        counts = words.count + words.opening
        weights = unit_rows(with_values(counts, (1 + np.log(counts.data)) * self.rarity[counts.indices]))

        start, end, phrase, alone = self._phrases(vocabulary.codes[word], text * 2**32 + clause)
        linked = self._linked[phrase].tocoo()
        start, end, alone, concept = start[linked.row], end[linked.row], alone[linked.row], linked.col
        phrases = _occurrences(text[start], concept, place[start], lengths, vocabulary.width)
        shape = phrases.count.shape
        first = np.unique(text[start] * vocabulary.width + concept, return_index=True)[1]
        rarity = np.cumsum(np.append(0, self.rarity[word]))
        worth = (rarity[end + 1] - rarity[start]) * np.where(place[start] < OPENING, 3, 1)
        strength = table(worth, text[start], concept, shape)
        return KeyPhrases(
            phrases,
            table(place[end[first]] + 1, text[start[first]], concept[first], shape),
            table(alone, text[start], concept, shape),
            table(in_heading[start], text[start], concept, shape),
            table(capitalised[end] * (1 - in_heading[start]), text[start], concept, shape),
            table(1 / (1 + place[start] / OPENING), text[start], concept, shape),
            words,
            weights,
            strength,
            greatest(strength, MOST_PHRASES) + self._by_words(weights),
        )

    def _phrases(self, codes: Array, clause: Array) -> tuple[Array, Array, Array, Array]:
        """The first and last word of each that links, in the order of the text, and whether no longer one holds it."""
        starts, ends, phrases = [], [], []
        start, code = np.arange(len(codes)), codes
        for more in range(LONGEST):
            phrase = places_in(self._codes, code)
            starts.append(start[phrase >= 0])
            ends.append(starts[-1] + more)
            phrases.append(phrase[phrase >= 0])
            goes_on = np.append(clause, -1)[start + more + 1] == clause[start]
            start = start[goes_on]
            code = code[goes_on] + codes[start + more + 1]
        start, end = joined(starts), joined(ends)
        order = np.lexsort((-end, start))
        reached = np.maximum.accumulate(np.append(-1, end[order]))[:-1]
        return start[order], end[order], joined(phrases)[order], end[order] > reached

    def _by_words(self, weights: Table) -> Table:
        key = greatest(weights, KEY_WORDS)
        covered = present(key) @ self.shares
        return greatest((key @ self.shares).multiply(covered).multiply(covered), MOST_BY_WORDS) @ self._concepts


def _occurrences(text: Array, column: Array, place: Array, lengths: Array, width: int) -> Occurrences:
    """They come in the order of the texts."""
    cell = text * width + column
    order = np.argsort(cell, kind="stable")
    cell, place = cell[order], place[order]
    opens = np.diff(cell, prepend=-1) != 0
    starts, group = np.flatnonzero(opens), np.cumsum(opens) - 1
    counts = np.diff(starts, append=len(cell))
    count = table(counts, cell[starts] // width, cell[starts] % width, (len(lengths), width))
    new_part = opens | (np.diff(place * PARTS // lengths[cell // width], prepend=-1) != 0)
    values = place[starts] + 1, place[starts + counts - 1] + 1, np.bincount(group, new_part)
    return Occurrences(count, *(with_values(count, it) for it in (*values, np.bincount(group, place < OPENING))))
