"""Training a model on the candidates' examples, and scoring all of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit
from sklearn.ensemble import ExtraTreesRegressor

from records.linkage.candidates import best_other
from records.linkage.comparing import Comparer
from records.linkage.examples import FOLDS, Candidates, Examples
from records.linkage.model import CONTEXT, MOST_ODDS, Alone, Model, Scale, Together, beside_rivals, prior_odds
from tagging.methods.learning.arrays import Array, joined
from tagging.methods.learning.network import Network, fit_network

TREES = 40
PAIRS_AT_ONCE = 20_000
HOPELESS = -7  # log-odds, below which no lack of rivals could save a pair
WEIGHED = 3000  # examples, for the importances
LIKENESS = "The likeness of the whole rows"

Report = Callable[[float, str], None]


@dataclass(frozen=True)
class Training:
    model: Model
    held_out: Array  # each example's score, by the judge that has not seen it
    importances: dict[str, float]  # by subject. They add up to 1.


@dataclass
class Scorer:
    candidates: Candidates
    comparer: Comparer
    report: Report
    odds: Array = field(init=False)  # of each pair by itself

    def subjects(self) -> list[str]:
        return [*self.comparer(self.candidates.pairs[:1])[0], LIKENESS]

    def train(self, examples: Examples) -> Training:
        features = np.concatenate([self._features(some) for some in _in_parts(examples.at)])
        folds = [examples.fold == fold for fold in range(FOLDS)]

        def network(scaled: Array, odds: Array, fold: int) -> Network:
            return fit_network(scaled.__getitem__, odds, examples.true, examples.weight * ~folds[fold], fold)

        scale, alone = Scale.of(features), []
        for fold in range(FOLDS):
            self.report(0.1 * fold / FOLDS, "Learning")
            alone.append(Alone(scale, network(scale(features), prior_odds(features), fold)))
        self._judge_alone(alone)
        for judge, held in zip(alone, folds, strict=True):
            self.odds[examples.at[held]] = judge(features[held])

        context = self._context()[examples.at]
        context[examples.implied] = self._context(examples.absent)[examples.at[examples.implied]]
        context[examples.implied, -2] = 0  # the match that implies them would give them away
        given = beside_rivals(features, self.odds[examples.at], context)
        scale, together, held_out = Scale.of(given), [], np.zeros(len(examples))
        for fold, held in enumerate(folds):
            self.report(0.65 + 0.15 * fold / FOLDS, "Learning")
            # On 0 and 1 it splits as the classifier does, and it also takes examples that are all of one kind.
            forest = ExtraTreesRegressor(TREES, min_samples_leaf=2, max_features=0.3, random_state=fold)
            forest.fit(given[~held], examples.true[~held], examples.weight[~held])
            together.append(Together(scale, network(scale(given), given[:, -1], fold), forest))
            held_out[held] = together[fold](given[held])
        model = Model(self.subjects(), alone, together)
        return Training(model, held_out, _importances(model, features[folds[0]], context[folds[0]]))

    def scores(self, model: Model) -> Array:
        """After `train`."""
        scores: Array = expit(self.odds)
        context, hopeful = self._context(), np.flatnonzero(self.odds > HOPELESS)
        for some in _in_parts(hopeful):
            self.report(0.8 + 0.2 * some[0] / len(scores), "Weighing each pair against its rivals")
            given = beside_rivals(self._features(some), self.odds[some], context[some])
            scores[some] = np.mean([judge(given) for judge in model.together], axis=0)
        return scores

    def _features(self, some: Array) -> Array:
        return np.column_stack([self.comparer(self.candidates.pairs[some])[1], self.candidates.likeness[some]])

    def _judge_alone(self, judges: Sequence[Alone]) -> None:
        parts, count = [], len(self.candidates.pairs)
        for some in _in_parts(np.arange(count)):
            self.report(0.1 + 0.55 * some[0] / count, f"Comparing {count:,} pairs")
            features = self._features(some)
            parts.append(np.mean([judge(features) for judge in judges], axis=0))
        self.odds = joined(parts, np.float32)

    def _context(self, absent: Array | None = None) -> Array:
        it = self.candidates
        taken = [best_other(rows, it.yes.astype(np.float32), 0) for rows in (it.pairs.left, it.pairs.right)]
        return np.column_stack([it.rivals(it.likeness, 0, absent), it.rivals(self.odds, -MOST_ODDS, absent), *taken])


def _in_parts(positions: Array) -> Iterator[Array]:
    return (positions[start : start + PAIRS_AT_ONCE] for start in range(0, len(positions), PAIRS_AT_ONCE))


def _importances(model: Model, features: Array, context: Array) -> dict[str, float]:
    """How far the scores of held-out examples move when all the evidence on one subject is shuffled."""
    subjects, width = np.array([*model.subjects, *CONTEXT]), features.shape[1]
    whole = np.column_stack([features, context])[:: len(features) // WEIGHED + 1]
    shuffled = np.random.default_rng(0).permutation(whole)

    def scores(given: Array) -> Array:
        return model.together[0](beside_rivals(given[:, :width], model.alone[0](given[:, :width]), given[:, width:]))

    usual = scores(whole)
    moves = {str(it): np.abs(scores(np.where(subjects == it, shuffled, whole)) - usual).mean() for it in set(subjects)}
    total = sum(moves.values()) or 1
    return {it: round(float(moves[it] / total), 4) for it in sorted(moves, key=lambda it: (-moves[it], it))}
