"""Precision and recall from judged samples, for any result that has a subject, a group of subjects and a method."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from tagging.methods.levels import Level
from tagging.quality.statistics import Share

ENOUGH = 50  # judgements. Earlier samples are added only until there are so many, so a mended fault is soon forgotten.


class Outcome(NamedTuple):
    """What the methods said when the sample was drawn, and what the judge said."""

    item: int
    subject: int
    group: int
    method: str  # none if they missed it
    level: int
    judged: int


@dataclass(frozen=True, slots=True)
class Scope:
    groups: frozenset[int] | None = None  # or else all
    subject: int | None = None

    def covers(self, other: "Scope") -> bool:
        """Only then is a sample of this one a fair sample of the other, too."""
        if self.subject is not None:
            return self.subject == other.subject
        return self.groups is None or (other.groups is not None and other.groups <= self.groups)

    def has(self, subject: int, group: int) -> bool:
        return subject == self.subject if self.subject is not None else self.groups is None or group in self.groups


@dataclass(frozen=True, slots=True)
class Round:
    """A sample, as far as it is judged."""

    id: int
    kind: str
    scope: Scope
    when: datetime
    outcomes: Sequence[Outcome]


@dataclass(frozen=True, slots=True)
class Measure:
    name: str
    kind: str  # of the samples that tell it
    trial: Callable[[Outcome, str], bool | None]  # for one method or all. None where it has no bearing.


def _right_sense(it: Outcome, method: str) -> bool | None:
    return it.judged >= Level.MENTIONS if method in ("", it.method) else None


def _really_about(it: Outcome, method: str) -> bool | None:
    return it.judged == Level.ABOUT if method in ("", it.method) and it.level == Level.ABOUT else None


def _found(it: Outcome, method: str) -> bool:
    return method in ("", it.method) and it.level >= Level.MENTIONS


MEASURES = [
    Measure("Right sense", "precision", _right_sense),
    Measure("Really about", "precision", _really_about),
    Measure("Recall", "recall", _found),
]


@dataclass(frozen=True, slots=True)
class Estimate:
    measure: Measure
    share: Share
    rounds: list[Round]  # that it rests on, the latest first


def estimate(measure: Measure, rounds: Sequence[Round], scope: Scope, method: str = "") -> Estimate:
    """The rounds are in the order of their drawing. What was drawn twice counts once, as it was the last time."""
    trials: dict[tuple[int, int], bool] = {}
    used = []
    for judged, more in _trials(measure, reversed(rounds), scope, method):
        trials = more | trials
        used.append(judged)
        if len(trials) >= ENOUGH:
            break
    return Estimate(measure, Share.of(trials.values()), used)


def trend(measure: Measure, rounds: Sequence[Round], scope: Scope, method: str = "") -> list[tuple[Round, Share]]:
    """Each round by itself, if it has enough examples."""
    shares = ((judged, Share.of(trials.values())) for judged, trials in _trials(measure, rounds, scope, method))
    return [(judged, share) for judged, share in shares if share.is_known]


def by_subject(rounds: Sequence[Round]) -> dict[int, list[Round]]:
    """Each subject's part of the rounds, so that a table of thousands need not read them all for each."""
    parts = defaultdict(list)
    for judged in rounds:
        outcomes = defaultdict(list)
        for outcome in judged.outcomes:
            outcomes[outcome.subject].append(outcome)
        for subject, own in outcomes.items():
            parts[subject].append(replace(judged, outcomes=own))
    return dict(parts)


def _trials(
    measure: Measure, rounds: Iterable[Round], scope: Scope, method: str
) -> Iterator[tuple[Round, dict[tuple[int, int], bool]]]:
    for judged in rounds:
        if judged.kind == measure.kind and judged.scope.covers(scope):
            within = (it for it in judged.outcomes if scope.has(it.subject, it.group))
            trials = {(it.item, it.subject): hit for it in within if (hit := measure.trial(it, method)) is not None}
            if trials:
                yield judged, trials
