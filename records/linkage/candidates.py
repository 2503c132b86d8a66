"""The pre-filter: for each row, the few rows of the other register that are worth comparing in full."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from records.linkage.parts import Kind
from records.linkage.profiles import Profiles, occurrences, shared
from tagging.methods.learning.arrays import Array, Table, greatest, joined, ranks, rows_of, unit_rows, with_values

LOOKED_AT = 4000  # rows that share a term with a row, from its rarest term on. This keeps the time linear.
SHORTLIST = 40
FOR_EACH_LEFT = 10
FOR_EACH_RIGHT = 3
ROWS_AT_ONCE = 1000
_WEIGHTS = {Kind.NEIGHBOURS: 0.5, Kind.WORD: 0}  # a word is among the letters already


@dataclass(frozen=True)
class Pairs:
    """Positions in the two registers."""

    left: Array
    right: Array

    def __len__(self) -> int:
        return len(self.left)

    def __getitem__(self, some: Array | slice) -> "Pairs":
        return Pairs(self.left[some], self.right[some])

    @property
    def codes(self) -> Array:
        """One number for each pair, which sorts them by their left row."""
        return np.asarray(self.left.astype(np.int64) << 32 | self.right.astype(np.int64))

    @classmethod
    def of_codes(cls, codes: Array) -> "Pairs":
        return cls(codes >> 32, codes & 0xFFFFFFFF)


class Likeness:
    """The cosine of whole rows, by their terms and their runs of characters."""

    def __init__(self, profiles: Profiles, columns: Sequence[Sequence[str]]) -> None:
        weights = profiles.rarity * np.array([_WEIGHTS.get(kind, 1) for kind in Kind])[profiles.kinds]

        def vectors(terms: Table) -> Table:
            halves = (terms, weights), (profiles.grams_of(terms), profiles.gram_rarity)
            units = [unit_rows(with_values(it, weight[it.indices] * 0.5**0.5)) for it, weight in halves]
            found = sparse.hstack(units, format="csr") * np.float32(0.5**0.5)
            found.eliminate_zeros()
            return found

        self.left, self.right = (vectors(profiles.terms(side, names)) for side, names in enumerate(columns))

    def __call__(self, pairs: Pairs) -> Array:
        step = ROWS_AT_ONCE * SHORTLIST
        parts = (pairs[start : start + step] for start in range(0, len(pairs), step))
        return joined([shared(self.left, self.right, it.left, it.right).sum(axis=1) for it in parts], np.float32)

    def candidates(self, rows: Array, report: Callable[[float], None] = lambda share: None) -> Pairs:
        """For these left rows, which are ascending."""
        by_term, counts = self.right.T.tocsr(), occurrences(self.right)
        codes, scores = [], []
        for start in range(0, len(rows), ROWS_AT_ONCE):
            report(start / len(rows))
            some = rows[start : start + ROWS_AT_ONCE]
            found = greatest(_rarest(self.left[some], counts) @ by_term, SHORTLIST)
            pairs = Pairs(some[rows_of(found)], found.indices)
            codes.append(pairs.codes)
            scores.append(self(pairs))
        pairs, score = Pairs.of_codes(joined(codes)), joined(scores, np.float32)
        kept = (places(pairs.left, score) < FOR_EACH_LEFT) | (places(pairs.right, score) < FOR_EACH_RIGHT)
        return Pairs.of_codes(np.sort(pairs[kept].codes))


def _rarest(vectors: Table, counts: Array) -> Table:
    rows, cost = rows_of(vectors), counts[vectors.indices]
    order = np.lexsort((cost, rows))
    before = np.cumsum(cost[order]) - cost[order]
    kept = np.empty(len(order), bool)
    kept[order] = before - before[vectors.indptr[rows]] < LOOKED_AT
    found = with_values(vectors, vectors.data * kept)
    found.eliminate_zeros()
    return found


def places(rows: Array, scores: Array) -> Array:
    """Of each score among those of its row, from 0 for the best."""
    order, found = np.argsort(rows, kind="stable"), np.empty(len(rows), np.int64)
    found[order] = ranks(rows[order], scores[order].astype(float))
    return found


def best_other(rows: Array, scores: Array, floor: float) -> Array:
    """For each score, the best of the others in its row."""
    best, second = np.full((2, rows.max(initial=0) + 1), floor, np.float32)
    first = places(rows, scores) == 0
    np.maximum.at(best, rows, scores)
    np.maximum.at(second, rows[~first], scores[~first])
    return np.asarray(np.where(first, second[rows], best[rows]))
