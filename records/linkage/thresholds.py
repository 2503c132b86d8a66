"""The score at which a pair is linked without a person."""

from collections.abc import Sequence

from tagging.quality.statistics import THRESHOLDS, Cut, Scored, Share, curve

PRECISION = 0.98  # by default, since a wrong link does more harm than a missing one
FINE = [0.96, 0.97, 0.98, 0.99, 0.995]  # where the thresholds for such a precision lie
LOWEST = 0.5  # below it a link is more likely wrong than right, however many sure ones make up for it
NEVER = 1.0  # no stored score reaches it


def cuts_of(trial: Sequence[Scored], *further: float) -> list[Cut]:
    return curve(trial, [*FINE, *further])


def threshold_for(precision: float, trial: Sequence[Scored]) -> float:
    """The lowest at which the held-out examples show that precision, with one more wrong link than they had.

    Where they are too few to show it, the scores are taken at their word unless the examples speak against that.
    """
    measured = {it.threshold: it.precision for it in cuts_of(trial)}
    steps = [it for it in [*THRESHOLDS, *FINE] if it >= LOWEST]
    shares = [(step, measured.get(step, Share())) for step in steps]
    shown = (step for step, share in shares if share.hits >= precision * (share.count + 1))
    trusted = (step for step, share in shares if step >= precision and share.interval[1] >= precision)
    return next(shown, None) or next(trusted, NEVER)
