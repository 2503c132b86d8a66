"""Shares with their confidence intervals, and what a threshold does to precision and recall."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)  # for 95%
FEWEST = 10  # examples. With fewer, an interval spans most of the scale.
THRESHOLDS = [step / 20 for step in range(1, 20)]

Scored = tuple[float, bool]  # a score, and whether people said yes. What was missed altogether scores 0.


@dataclass(frozen=True, slots=True)
class Share:
    hits: int = 0
    count: int = 0

    @classmethod
    def of(cls, trials: Iterable[bool]) -> "Share":
        every = list(trials)
        return cls(sum(every), len(every))

    @property
    def is_known(self) -> bool:
        return self.count >= FEWEST

    @property
    def value(self) -> float:
        return self.hits / self.count if self.count else 0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, which holds near 0 and 1 and for small counts."""
        if not self.count:
            return 0, 1
        middle = self.hits + Z**2 / 2
        half = Z * sqrt(self.hits * (1 - self.value) + Z**2 / 4)
        return max(0, (middle - half) / (self.count + Z**2)), min(1, (middle + half) / (self.count + Z**2))


@dataclass(frozen=True, slots=True)
class Cut:
    threshold: float
    precision: Share
    recall: Share

    @property
    def f1(self) -> float:
        return 2 * self.precision.hits / max(1, self.precision.count + self.recall.count)


def cut_at(threshold: float, examples: Sequence[Scored]) -> Cut:
    passed = [truth for score, truth in examples if score >= threshold and score > 0]
    return Cut(threshold, Share.of(passed), Share(sum(passed), sum(truth for _, truth in examples)))


def curve(examples: Sequence[Scored], further: Iterable[float] = ()) -> list[Cut]:
    """At each threshold that anything reaches. Empty with too few examples: it takes both kinds."""
    if not FEWEST <= sum(truth for _, truth in examples) < len(examples):
        return []
    return [
        cut for threshold in sorted({*THRESHOLDS, *further}) if (cut := cut_at(threshold, examples)).precision.count
    ]


def best_of(cuts: Sequence[Cut]) -> Cut:
    """By F1, and the middle one of equals, which leaves most room on each side."""
    most = max(cut.f1 for cut in cuts)
    equals = [cut for cut in cuts if cut.f1 == most]
    return equals[len(equals) // 2]
