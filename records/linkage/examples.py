"""What there is to learn from: people's decisions, what they imply, and pairs that nobody could doubt."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from records.linkage.candidates import Pairs, best_other, places
from tagging.methods.learning.arrays import Array

FOLDS = 5
MOST_ROWS = 4000  # of the left register. More would only take longer.
FEW_MATCHES = 200  # below which clear pairs stand in for the rest
CLEAR = 0.9  # of a first guess
CLEAR_WEIGHT = 0.3
RUNNERS_UP = 4  # of a row whose match is known
NOES_TO_A_MATCH = 3  # with so many, people have shown enough of what a wrong pair looks like


@dataclass(frozen=True)
class Candidates:
    """Sorted by their codes."""

    pairs: Pairs
    likeness: Array
    yes: Array  # by people
    no: Array

    def rivals(self, scores: Array, floor: float, absent: Array | None = None) -> Array:
        """For each pair, the best other score of its left row and of its right row. The `absent` right rows aside."""
        standing = np.where(self.no, floor, scores)
        present = standing if absent is None else np.where(absent, floor, standing)
        return np.column_stack(
            [best_other(self.pairs.left, present, floor), best_other(self.pairs.right, standing, floor)]
        )

    def first_guess(self) -> Array:
        """Without examples: a pair is likely if its rows are alike, and more so than either is to another."""
        lead = self.likeness[:, None] - self.rivals(self.likeness, 0)
        found: Array = expit(10 * (self.likeness - 0.55) + 12 * lead.clip(-0.3, 0.2).sum(axis=1) - 2)
        return found


@dataclass(frozen=True)
class Examples:
    at: Array  # among the candidates
    true: Array
    weight: Array
    fold: Array
    implied: Array  # wrong, because its row matches another
    vouched: Array  # it rests on a person's word, so it can measure precision
    absent: Array  # by candidate: the matches that the implied examples of their rows are to be judged without

    def __len__(self) -> int:
        return len(self.at)


def examples_among(candidates: Candidates) -> Examples:
    """Known pairs mostly come without wrong ones, so the runners-up of their rows serve as those.

    All of these rows have a match, and a model would conclude that the best candidate is always right. So half of them
    are shown as if their match were missing from the other register.
    """
    left, yes, no = candidates.pairs.left, candidates.yes, candidates.no
    random, decided, size = np.random.default_rng(0), yes | no, left.max(initial=0) + 1

    def in_row_of(some: Array) -> Array:
        return np.isin(left, left[some])

    def sampled(some: Array, most: int) -> Array:
        return some & np.isin(left, random.permutation(np.unique(left[some]))[: max(most, 0)])

    chosen = sampled(decided, MOST_ROWS)
    is_clear = (candidates.first_guess() >= CLEAR) & (places(left, candidates.likeness) == 0) & ~in_row_of(decided)
    clear = sampled(is_clear, 5 * (FEW_MATCHES - yes.sum()))
    implying = clear | chosen & yes & (no.sum() < NOES_TO_A_MATCH * yes.sum())
    runners_up = places(left, np.where(decided | clear, -1, candidates.likeness)) < RUNNERS_UP
    implied = in_row_of(implying) & runners_up & ~decided & ~clear
    at = np.flatnonzero(chosen | clear | implied)
    vouched = in_row_of(chosen)[at]
    fold = np.unique(random.permutation(size)[left[at]], return_inverse=True)[1] % FOLDS
    absent = implying & (random.random(size) < 0.5)[left]
    return Examples(at, (yes | clear)[at], np.where(vouched, 1, CLEAR_WEIGHT), fold, implied[at], vouched, absent)
