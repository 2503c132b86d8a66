"""Comparing models fairly: every score comes from a model that has seen neither the example nor its family."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import IO

import numpy as np

from ontology.graph import Graph
from tagging.methods.evidence import ABOUT, Finding
from tagging.methods.learning.examples import Example, Text
from tagging.methods.learning.model import packed, unpacked

Scores = dict[tuple[int, int], float]  # by example and concept

MARGIN = 0.005  # less than this between two models is chance


@dataclass(frozen=True)
class Trial:
    """The scores from a model's cross-validation, and the truth as it was then."""

    names: list[str]  # of the examples
    families: list[str]  # that had any verdicts
    scores: Scores
    truths: dict[tuple[int, int], bool]

    @classmethod
    def of(cls, examples: Sequence[Example], scores: Scores) -> "Trial":
        families = sorted({it.family for it in examples if it.verdicts or it.complete})
        return cls([it.name for it in examples], families, scores, _truths(examples, scores))

    def by_concept(self, graph: Graph) -> dict[int, list[tuple[float, bool]]]:
        merged: dict[tuple[int, int], tuple[float, bool]] = {}
        for (example, concept), true in self.truths.items():
            if successor := graph.in_use(concept):
                score, was_true = merged.get((example, successor), (0, False))
                merged[example, successor] = max(score, self.scores.get((example, concept), 0.0)), true or was_true
        found = defaultdict(list)
        for (_, concept), pair in merged.items():
            found[concept].append(pair)
        return dict(found)

    def to_bytes(self) -> bytes:
        arrays = {"scored": list(self.scores), "scores": list(self.scores.values())}
        arrays |= {"judged": list(self.truths), "truths": list(self.truths.values())}
        return packed({"names": self.names, "families": self.families}, arrays)

    @classmethod
    def from_file(cls, file: IO[bytes]) -> "Trial":
        words, arrays = unpacked(file)
        scores, truths = (
            dict(zip(map(tuple, arrays[pairs].tolist()), arrays[values].tolist(), strict=True))
            for pairs, values in (("scored", "scores"), ("judged", "truths"))
        )
        return cls(words["names"], words["families"], scores, truths)


@dataclass(frozen=True)
class Figures:
    """Precision and recall are of the "about" tags."""

    precision: float
    recall: float
    f1: float
    average_precision: float

    @property
    def quality(self) -> float:
        """The order of the scores counts as much as which side of a half they are on."""
        return (self.f1 + self.average_precision) / 2

    def is_worse_than(self, other: "Figures") -> bool:
        return self.quality < other.quality - MARGIN


def rescored(
    examples: Sequence[Example], trial: Trial, graph: Graph, suggest: Callable[[list[Text]], Iterable[list[Finding]]]
) -> tuple[Scores, set[int]]:
    """An earlier model's scores for today's examples, and the examples on which it can be judged.

    Those that it was trained on keep the scores from its cross-validation. It is asked about those of new families.
    """
    now, seen = {it.name: at for at, it in enumerate(examples)}, set(trial.families)
    scores: Scores = {}
    for (then, concept), score in trial.scores.items():
        if (at := now.get(trial.names[then])) is not None and (successor := graph.in_use(concept)):
            scores[at, successor] = max(score, scores.get((at, successor), 0))
    known = {now[it] for it in trial.names if it in now}
    new = [at for at, it in enumerate(examples) if at not in known and it.family not in seen]
    new = [at for at in new if examples[at].verdicts or examples[at].complete]
    for at, findings in zip(new, suggest([examples[it].text for it in new]), strict=True):
        scores |= {(at, it.concept): it.score for it in findings}
    return scores, known.union(new)


def figures(examples: Sequence[Example], scores: Scores, among: Collection[int] | None = None) -> Figures:
    """Only verdicts that people gave count, and a chapter's weighs less than one for each of its sections would."""
    rows = [
        (scores.get((at, concept), 0), true, examples[at].weights.get(concept, 1))
        for (at, concept), true in _truths(examples, scores).items()
        if among is None or at in among
    ]
    score, true, weight = np.array(rows, float).reshape(-1, 3).T
    wanted, applied, right = (float(weight @ it) for it in (true, score >= ABOUT, true * (score >= ABOUT)))
    values, step = np.unique(-score, return_inverse=True)
    gained, taken = np.bincount(step, weight * true), np.bincount(step, weight)
    area = float((gained * gained.cumsum() / taken.cumsum())[values < 0].sum())
    return Figures(
        *(
            part / whole if whole else 0
            for part, whole in ((right, applied), (right, wanted), (2 * right, applied + wanted), (area, wanted))
        )
    )


def _truths(examples: Sequence[Example], scores: Scores) -> dict[tuple[int, int], bool]:
    truths = {pair: False for pair in scores if examples[pair[0]].complete}
    return truths | {(at, concept): true for at, it in enumerate(examples) for concept, true in it.verdicts.items()}
