"""The evidence on a pair of rows, as numbers. Each belongs to a subject that is named in plain words."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist

from records.linkage.candidates import Pairs
from records.linkage.pairing import ColumnPair, columns_in
from records.linkage.parts import Kind
from records.linkage.profiles import Column, Profiles, occurrences, shared
from tagging.methods.learning.arrays import Array, Table, ranks, rows_of, table

LONGEST_FUZZY = 120  # characters; the time grows with the square
SUBJECTS = {
    Kind.CODE: "Whole codes",
    Kind.NUMBER: "Numbers and the digits of codes",
    Kind.LETTERS: "Words and the letters of codes",
    Kind.NEIGHBOURS: "Words and parts of codes in the same order",
    Kind.POSTCODE: "Postcodes",
    Kind.STREET: "Streets and house numbers",
    Kind.WORD: "The remaining text",
}
_SPACING = re.compile(r"[\W_]+")

Evidence = Iterator[tuple[str, Array]]


class Overlap:
    """Weighted sums over the terms of two rows and over those that they share, with a column for each weighting."""

    def __init__(self, left: Table, right: Table, weights: Table) -> None:
        self.left, self.right, self.weights = left, right, weights
        self.totals = [(side @ weights).toarray() for side in (left, right)]

    def __call__(self, lefts: Array, rights: Array) -> tuple[Array, Array, Array]:
        both = (shared(self.left, self.right, lefts, rights) @ self.weights).toarray()
        return both.T, self.totals[0][lefts].T, self.totals[1][rights].T


class Comparer:
    def __init__(self, profiles: Profiles, column_pairs: Sequence[ColumnPair]) -> None:
        self.profiles, self.column_pairs = profiles, column_pairs
        names, kinds, rarity = columns_in(column_pairs), profiles.kinds, profiles.rarity
        sides = [[profiles.sides[side][name] for name in names[side]] for side in (0, 1)]
        self.terms = terms = [profiles.terms(side, names[side]) for side in (0, 1)]

        # A term that one row lacks says more if it is rare, and if some other row of that register has it.
        on_both = (occurrences(terms[0]) > 0) & (occurrences(terms[1]) > 0)
        weightings = np.concatenate([rarity**2, rarity**6 * on_both])
        every = np.arange(len(kinds))
        by_kind = table(weightings, [*every, *every], [*kinds, *kinds + len(Kind)], (len(kinds), 2 * len(Kind)))
        self.whole = Overlap(terms[0], terms[1], by_kind)
        gram_count = len(profiles.gram_rarity)
        by_gram = table(profiles.gram_rarity**2, np.arange(gram_count), np.zeros(gram_count), (gram_count, 1))
        self.spelling = Overlap(profiles.grams_of(terms[0]), profiles.grams_of(terms[1]), by_gram)

        self.cells = {}
        for one, other in column_pairs:
            first, second = profiles.sides[0][one].terms, profiles.sides[1][other].terms
            grams = Overlap(profiles.grams_of(first), profiles.grams_of(second), by_gram)
            self.cells[one, other] = Overlap(first, second, by_kind[:, [Kind.LETTERS, Kind.NUMBER, Kind.CODE]]), grams
        self.rests = [_row_texts([it.rests[it.at] for it in side], " ".join, LONGEST_FUZZY) for side in sides]
        self.squeezed = [_row_texts([it.texts[it.at] for it in side], _squeeze, 3 * LONGEST_FUZZY) for side in sides]
        self.codes = [self._main_codes(side[0], it) for side, it in zip(sides, terms, strict=True)]

    def __call__(self, pairs: Pairs) -> tuple[list[str], Array]:
        """The subject of each feature, and the features by pair."""
        subjects, features = zip(*self._evidence(pairs), strict=True)
        return list(subjects), np.array(features, np.float32).T

    def _evidence(self, pairs: Pairs) -> Evidence:
        both, left, right = self.whole(pairs.left, pairs.right)
        for kind, subject in SUBJECTS.items():
            rare = kind + len(Kind)
            amounts = [both[rare], left[rare] - both[rare], right[rare] - both[rare]]
            found = [*_shares(both[kind], left[kind], right[kind]), *(np.maximum(it, 0) ** (1 / 3) for it in amounts)]
            yield from ((subject, it) for it in found)
        for share in _shares(*(it[0] for it in self.spelling(pairs.left, pairs.right)))[:3]:
            yield "The spelling of the whole rows", share
        for scorer in (fuzz.token_set_ratio, fuzz.ratio):
            yield SUBJECTS[Kind.WORD], _fuzzy(self.rests[0][pairs.left], self.rests[1][pairs.right], scorer)
        codes = self.codes[0][pairs.left], self.codes[1][pairs.right]
        for code, text in zip(codes, (self.squeezed[1][pairs.right], self.squeezed[0][pairs.left]), strict=True):
            found_in = _fuzzy(code, text, fuzz.partial_ratio)
            yield from (("Codes that are written differently", it) for it in (found_in, found_in == 1, code != ""))
        yield "Codes that are written differently", _fuzzy(codes[0], codes[1], fuzz.ratio)
        for one, other in self.column_pairs:
            subject = f"“{one}” against “{other}”" if one != other else f"“{one}”"
            yield from ((subject, it) for it in self._of_cells(one, other, pairs))

    def _of_cells(self, one: str, other: str, pairs: Pairs) -> Iterator[Array]:
        first, second = self.profiles.sides[0][one], self.profiles.sides[1][other]
        lefts, rights = first.at[pairs.left], second.at[pairs.right]
        filled = first.filled[pairs.left] & second.filled[pairs.right]
        yield filled
        yield filled & (first.texts[lefts] == second.texts[rights])
        if first.amounts is not None and second.amounts is not None:
            a, b = first.amounts[pairs.left], second.amounts[pairs.right]
            relative = np.abs(a - b) / np.maximum(np.maximum(np.abs(a), np.abs(b)), 1e-9)
            yield from map(np.nan_to_num, (relative, np.log(relative + 1e-6), np.log1p(np.abs(a - b)), np.sign(a - b)))
            return
        terms, grams = self.cells[one, other]
        both, left, right = terms(lefts, rights)
        yield from _shares(both.sum(axis=0), left.sum(axis=0), right.sum(axis=0))[:3]
        yield from _shares(both[1], left[1], right[1])[1:]
        yield from _shares(*(it[0] for it in grams(lefts, rights)))[:3]

    def _main_codes(self, best_column: Column, terms: Table) -> Array:
        """Each row's rarest long code, if possible from the column that agrees best."""
        names, rows = self.profiles.names, rows_of(terms)
        is_code = self.profiles.kinds[terms.indices] == Kind.CODE
        rows, codes = rows[is_code], terms.indices[is_code]
        lengths = np.array([len(names[it]) for it in codes])
        in_best = best_column.terms[best_column.at[rows], codes] if len(rows) else 0
        first = ranks(rows, self.profiles.rarity[codes] * np.minimum(lengths, 10) + 3 * in_best) == 0
        found = np.full(terms.shape[0], "", object)
        found[rows[first]] = [names[it][:30] for it in codes[first]]
        return found


def _shares(both: Array, left: Array, right: Array) -> list[Array]:
    """The cosine, the share of each row that the other has, and whether both have some but share none."""
    floor = np.float32(1e-6)
    cosine = both / np.maximum(np.sqrt(left * right), floor)
    return [cosine, both / np.maximum(left, floor), both / np.maximum(right, floor), (both == 0) & (left * right > 0)]


def _squeeze(cells: Sequence[str]) -> str:
    return _SPACING.sub("", "".join(cells))


def _row_texts(columns: list[Array], join: Callable[[Any], str], longest: int) -> Array:
    return np.array([join(cells).strip()[:longest] for cells in zip(*columns, strict=True)], object)


def _fuzzy(lefts: Array, rights: Array, scorer: Callable[..., float]) -> Array:
    found: Array = cpdist(lefts, rights, scorer=scorer) / 100 * ((lefts != "") & (rights != ""))
    return found
