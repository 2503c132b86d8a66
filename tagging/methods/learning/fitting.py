"""Training. The ranker learns from evidence that was gathered without the example or its family."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from ontology.graph import Graph
from tagging.methods.learning.arrays import Array, Table, cells, present, rows_of, table
from tagging.methods.learning.examples import Example
from tagging.methods.learning.experience import Cases, Experience
from tagging.methods.learning.features import Matches, candidates
from tagging.methods.learning.judging import Scores, Trial
from tagging.methods.learning.keyphrases import Linker
from tagging.methods.learning.model import Model
from tagging.methods.learning.predicting import batches, rows_for
from tagging.methods.learning.ranker import Rows, Truths, fit_ranker, kept, untested_concepts
from tagging.methods.learning.texts import Reading, read
from tagging.methods.learning.vectors import Terms, code_of
from tagging.methods.learning.vocabulary import Vocabulary
from tagging.methods.tagger import Tagger

FOLDS = 5

Progress = Callable[[float, str], None]


def fit(
    examples: Sequence[Example], graph: Graph, tagger: Tagger, progress: Progress = lambda *_: None
) -> tuple[Model, Trial, Scores]:
    """The model, its scores from cross-validation, and those of phrases and rules alone."""
    vocabulary, readings = Vocabulary(graph), []
    for at, example in enumerate(examples):
        progress(0.2 * at / len(examples), "Reading the examples")
        reading = read(tagger, example.text)[0]
        readings.append(replace(reading, findings=[replace(it, passages=it.passages[:1]) for it in reading.findings]))
    terms = Terms.of(readings)
    linker, verdicts = Linker(vocabulary, terms), _verdicts(examples, vocabulary)
    cases = _cases(examples, readings, terms, linker, verdicts)
    family = np.unique([code_of(it.family) for it in examples], return_inverse=True)[1]
    fold = _folds(family, cases)

    parts = []
    for number in np.unique(fold):
        progress(0.25 + 0.1 * number, "Gathering evidence by cross-validation")
        others = cases.among(np.flatnonzero(fold != number))
        experience = Experience(others, others.linear_models(), linker)
        for batch in batches(np.flatnonzero(fold == number).tolist(), lambda it: len(examples[it].text.text)):
            rows = rows_for(
                candidates([readings[it] for it in batch], cases.vectors[batch], linker, experience), linker
            )
            parts.append(replace(rows, texts=np.array(batch)[rows.texts], features=rows.features.astype(np.float16)))
    rows = _in_order(parts)

    progress(0.75, "Training the ranker")
    signed, complete = (
        cells(verdicts, rows.texts, np.searchsorted(vocabulary.ids, rows.concepts)),
        cases.complete[rows.texts],
    )
    weight = np.where(signed != 0, np.abs(signed), complete)
    untested = untested_concepts(vocabulary.ids[cases.yes.indices], family[rows_of(cases.yes)])
    ranker, scores = fit_ranker(
        rows, Truths(signed > 0, weight, complete, family[rows.texts], fold[rows.texts]), untested
    )

    progress(0.85, "Training each concept's model")
    model = Model(vocabulary.ids, terms, cases, [it.text.title for it in examples], cases.linear_models(), ranker)
    trial = Trial.of(examples, _scores(rows, scores, kept(rows, scores)))
    return model, trial, _scores(rows, rows.formula, rows.matched)


def _verdicts(examples: Sequence[Example], vocabulary: Vocabulary) -> Table:
    """Their weights, negative for those against."""
    found = [
        (example.weights.get(concept, 1) * (1 if about else -1), at, vocabulary.column[concept])
        for at, example in enumerate(examples)
        for concept, about in example.verdicts.items()
        if concept in vocabulary.column
    ]
    weights, rows, columns = np.array(found).reshape(-1, 3).T
    return table(weights, rows, columns, (len(examples), vocabulary.width))


def _cases(
    examples: Sequence[Example], readings: list[Reading], terms: Terms, linker: Linker, verdicts: Table
) -> Cases:
    vocabulary, some = linker.vocabulary, list(batches(readings, lambda it: 6 * len(it.forms)))
    return Cases(
        sparse.vstack([terms.vectors(it) for it in some], format="csr"),
        present(verdicts > 0),
        present(verdicts < 0),
        present(Matches.of(readings, vocabulary.column, vocabulary.width).score),
        present(sparse.vstack([linker.link(it).strength for it in some], format="csr")),
        np.array([it.complete for it in examples]),
    )


def _folds(family: Array, cases: Cases) -> Array:
    """The families are dealt out in turn, those with the most verdicts first."""
    verdicts = np.bincount(family, (cases.yes + cases.no).sum(axis=1))
    turn = np.argsort(np.argsort(-verdicts, kind="stable"))
    fold: Array = turn[family] % FOLDS
    return fold


def _in_order(parts: list[Rows]) -> Rows:
    columns = [np.concatenate(it) for it in zip(*(vars(part).values() for part in parts), strict=True)]
    parts.clear()
    order = np.argsort(columns[0], kind="stable")
    return Rows(*(it[order] for it in columns))


def _scores(rows: Rows, scores: Array, chosen: Array) -> Scores:
    pairs = zip(rows.texts[chosen].tolist(), rows.concepts[chosen].tolist(), strict=True)
    return dict(zip(pairs, scores[chosen].round(4).tolist(), strict=True))
