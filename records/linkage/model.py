"""The model that scores pairs. It is trained at each run, which takes seconds, and is never stored.

A network judges each pair by itself. A forest and a second network then judge it again beside its rivals, the other
candidates of its two rows. There is one such judge for each fold of the examples, which has not seen that fold.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.ensemble import ExtraTreesRegressor

from tagging.methods.learning.arrays import Array
from tagging.methods.learning.network import Network

MOST_ODDS = 10  # as a logarithm, either way
# The subject of each column of a pair's `context`.
RIVALS, TAKEN = "The lead over other candidates", "Whether a row already has a match"
CONTEXT = [RIVALS] * 4 + [TAKEN] * 2


@dataclass(frozen=True)
class Scale:
    mean: Array
    spread: Array

    @classmethod
    def of(cls, features: Array) -> "Scale":
        return cls(features.mean(axis=0), features.std(axis=0) + 0.05)

    def __call__(self, features: Array) -> Array:
        scaled: Array = ((features - self.mean) / self.spread).clip(-8, 8).astype(np.float32)
        return scaled


def prior_odds(features: Array) -> Array:
    """By the likeness of the whole rows, which is the last feature. The networks correct it."""
    odds: Array = 10 * (features[:, -1] - 0.6)
    return odds


@dataclass(frozen=True)
class Alone:
    scale: Scale
    network: Network

    def __call__(self, features: Array) -> Array:
        """Log-odds."""
        odds: Array = (prior_odds(features) + self.network(self.scale(features))).clip(-MOST_ODDS, MOST_ODDS)
        return odds


def beside_rivals(features: Array, odds: Array, context: Array) -> Array:
    """`context` has the rivals' likeness, their odds, and whether people have confirmed one, each for both rows."""
    leads = features[:, -1:] - context[:, :2], odds[:, None] - context[:, 2:4]
    return np.column_stack([features, *leads, context[:, 2:], odds]).astype(np.float32)


@dataclass(frozen=True)
class Together:
    scale: Scale
    network: Network
    forest: ExtraTreesRegressor

    def __call__(self, features: Array) -> Array:
        """The probability, of features that are `beside_rivals`."""
        found: Array = (expit(features[:, -1] + self.network(self.scale(features))) + self.forest.predict(features)) / 2
        return found


@dataclass(frozen=True)
class Model:
    subjects: list[str]
    alone: list[Alone]
    together: list[Together]
