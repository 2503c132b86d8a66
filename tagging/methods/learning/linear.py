"""A linear model for each class that has enough examples. It knows nothing of concepts, so any classes will do."""

import numpy as np
from scipy import sparse

from tagging.methods.learning.arrays import Array, Table, table

FEWEST_EXAMPLES = 3
MOST_MODELS = 3000  # for the commonest classes
MOST_WEIGHTS = 600  # of one model
PRESUMED_WEIGHT = 0.5  # of a text that nobody has judged, as an example against
RIDGE = 1.0
STEPS = 8
_TOGETHER = 64


def fit_linear(vectors: Table, yes: Table, no: Table, complete: Array, doubtful: Table) -> Table:
    """Weights by class and term. A vector's product with them is near 1 for a member of the class, and else near 0.

    `yes`, `no` and `doubtful` are by text and class. A text that is not `complete` is presumed not to be in the classes
    for which it was not judged, unless that is doubtful.
    """
    counts = yes.sum(axis=0)
    commonest = np.argsort(-counts, kind="stable")[:MOST_MODELS]
    classes = commonest[counts[commonest] >= FEWEST_EXAMPLES]
    found = table([], [], [], (yes.shape[1], vectors.shape[1]))
    for start in range(0, len(classes), _TOGETHER):
        some = classes[start : start + _TOGETHER]
        members, others, unsure = (it[:, some].toarray() > 0 for it in (yes, no, doubtful))
        trust = np.where(members | others | complete[:, None], 1, np.where(unsure, 0, PRESUMED_WEIGHT))
        weights = _ridge(vectors, members.astype(np.float32), np.sqrt(trust, dtype=np.float32)).T.copy()
        most = min(MOST_WEIGHTS, weights.shape[1])
        terms = np.argpartition(-np.abs(weights), most - 1, axis=1)[:, :most]
        values = np.take_along_axis(weights, terms, axis=1)
        found = found + table(values.ravel(), np.repeat(some, most), terms.ravel(), found.shape)
    return sparse.csr_array(found)


def _ridge(vectors: Table, targets: Array, scales: Array) -> Array:
    """Weighted ridge regression for many targets at once, by conjugate gradients on its dual."""
    by_term = vectors.T.tocsr()
    left = targets * scales
    dual, direction, size = np.zeros_like(left), left.copy(), (left * left).sum(axis=0)
    for _ in range(STEPS):
        image = scales * (vectors @ (by_term @ (scales * direction))) + RIDGE * direction
        step = size / np.maximum((direction * image).sum(axis=0), 1e-12)
        dual += step * direction
        left -= step * image
        before, size = size, (left * left).sum(axis=0)
        direction = left + size / np.maximum(before, 1e-12) * direction
    weights: Array = by_term @ (scales * dual)
    return weights
