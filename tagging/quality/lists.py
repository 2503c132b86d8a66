"""Where tagging may have gone wrong: too much, too little, or twice over. People's decisions are counted."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tagging.methods.levels import Level
from tagging.quality.census import Census, Ids, Rows, is_among
from tagging.quality.estimates import Scope

FEWEST = 5  # sections, or decisions, for a concept to be suspected
WIDESPREAD = 0.05  # of all sections. A filter that leaves so many narrows little.
OFTEN_REJECTED = 0.3  # of its automatic tags that people have decided on
TOGETHER = 0.8  # of the sections that have either concept, have both
AT_ONCE = 500  # concepts whose pairs are counted, which bounds the memory


class Spread(NamedTuple):
    concept: int
    sections: int
    about: int
    decided: int
    rejected: int


class Twins(NamedTuple):
    commoner: int
    rarer: int
    both: int
    either: int


def over_tagged(census: Census, scope: Scope) -> list[Spread]:
    """The most widespread first."""
    concepts, applied = census.stock.concepts(scope), census.applied
    decided = census.ruled[is_among(census.ruled, census.found[census.found["level"] >= Level.MENTIONS])]
    parts = applied, applied[applied["level"] == Level.ABOUT], decided, decided[decided["level"] == Level.REJECTED]
    sections, _, decisions, rejected = counts = [_counts(rows, concepts) for rows in parts]
    is_widespread = sections >= max(FEWEST, WIDESPREAD * len(census.stock.sections))
    is_doubted = (sections > 0) & (decisions >= FEWEST) & (rejected >= OFTEN_REJECTED * decisions)
    rows = np.column_stack([concepts, *counts])[is_widespread | is_doubted].tolist()
    return sorted(map(Spread._make, rows), key=lambda it: -it.sections)


def unused(census: Census, scope: Scope) -> list[int]:
    """No section has them, or a narrower concept. By label."""
    graph, tagged = census.stock.graph, np.flatnonzero(np.bincount(census.applied["concept"])).tolist()
    concepts = set(census.stock.concepts(scope).tolist()).difference(*map(graph.lineage, tagged))
    return sorted(concepts, key=lambda it: (graph.nodes[it].label.casefold(), it))


def untagged(census: Census, scope: Scope) -> list[int]:
    """Not headings without text, nor sections that a person has found to be about nothing."""
    sections, tagged = census.stock.with_text, census.stock.within(census.applied, scope)["item"]
    return list(sections[~np.isin(sections, tagged) & ~np.isin(sections, census.complete)].tolist())


def together(census: Census, scope: Scope) -> list[Twins]:
    """The pairs with a concept in the scope, the closest first."""
    nodes = census.stock.graph.nodes
    return [it for it in _twins(census) if any(scope.has(concept, nodes[concept].facet) for concept in it[:2])]


@lru_cache(maxsize=1)
def _twins(census: Census) -> list[Twins]:
    lineage = census.stock.graph.lineage
    pairs = (it for it in _close_pairs(census.applied) if it[0] not in lineage(it[1]) and it[1] not in lineage(it[0]))
    return sorted(pairs, key=lambda it: (-it.both / it.either, -it.both, it))


def _close_pairs(rows: Rows) -> Iterator[Twins]:
    """Only concepts of about the same frequency can be close, so each is compared with those alone."""
    counts = np.bincount(rows["concept"])
    concepts = np.argsort(counts, kind="stable")[(counts < FEWEST).sum() :]
    if not len(concepts):
        return
    sizes = counts[concepts]
    matrix = sparse.csr_array((np.ones(len(rows), np.int32), (rows["concept"], rows["item"])))[concepts]
    for start in range(0, len(concepts), AT_ONCE):
        end = np.searchsorted(sizes, sizes[start : start + AT_ONCE][-1] / TOGETHER + 1)
        shared = (matrix[start:end] @ matrix[start : start + AT_ONCE].T).tocoo()
        commoner, rarer, both = shared.row + start, shared.col + start, shared.data
        either = sizes[commoner] + sizes[rarer] - both
        is_close = (commoner > rarer) & (both >= FEWEST) & (both / either >= TOGETHER)
        close = np.column_stack([concepts[commoner], concepts[rarer], both, either])[is_close]
        yield from map(Twins._make, close.tolist())


def _counts(rows: Rows, concepts: Ids) -> Ids:
    return np.bincount(rows["concept"], minlength=concepts.max(initial=0) + 1)[concepts]
