"""What choosing a threshold for one concept rests on."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tagging.methods.evidence import Finding
from tagging.methods.levels import Level, level_of
from tagging.quality.census import METHODS, Census, Rows, is_among
from tagging.quality.statistics import THRESHOLDS, Scored


@dataclass(frozen=True, slots=True)
class Shift:
    """The sections that would gain and lose the tag, with their scores, from the nearest to the new threshold."""

    added: list[tuple[int, float]]
    removed: list[tuple[int, float]]
    tagged: int  # afterwards


def stored_against_decisions(census: Census, concepts: list[int]) -> dict[int, list[Scored]]:
    """For when nothing was trained on those decisions. Only "about it" is a yes, as that is what a score estimates."""
    found, ruled = (rows[np.isin(rows["concept"], concepts)] for rows in (census.found, census.ruled))
    found = found[is_among(found, ruled) | np.isin(found["item"], census.complete)]
    scores = {(item, concept): score for item, concept, score in found[["item", "concept", "score"]].tolist()}
    about = set(ruled[ruled["level"] == Level.ABOUT][["item", "concept"]].tolist())
    examples = defaultdict(list)
    for pair in scores.keys() | about:
        examples[pair[1]].append((scores.get(pair, 0.0), pair in about))
    return dict(examples)


def shift_to(threshold: float | None, census: Census, concept: int) -> Shift:
    """Sections that people have decided on stay as they are."""
    rows = np.sort(census.undecided(_of(census.found, concept)), order="score")
    kinds = rows[["method", "score"]].tolist()
    levels = {it: level_of(Finding(concept, METHODS[it[0]], it[1], 0, []), threshold) for it in set(kinds)}
    before, after = rows["level"] >= Level.MENTIONS, np.array([levels[it] >= Level.MENTIONS for it in kinds], bool)
    added, removed = (rows[mask][["item", "score"]].tolist() for mask in (after & ~before, before & ~after))
    return Shift(added, removed[::-1], int(after.sum()) + _tagged_by_people(census, concept))


def tagged_at_each(census: Census, concept: int, further: Iterable[float] = ()) -> dict[float, int]:
    scores, fixed = census.undecided(_of(census.found, concept))["score"], _tagged_by_people(census, concept)
    return {threshold: int((scores >= threshold).sum()) + fixed for threshold in sorted({*THRESHOLDS, *further})}


def _tagged_by_people(census: Census, concept: int) -> int:
    return int((_of(census.ruled, concept)["level"] >= Level.MENTIONS).sum())


def _of(rows: Rows, concept: int) -> Rows:
    return np.asarray(rows[rows["concept"] == concept])
