"""Tagging with a trained model, under the ontology as it is now."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ontology.graph import Graph
from tagging.methods.evidence import ABOUT, Finding
from tagging.methods.learning.arrays import present, table
from tagging.methods.learning.examples import Text
from tagging.methods.learning.experience import Cases, Experience
from tagging.methods.learning.features import Candidates, candidates
from tagging.methods.learning.keyphrases import Linker
from tagging.methods.learning.model import Model
from tagging.methods.learning.ranker import Rows, hunch, kept
from tagging.methods.learning.reasons import Explainer
from tagging.methods.learning.texts import read
from tagging.methods.learning.vocabulary import Vocabulary
from tagging.methods.tagger import Tagger

BATCH_TEXTS = 200
BATCH_CHARACTERS = 500_000

T = TypeVar("T")


def batches(things: Iterable[T], characters: Callable[[T], int]) -> Iterator[list[T]]:
    batch, size = [], 0
    for thing in things:
        batch.append(thing)
        size += characters(thing)
        if len(batch) == BATCH_TEXTS or size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def rows_for(found: Candidates, linker: Linker) -> Rows:
    ids = linker.vocabulary.ids[found.concepts]
    return Rows(found.texts, ids, found.matrix(), found.features["formula"], hunch(found.features))


class Predictor:
    def __init__(self, model: Model, graph: Graph, tagger: Tagger) -> None:
        self.model, self.graph, self.tagger = model, graph, tagger
        vocabulary, cases = Vocabulary(graph), model.cases
        columns = vocabulary.columns(model.concepts.tolist())
        move = table(1, np.flatnonzero(columns >= 0), columns[columns >= 0], (cases.yes.shape[1], vocabulary.width))
        yes, no, matched, linked = (present(it @ move) for it in (cases.yes, cases.no, cases.matched, cases.linked))
        self.linker = Linker(vocabulary, model.terms)
        cases = Cases(cases.vectors, yes, no, matched, linked, cases.complete)
        self.experience = Experience(cases, (move.T @ model.linear).tocsr(), self.linker)
        trust = model.ranker.trust
        untested = tuple(filter(None, map(graph.in_use, trust.untested)))
        self.ranker = replace(model.ranker, trust=replace(trust, untested=untested))
        self.explainer = Explainer(model, self.linker, self.experience)

    def suggest(self, texts: Iterable[Text]) -> Iterator[list[Finding]]:
        """For each text, every finding of a phrase or rule, rescored, and the learned ones. The best come first."""
        for batch in batches(texts, lambda it: len(it.text)):
            yield from self._suggest(batch)

    def _suggest(self, texts: list[Text]) -> list[list[Finding]]:
        readings, scans = zip(*(read(self.tagger, it) for it in texts), strict=True)
        vectors = self.model.terms.vectors(readings)
        found = candidates(readings, vectors, self.linker, self.experience)
        rows = rows_for(found, self.linker)
        scores = self.ranker.scores(rows).astype(float).round(4)
        has_words = np.array([bool(it.forms) for it in readings])[rows.texts]
        learned = np.flatnonzero(kept(rows, scores) & ~rows.matched & has_words)
        findings = [{it.concept: it for it in reading.findings} for reading in readings]
        for text, concept, score in zip(
            *(it[rows.matched].tolist() for it in (rows.texts, rows.concepts, scores)), strict=True
        ):
            _rescore(findings[text][concept], score)
        explained = self.explainer.findings(found, learned, scores[learned], vectors, readings, scans)
        for text, finding in zip(rows.texts[learned].tolist(), explained, strict=True):
            findings[text][finding.concept] = finding
        return [sorted(it.values(), key=lambda finding: -finding.score) for it in findings]


def _rescore(finding: Finding, score: float) -> None:
    if (score >= ABOUT) != (finding.score >= ABOUT):
        usually = "is about the concept" if score >= ABOUT else "only mentions the concept"
        finding.reasons = [*finding.reasons, f"In the examples that people tagged, a text like this usually {usually}."]
    finding.score = score
