"""From two registers and the pairs that are known to a score for each likely pair."""

from dataclasses import dataclass

import numpy as np

from core.errors import Refusal
from records.linkage.candidates import Likeness, Pairs
from records.linkage.comparing import Comparer
from records.linkage.examples import FOLDS, Candidates, examples_among
from records.linkage.pairing import ColumnPair, columns_in, pair_columns
from records.linkage.profiles import Columns, Profiles
from records.linkage.scoring import Report, Scorer
from tagging.methods.learning.arrays import Array
from tagging.quality.statistics import Scored, Share

FEWEST_EACH_WAY = 2 * FOLDS  # examples, to train on
SELDOM = 0.05  # of the rows with a known match have several, for one to be the rule


@dataclass(frozen=True)
class Known:
    """What people have decided."""

    pairs: Pairs
    match: Array


@dataclass(frozen=True)
class Learned:
    trial: list[Scored]  # of the examples that rest on people's word, each by a judge that has not seen it
    importances: dict[str, float]


@dataclass(frozen=True)
class Outcome:
    pairs: Pairs  # that passed the pre-filter, or are known
    scores: Array
    column_pairs: list[ColumnPair]
    several: bool  # a left row may have more than one match
    kept: Share  # of the known matches, by the pre-filter
    learned: Learned | None  # none if there was too little to learn from


def link(
    left: Columns,
    right: Columns,
    known: Known,
    several: bool | None = None,
    report: Report = lambda share, step: None,
) -> Outcome:
    """Unless `several` is given, the known pairs tell."""
    report(0, "Pulling out codes, postcodes and streets")
    profiles, matches = Profiles(left, right), known.pairs[known.match]
    report(0.1, "Finding the columns that agree")
    if not (column_pairs := pair_columns(profiles, matches)):
        raise Refusal("No column of one register resembles a column of the other, so there is nothing to link them by.")
    likeness = Likeness(profiles, columns_in(column_pairs))
    found = likeness.candidates(np.arange(profiles.sizes[0]), lambda it: report(0.15 + 0.3 * it, "Finding candidates"))
    pairs = Pairs.of_codes(np.union1d(found.codes, known.pairs.codes))
    yes, no = (np.isin(pairs.codes, known.pairs[some].codes) for some in (known.match, ~known.match))
    candidates, passed = Candidates(pairs, likeness(pairs), yes, no), np.isin(pairs.codes, found.codes)
    scorer = Scorer(candidates, Comparer(profiles, column_pairs), lambda it, step: report(0.45 + 0.55 * it, step))

    examples, learned, scores = examples_among(candidates), None, candidates.first_guess()
    if min(examples.true.sum(), (~examples.true).sum()) >= FEWEST_EACH_WAY:
        training = scorer.train(examples)
        tried = zip((training.held_out * passed[examples.at]).tolist(), examples.true.tolist(), strict=True)
        trial = [it for it, vouched in zip(tried, examples.vouched, strict=True) if vouched]
        learned, scores = Learned(trial, training.importances), scorer.scores(training.model)

    if several is None:
        counts = np.unique(matches.left, return_counts=True)[1]
        several = bool((counts > 1).sum() > SELDOM * len(counts))
    if not several:  # equally good candidates share the one match
        totals = np.bincount(pairs.left, np.where(yes | no, yes, scores))
        scores = np.where(yes | no, scores, scores / np.maximum(totals, 1)[pairs.left])
    return Outcome(pairs, scores, column_pairs, several, Share(int(passed[yes].sum()), len(matches)), learned)
