"""The model that scores pairs, and its file.

A network judges each pair by itself. A forest and a second network then judge it again beside its rivals, the other
candidates of its two rows. There is one such judge for each fold of the examples, which has not seen that fold.
"""

from dataclasses import dataclass, fields
from typing import IO

import numpy as np
from scipy.special import expit

from records.linkage.comparing import VERSION
from records.linkage.forest import Forest
from records.linkage.pairing import ColumnPair
from tagging.methods.learning.arrays import Array
from tagging.methods.learning.model import packed, unpacked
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
    forest: Forest

    def __call__(self, features: Array) -> Array:
        """The probability, of features that are `beside_rivals`."""
        found: Array = (expit(features[:, -1] + self.network(self.scale(features))) + self.forest(features)) / 2
        return found


@dataclass(frozen=True)
class Model:
    column_pairs: list[ColumnPair]
    subjects: list[str]
    alone: list[Alone]
    together: list[Together]

    def to_bytes(self) -> bytes:
        words = {"version": VERSION, "columns": self.column_pairs, "subjects": self.subjects, "folds": len(self.alone)}
        arrays = {
            f"{stage} {fold} {part} {name}": array
            for stage in ("alone", "together")
            for fold, judge in enumerate(getattr(self, stage))
            for part, held in vars(judge).items()
            for name, array in vars(held).items()
        }
        return packed(words, arrays)

    @classmethod
    def from_file(cls, file: IO[bytes]) -> "Model | None":
        """None if it was trained on the evidence of another version."""
        words, arrays = unpacked(file)
        if words["version"] != VERSION:
            return None

        def part(prefix: str, kind: type) -> object:
            return kind(*(arrays[f"{prefix} {it.name}"] for it in fields(kind)))

        def judges(stage: str, kind: type) -> list:  # type: ignore[type-arg]
            return [
                kind(*(part(f"{stage} {fold} {it.name}", it.type) for it in fields(kind)))  # type: ignore[arg-type]
                for fold in range(words["folds"])
            ]

        columns = [(one, other) for one, other in words["columns"]]
        return cls(columns, words["subjects"], judges("alone", Alone), judges("together", Together))
