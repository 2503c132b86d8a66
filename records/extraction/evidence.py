"""Candidates, and Bayes' rule for the evidence on them. Different pieces are taken to be independent."""

import dataclasses
from dataclasses import dataclass
from math import exp, log

from records.extraction.fields import Field
from records.extraction.values import Entry

SUREST = 0.999


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1 - SUREST), SUREST)
    return log(probability / (1 - probability))


def probability_of(odds: float) -> float:
    return 1 / (1 + exp(-min(max(odds, -30), 30)))


def weight_of(precision: float, prior: float) -> float:
    """What it adds to the log-odds where it is present."""
    return log_odds(precision) - log_odds(prior)


def weight_of_absence(precision: float, coverage: float, prior: float) -> float:
    among_others = coverage * exp(-weight_of(precision, prior))  # the share of non-values that it points at
    return log((1 - min(coverage, SUREST)) / (1 - min(among_others, SUREST)))


@dataclass(slots=True, eq=False)
class Candidate:
    """A stretch of the text that may be a value of a field."""

    field: Field
    start: int
    end: int
    value: str
    fit: float
    size: float = 0
    entries: tuple[Entry, ...] = ()  # that it was looked up as, or that it is near to
    is_listed: bool = False  # it is a spelling of those entries
    evidence: list[tuple[float, str]] = dataclasses.field(
        default_factory=list
    )  # each a weight, and a sentence unless it is absent
    tagged: float = 0  # the CRF's probability
    learned: float | None = None  # log-odds, which have taken the evidence into account
    ceiling: float = 1

    @property
    def written_odds(self) -> float:
        return log_odds(self.field.prior * self.fit) + sum(weight for weight, _ in self.evidence)

    @property
    def probability(self) -> float:
        return min(self.ceiling, probability_of(self.written_odds if self.learned is None else self.learned))

    @property
    def is_opposed(self) -> bool:
        return any(weight < 0 and sentence for weight, sentence in self.evidence)

    def support(self, precision: float, sentence: str) -> None:
        self.evidence.append((weight_of(precision, self.field.prior), sentence))
