"""One score from all the evidence, and how far the examples allow it to be trusted.

People judge what catches their eye, so their decisions alone say little about the tags that they left alone. Where the
examples are too few or one-sided, a phrase or rule keeps its own score, and other evidence can only suggest.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from tagging.methods.learning.arrays import Array, ranks
from tagging.methods.learning.linear import FEWEST_EXAMPLES
from tagging.methods.learning.network import Network, fit_network

FLOOR = 0.08  # below which a learned tag is not worth a librarian's look
MOST_SUGGESTIONS = 6  # for a text, besides the learned tags that apply
SUREST_HUNCH = 0.45
FEWEST_COMPLETE = 20  # examples, to learn how often a match is about its concept
FEWEST_EACH_WAY = 20  # verdicts for and against
FEWEST_CONCEPTS = 10  # with verdicts each way, before they count for other concepts
FEWEST_OWN = 5  # verdicts each way on one concept's matches, to rescore those
FEWEST_FAMILIES = 3  # for cross-validation to say anything about a concept
MOST_NUDGE = 0.7  # log-odds, for a match of a concept that was hardly judged
PRESUMED_WEIGHT = 0.2  # of an unjudged candidate that no phrase or rule found, as an example against
_AT_ONCE = 20_000  # rows


@dataclass(frozen=True)
class Rows:
    """Candidates as the ranker needs them."""

    texts: Array
    concepts: Array  # their ids
    features: Array
    formula: Array  # the score of a phrase or rule, and 0 without one
    hunch: Array  # a score for the others that needs no ranker

    @property
    def matched(self) -> Array:
        return self.formula > 0

    @property
    def odds(self) -> Array:
        odds: Array = logit(self.formula.clip(0.02, 0.98))
        return odds


@dataclass(frozen=True)
class Truths:
    """For each row."""

    true: Array
    weight: Array  # 0 where it is unknown
    complete: Array
    family: Array
    fold: Array


@dataclass(frozen=True)
class Trust:
    matches: bool = False  # of every concept
    nudges: bool = False  # every match a little, without changing their general level
    learned: bool = False  # candidates that nothing matched
    own: tuple[int, ...] = ()  # concepts whose matches were judged both ways
    untested: tuple[int, ...] = ()  # concepts whose examples are all in a chapter or two
    level: float = 0  # the mean correction of unjudged matches


@dataclass(frozen=True)
class Ranker:
    trust: Trust
    mean: Array
    scale: Array
    networks: list[Network]  # one for each fold, which has not seen it

    def scores(self, rows: Rows) -> Array:
        features = self.scaled(rows.features)
        corrections = [it(features) for it in self.networks] or [np.zeros(len(features))]
        return self.corrected(rows, np.mean(corrections, axis=0))

    def scaled(self, features: Array) -> Array:
        """With one more column, which marks in training the rows that a person chose to judge."""
        scaled = np.zeros((len(features), len(self.mean) + 1), np.float32)
        scaled[:, :-1] = ((features - self.mean) / self.scale).clip(-8, 8)
        return scaled

    def corrected(self, rows: Rows, correction: Array) -> Array:
        trust = self.trust
        ranked = expit(rows.odds + correction)
        nudged = expit(rows.odds + (correction - trust.level).clip(-MOST_NUDGE, MOST_NUDGE))
        tested = ~np.isin(rows.concepts, trust.untested)
        rescored = (trust.matches & tested) | np.isin(rows.concepts, trust.own)
        of_match = np.where(rescored, ranked, nudged if trust.nudges else rows.formula)
        return np.where(rows.matched, of_match, np.where(trust.learned & tested, ranked, rows.hunch))


def kept(rows: Rows, scores: Array) -> Array:
    """Every match, every learned tag that applies, and a few suggestions."""
    suggested = ~rows.matched & (scores >= FLOOR) & (scores < 0.5)
    mask: Array = (
        rows.matched | (scores >= 0.5) | suggested & (ranks(rows.texts, scores * suggested) < MOST_SUGGESTIONS)
    )
    return mask


def untested_concepts(concepts: Array, families: Array) -> tuple[int, ...]:
    """Given those of each positive verdict."""
    ids, examples = np.unique(concepts, return_counts=True)
    spread = np.unique(np.unique([concepts, families], axis=1)[0], return_counts=True)[1]
    return tuple(ids[(examples >= FEWEST_EXAMPLES) & (spread < FEWEST_FAMILIES)].tolist())


def fit_ranker(rows: Rows, truths: Truths, untested: tuple[int, ...]) -> tuple[Ranker, Array]:
    """Also returns each row's score by the network that has not seen it."""
    trust, correction = _trust(rows, truths, untested), np.zeros(len(rows.texts))
    if not (trust.matches or trust.nudges or trust.learned or trust.own):
        width = rows.features.shape[1]
        ranker = Ranker(trust, np.zeros(width, np.float32), np.ones(width, np.float32), [])
        return ranker, ranker.corrected(rows, correction)
    sample = rows.features[:: len(rows.texts) // 100_000 + 1].astype(np.float32)
    ranker = Ranker(trust, sample.mean(axis=0), sample.std(axis=0) + 0.05, [])
    weights = np.where((truths.weight > 0) | rows.matched | trust.matches, truths.weight, PRESUMED_WEIGHT)
    weights[np.isin(rows.concepts, untested) & ~np.isin(rows.concepts, trust.own)] = 0
    chosen = trust.matches & ~truths.complete

    def given(some: Array) -> Array:
        features = ranker.scaled(rows.features[some])
        features[:, -1] = chosen[some]
        return features

    for fold in np.unique(truths.fold):
        held_out = truths.fold == fold
        if (weights * ~held_out).any():
            ranker.networks.append(network := fit_network(given, rows.odds, truths.true, weights * ~held_out, fold))
            for some in _in_parts(np.flatnonzero(held_out)):
                correction[some] = network(ranker.scaled(rows.features[some]))
    if (unjudged := rows.matched & (truths.weight == 0)).any():
        ranker = replace(ranker, trust=replace(trust, level=float(correction[unjudged].mean())))
    return ranker, ranker.corrected(rows, correction)


def _in_parts(rows: Array) -> Iterator[Array]:
    return (rows[start : start + _AT_ONCE] for start in range(0, len(rows), _AT_ONCE))


def _trust(rows: Rows, truths: Truths, untested: tuple[int, ...]) -> Trust:
    tested = ~np.isin(rows.concepts, untested)
    ways = [(truths.weight > 0) & (truths.true == way) for way in (True, False)]

    def enough(among: Array, concepts: int) -> bool:
        return all(
            truths.weight[it].sum() >= FEWEST_EACH_WAY
            and len(np.unique(rows.concepts[it])) >= concepts
            and len(np.unique(truths.family[it])) >= FEWEST_FAMILIES
            for it in (way & among & tested for way in ways)
        )

    def often_judged(way: Array) -> set[int]:
        ids, at = np.unique(rows.concepts[way & rows.matched], return_inverse=True)
        return set(ids[np.bincount(at, truths.weight[way & rows.matched]) >= FEWEST_OWN].tolist())

    complete = len(np.unique(rows.texts[truths.complete])) >= FEWEST_COMPLETE
    matches = complete and enough(truths.complete & rows.matched, FEWEST_CONCEPTS)
    return Trust(
        matches=matches,
        nudges=not matches and enough(rows.matched, FEWEST_CONCEPTS),
        learned=matches or enough(~rows.matched, 1),
        own=tuple(sorted(often_judged(ways[0]) & often_judged(ways[1]) - set(untested))),
        untested=untested,
    )


def hunch(features: dict[str, Array]) -> Array:
    """The concept's own model, or else a key phrase of several words that is in the title or recurs."""
    is_key = (features["label words"] > 1) & (features["links alone"] > 0)
    phrase = is_key * (0.15 * features["link in title"] + 0.15 * (features["links alone"] > 1))
    found: Array = SUREST_HUNCH * np.tanh(np.maximum(features["own model"], phrase) / SUREST_HUNCH)
    return found
