"""A linear model of content types, whose scores are turned into probabilities. Its file holds arrays and JSON."""

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import IO

import numpy as np
from scipy import sparse
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from records.classifying.features import VIEWS, shortened
from tagging.methods.learning.arrays import Array, Table, table, unit_rows, with_values
from tagging.methods.learning.model import packed, unpacked

MOST_FEATURES = 60_000  # of a view, the commonest
FOLDS = 3
LOOSENESS = 1.0
RULE_WEIGHT = 0.5
USUAL_SHARPNESS = 3.0  # where there are too few examples to measure it

Hints = Mapping[int, float]  # how far each type's rule is met, where 1 is its threshold


@dataclass(frozen=True)
class Vectoriser:
    names: list[list[str]]  # by view
    rarity: Array
    ruled: list[int]  # the types whose rules are evidence

    @cached_property
    def _columns(self) -> list[dict[str, int]]:
        return [{name: at for at, name in enumerate(names)} for names in self.names]

    @classmethod
    def of(cls, texts: Sequence[str], hints: Sequence[Hints]) -> "Vectoriser":
        names, counts = [], []
        for view, _ in VIEWS:
            seen = Counter[str]()
            for text in texts:
                seen.update(dict.fromkeys(view(shortened(text)), 1).keys())
            common = [it for it in seen.most_common(MOST_FEATURES) if it[1] > 1]
            names.append([name for name, _ in common])
            counts += [count for _, count in common]
        rarity = np.log((1 + len(texts)) / (1 + np.array(counts, np.float32))) + 1
        return cls(names, rarity, sorted({concept for it in hints for concept in it}))

    def __call__(self, texts: Sequence[str], hints: Sequence[Hints]) -> Table:
        parts, start = [], 0
        for (view, weight), known in zip(VIEWS, self._columns, strict=True):
            columns, sizes = array("i"), []
            for text in texts:
                found = [it for it in map(known.get, view(shortened(text))) if it is not None]
                columns.extend(found)
                sizes.append(len(found))
            counts = table(1, np.repeat(np.arange(len(texts)), sizes), columns, (len(texts), len(known)))
            parts.append(
                weight * unit_rows(with_values(counts, (1 + np.log(counts.data)) * self.rarity[start + counts.indices]))
            )
            start += len(known)
        met = np.array([[np.clip(it.get(concept, 0), -1, 1.5) for concept in self.ruled] + [0] for it in hints])
        return sparse.hstack([*parts, sparse.csr_array(RULE_WEIGHT * met)], format="csr", dtype=np.float32)


@dataclass(frozen=True)
class TypeModel:
    types: list[int]
    vectoriser: Vectoriser
    weights: Array  # by feature and type
    bias: Array

    def chances(self, texts: Sequence[str], hints: Sequence[Hints]) -> Array:
        """By text and type."""
        return np.asarray(softmax(self.vectoriser(texts, hints) @ self.weights + self.bias, axis=1))

    def weighty_words(self, concept: int, most: int) -> list[str]:
        names = self.vectoriser.names[0]
        order = np.argsort(-self.weights[: len(names), self.types.index(concept)])
        return [names[at] for at in order[: 10 * most] if names[at].replace(" ", "").rstrip(":").isalpha()][:most]

    def to_bytes(self) -> bytes:
        words = {"types": self.types, "names": self.vectoriser.names, "ruled": self.vectoriser.ruled}
        return packed(words, {"rarity": self.vectoriser.rarity, "weights": self.weights, "bias": self.bias})

    @classmethod
    def from_file(cls, file: IO[bytes]) -> "TypeModel":
        words, arrays = unpacked(file)
        vectoriser = Vectoriser(words["names"], arrays["rarity"], words["ruled"])
        return cls(words["types"], vectoriser, arrays["weights"], arrays["bias"])


def fit(texts: Sequence[str], hints: Sequence[Hints], truths: Sequence[int]) -> TypeModel:
    """It takes two types or more. Cross-validation tells how sure a given lead makes it."""
    vectoriser = Vectoriser.of(texts, hints)
    vectors, (types, classes) = vectoriser(texts, hints), np.unique(truths, return_inverse=True)
    sharpness = USUAL_SHARPNESS
    if np.bincount(classes).min() >= FOLDS:
        fold, held_out = np.argsort(np.argsort(classes, kind="stable")) % FOLDS, np.zeros((len(classes), len(types)))
        for number in range(FOLDS):
            weights, bias = _separated(vectors[fold != number], classes[fold != number])
            held_out[fold == number] = vectors[fold == number] @ weights + bias
        # As if one answer more had been wrong, or a few clear examples would make it sure of everything.
        targets = np.eye(len(types))[classes] * len(classes) / (len(classes) + 1) + 1 / (len(classes) + 1) / len(types)
        loss = minimize_scalar(lambda it: -(targets * log_softmax(it * held_out, axis=1)).sum(), bounds=(0.5, 10))
        sharpness = loss.x
    weights, bias = _separated(vectors, classes)
    return TypeModel(types.tolist(), vectoriser, (sharpness * weights).astype(np.float32), sharpness * bias)


def _separated(vectors: Table, classes: Array) -> tuple[Array, Array]:
    from sklearn.svm import LinearSVC

    fitted = LinearSVC(C=LOOSENESS, random_state=0).fit(vectors, classes)
    sides = np.array([-1, 1]) if len(fitted.classes_) == 2 else 1
    return fitted.coef_.T * sides, fitted.intercept_ * sides


def naive_bayes(texts: Sequence[str], truths: Sequence[int], others: Sequence[str]) -> list[int]:
    """The baseline: its types for the others, from counts of words."""
    from sklearn.feature_extraction.text import HashingVectorizer
    from sklearn.naive_bayes import MultinomialNB

    counts = HashingVectorizer(alternate_sign=False, norm=None, stop_words="english")
    known = counts.transform(texts)
    seen = np.unique(np.append(known.indices, 0))
    return list(MultinomialNB().fit(known[:, seen], truths).predict(counts.transform(others)[:, seen]).tolist())
