"""From a score to whether a tag applies, and how strongly."""

from collections.abc import Mapping
from enum import IntEnum

from ontology.graph import Graph
from tagging.methods.evidence import ABOUT, Finding, Method


class Level(IntEnum):
    REJECTED = 0  # by a person
    UNCERTAIN = 1  # it awaits review, and counts only for a searcher who asks for it
    MENTIONS = 2
    ABOUT = 3

    @property
    def label(self) -> str:
        return "less certain" if self == Level.UNCERTAIN else self.name.lower()


Levels = Mapping[int, int]  # an item's, by concept


def level_of(finding: Finding, threshold: float | None = None) -> Level:
    """Without a threshold of its own, a concept applies wherever one of its labels or its rule is met."""
    if threshold is None:
        threshold = ABOUT if finding.method == Method.LEARNED else 0
    if finding.score < threshold or finding.is_doubtful:
        return Level.UNCERTAIN
    return Level.ABOUT if finding.score >= ABOUT else Level.MENTIONS


def tagged_with(levels: Levels, least: Level = Level.MENTIONS) -> set[int]:
    return {concept for concept, level in levels.items() if level >= least}


def counted_under(levels: Levels, graph: Graph, least: Level = Level.MENTIONS) -> set[int]:
    """The concepts that an item is tagged with and their ancestors, unless one of those was rejected."""
    concepts = set[int]().union(*[graph.lineage(concept) for concept, level in levels.items() if level >= least])
    if Level.REJECTED in levels.values():
        concepts.difference_update(concept for concept, level in levels.items() if level == Level.REJECTED)
    return concepts
