"""A rule of points for phrases that picks out a cluster's sections, for an expert to start from."""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from ontology.discovery.features import Features
from ontology.discovery.findings import StartingRule
from ontology.discovery.tokens import Mask, Numbers
from ontology.terms import Clause, Rule

TERMS_TRIED = 60
MOST_CLAUSES = 20  # few enough to read
TIMES = 3  # that a phrase can score
TITLE_WEIGHT = 2
MOST_POINTS = 10  # for the most telling phrase; the others have whole numbers below it


def starting_rule(features: Features, telling: Numbers, inside: Mask) -> StartingRule | None:
    """The points come from a logistic regression, and the threshold is the one with the best F1."""
    terms = telling[:TERMS_TRIED]
    if not len(terms) or inside.all():
        return None
    # What a clause worth one point would score in each section.
    scores = np.minimum(features.counts[:, terms].toarray(), TIMES)
    scores += (TITLE_WEIGHT - 1) * np.minimum(features.in_titles[:, terms].toarray(), TIMES)
    kept = np.arange(len(terms))
    for most in (2 * MOST_CLAUSES, MOST_CLAUSES, MOST_CLAUSES):
        weights = LogisticRegression(C=0.3, solver="liblinear").fit(scores[:, kept], inside).coef_[0]
        if weights.max() <= 0:
            return None
        worth = weights * np.sqrt(scores[inside][:, kept].mean(axis=0))
        best = np.argsort(-worth, kind="stable")[: min(most, np.count_nonzero(worth > 0))]
        kept, weights = kept[best], weights[best]
    points = np.maximum(1, np.round(MOST_POINTS * weights / weights.max()))
    threshold, precision, recall = _best_threshold(scores[:, kept] @ points, inside)
    clauses = (Clause(features.names[terms[kept[at]]], int(points[at]), times=TIMES) for at in np.argsort(-points))
    return StartingRule(Rule(tuple(clauses), threshold, TITLE_WEIGHT), precision, recall)


def _best_threshold(totals: NDArray[np.floating], inside: Mask) -> tuple[int, float, float]:
    """With its precision and recall. Of those that are as good, the middle one leaves room on both sides."""
    whole = totals.astype(int)
    picked = np.bincount(whole)[::-1].cumsum()[::-1][1:]
    right = np.bincount(whole, inside)[::-1].cumsum()[::-1][1:]
    f1 = right / (picked + inside.sum())
    equal = np.flatnonzero(f1 == f1.max())
    at = int(equal[len(equal) // 2])
    return at + 1, float(right[at] / picked[at]), float(right[at] / inside.sum())
