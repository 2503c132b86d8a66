"""Which to use: a new model, the old one or none."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from ontology.graph import Graph
from tagging.methods.evidence import Finding
from tagging.methods.learning.examples import Example, Text
from tagging.methods.learning.judging import Figures, Scores, Trial, figures, rescored
from tagging.methods.learning.model import Model

NO_MODEL = "phrases and rules alone"


class Choice(Enum):
    NEW = auto()
    OLD = auto()
    NONE = auto()


class Rival(NamedTuple):
    name: str
    trial: Trial
    suggest: Callable[[list[Text]], Iterable[list[Finding]]]


def choose(
    examples: Sequence[Example], scores: Scores, plain: Scores, rival: Rival | None, graph: Graph
) -> tuple[Choice, str, dict[str, Any]]:
    """With the reason and the figures. Between equals the new one wins, as it has learned from more."""
    new, none = figures(examples, scores), figures(examples, plain)
    report = {"new": asdict(new), "none": asdict(none)}
    loses, comparisons = new.is_worse_than(none), [_compared(new, none, NO_MODEL)]
    fallback = Choice.NONE
    if rival:
        earlier, fair = rescored(examples, rival.trial, graph, rival.suggest)
        old, new, none = (figures(examples, it, fair) for it in (earlier, scores, plain))
        loses |= new.is_worse_than(old)
        comparisons.append(_compared(new, old, rival.name.lower()))
        fallback = Choice.NONE if old.is_worse_than(none) else Choice.OLD
    reason = f"It is {' and '.join(comparisons)}."
    if not loses:
        return Choice.NEW, f"The new model was adopted. {reason}", report
    stays = f"{rival.name} stays in use." if rival and fallback == Choice.OLD else "Phrases and rules work alone."
    return fallback, f"The new model was not adopted. {reason} {stays}", report


def _compared(new: Figures, other: Figures, name: str) -> str:
    how = "worse than" if new.is_worse_than(other) else "better than" if other.is_worse_than(new) else "as good as"
    return f"{how} {name} (quality {new.quality:.3f} against {other.quality:.3f})"


def report_on(examples: Sequence[Example], model: Model) -> dict[str, Any]:
    """What it had to go by, and what it does with that."""
    trust = model.ranker.trust
    return {
        "examples": sum(bool(it.verdicts or it.complete) for it in examples),
        "complete": sum(it.complete for it in examples),
        "for": int(model.cases.yes.nnz),
        "against": int(model.cases.no.nnz),
        "own_models": int(np.count_nonzero(np.diff(model.linear.indptr))),
        "rescores_all": trust.matches,
        "nudges": trust.nudges,
        "rescores_concepts": len(trust.own),
        "applies_tags": trust.learned,
    }
