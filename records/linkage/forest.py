"""A forest of extremely randomised trees, as plain arrays, so that it is stored without a pickle."""

from dataclasses import dataclass

import numpy as np

from tagging.methods.learning.arrays import Array

TREES = 40
FEATURES_TRIED = 0.3  # at each split


@dataclass(frozen=True)
class Forest:
    """The nodes of all trees, in one row."""

    roots: Array
    feature: Array  # negative in a leaf
    limit: Array
    children: Array  # by node: the one for values up to the limit, and the one for those above
    share: Array  # of matches

    def __call__(self, features: Array) -> Array:
        total = np.zeros(len(features))
        for root in self.roots:
            nodes, rows = np.full(len(features), root), np.arange(len(features))
            while len(rows := rows[self.feature[nodes[rows]] >= 0]):
                at = nodes[rows]
                nodes[rows] = self.children[at, (features[rows, self.feature[at]] > self.limit[at]).view(np.int8)]
            total += self.share[nodes]
        return total / len(self.roots)


def fit_forest(features: Array, true: Array, weights: Array, seed: int) -> Forest:
    from sklearn.ensemble import ExtraTreesRegressor  # it takes a second to load

    # On 0 and 1 it splits as the classifier does, and it also takes examples that are all of one kind.
    fitted = ExtraTreesRegressor(TREES, min_samples_leaf=2, max_features=FEATURES_TRIED, random_state=seed)
    trees = [it.tree_ for it in fitted.fit(features, true, weights).estimators_]
    roots = np.cumsum([0, *(it.node_count for it in trees[:-1])])
    children = [np.c_[it.children_left, it.children_right] + root for it, root in zip(trees, roots, strict=True)]
    return Forest(
        roots,
        np.concatenate([it.feature for it in trees]).astype(np.int32),
        np.concatenate([it.threshold for it in trees]),
        np.concatenate(children).astype(np.int32),
        np.concatenate([it.value[:, 0, 0] for it in trees]).astype(np.float32),
    )
