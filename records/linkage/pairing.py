"""Which columns of two registers say the same thing, or hold one another."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.fuzz import ratio
from rapidfuzz.utils import default_process

from records.linkage.candidates import Likeness, Pairs, best_other
from records.linkage.parts import Kind
from records.linkage.profiles import Column, Profiles, shared
from tagging.methods.learning.arrays import Array

ColumnPair = tuple[str, str]

MOST_PAIRS = 16
SAMPLE = 1000  # rows
FEWEST_ROWS = 10  # with both cells filled, for their content to say anything
CLEAR_LIFT = 0.15  # how much better the cells of matching rows agree than those of any two rows
SLIGHT_LIFT = 0.02  # enough for columns of one name, and more than two unrelated counters reach
LIKE_NAMES = 85


def pair_columns(profiles: Profiles, known: Pairs) -> list[ColumnPair]:
    """Judged on the known pairs of rows, and on rows that are clearly most like each other. The best come first."""
    left, right = profiles.sides
    seeds = known[:: len(known) // SAMPLE + 1]
    if len(seeds) < SAMPLE // 10:
        seeds = Pairs.of_codes(np.union1d(seeds.codes, _clearly_alike(profiles).codes))
    weights = profiles.rarity * np.isin(profiles.kinds, [Kind.LETTERS, Kind.NUMBER])
    found = {}
    for one, first in left.items():
        for other, second in right.items():
            named_alike = ratio(one, other, processor=default_process) >= LIKE_NAMES
            both = seeds[first.filled[seeds.left] & second.filled[seeds.right]]
            if len(both) < FEWEST_ROWS:
                lift = _agreement(first, second, both, weights) if len(seeds) < FEWEST_ROWS else 0
                lift = max(lift, SLIGHT_LIFT * named_alike)
            else:
                by_chance = Pairs(both.left, np.random.default_rng(0).permutation(both.right))
                lift = _agreement(first, second, both, weights) - _agreement(first, second, by_chance, weights)
            if lift >= (SLIGHT_LIFT if named_alike else CLEAR_LIFT):
                found[one, other] = lift * (len(both) + 1) / (len(seeds) + 1) + named_alike
    return sorted(found, key=lambda pair: -found[pair])[:MOST_PAIRS]


def columns_in(pairs: Sequence[ColumnPair]) -> list[list[str]]:
    """Of each side."""
    return [list(dict.fromkeys(pair[side] for pair in pairs)) for side in (0, 1)]


def _clearly_alike(profiles: Profiles) -> Pairs:
    likeness = Likeness(profiles, [list(side) for side in profiles.sides])
    pairs = likeness.candidates(np.arange(0, profiles.sizes[0], profiles.sizes[0] // SAMPLE + 1))
    scores = likeness(pairs)
    lead = scores - best_other(pairs.left, scores, 0)
    return pairs[lead >= np.median(lead[lead > 0])] if (lead > 0).any() else pairs[:0]


def _agreement(first: Column, second: Column, pairs: Pairs, weights: Array) -> float:
    """The mean share of the shorter cell that is in the longer one, or the closeness of two numbers."""
    if not len(pairs):
        return 0
    if first.amounts is not None and second.amounts is not None:
        one, other = first.amounts[pairs.left], second.amounts[pairs.right]
        spread = np.nanmedian(np.abs(one - np.nanmedian(one))) if np.isfinite(one).any() else 0
        return float((np.abs(one - other) <= spread / 4).mean())
    lefts, rights = first.at[pairs.left], second.at[pairs.right]
    least = np.minimum(first.terms[lefts] @ weights, second.terms[rights] @ weights)
    return float((shared(first.terms, second.terms, lefts, rights) @ weights / np.maximum(least, 1e-6)).mean())
