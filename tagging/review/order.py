"""Which undecided tags are the most uncertain."""

from functools import lru_cache

import numpy as np

from tagging.methods.evidence import ABOUT, Method
from tagging.methods.levels import Level
from tagging.quality.census import METHODS, Census, Findings, Rows
from tagging.quality.estimates import Scope

NEAR = 0.15  # to the line between "about" and "mentions". A tag that applies, and is further from it, is not in doubt.


def doubtful(census: Census, scope: Scope) -> Rows:
    """Learned suggestions first, as the answers teach the model most. Within each part, the nearest to its line."""
    rows = census.undecided(census.stock.within(_in_order(census.findings), scope))
    return rows[~np.isin(rows["item"], census.complete)]


@lru_cache(maxsize=1)
def _in_order(findings: Findings) -> Rows:
    rows, own = findings.rows, findings.stock.thresholds
    lines = np.full(max([rows["concept"].max(initial=0), *own]) + 1, ABOUT)
    lines[list(own)] = list(own.values())
    is_withheld = rows["level"] == Level.UNCERTAIN
    distance = np.abs(rows["score"] - np.where(is_withheld, lines[rows["concept"]], ABOUT)).round(6)
    is_learned = is_withheld & (rows["method"] == METHODS.index(Method.LEARNED))
    wanted = is_withheld | (distance <= NEAR)
    return np.asarray(rows[wanted][np.argsort((distance + ~is_learned)[wanted], kind="stable")])
