"""Under a concept's filter, the sections that are about it come first, and the less certain ones last."""

from collections import defaultdict
from collections.abc import Callable

from search.backends.base import Filter, Response
from search.query.tree import AllOf, Fixed, Node, OneOf
from search.selection import Choice

TIER_SCORE = 400.0  # above any score of words, and for both tiers together below that of a section's number


def tiers_of(chosen: list[Choice]) -> list[Node]:
    """Conditions, each wider than the one before. What meets none comes last."""
    wanted = [it for it in chosen if it.parameter == "concept" and not it.excludes]
    by_facet: dict[str, tuple[int, ...]] = defaultdict(tuple)
    for choice in wanted:
        by_facet[choice.facet] += choice.ids
    fields = ["about"] * bool(wanted) + ["concepts"] * any(it.widens for it in wanted)
    return [AllOf(tuple(OneOf(field, ids) for ids in by_facet.values())) for field in fields]


def by_score(tree: Node, tiers: list[Node]) -> Node:
    return AllOf((tree,), bonuses=tuple(Fixed(it, TIER_SCORE) for it in tiers)) if tiers else tree


def in_order(
    ask: Callable[[Filter, int, int], Response], tiers: list[Node], start: int, size: int
) -> list[tuple[int, float]]:
    """A page of hits where there are no scores. `ask` takes one more filter, a start and a size."""
    hits: list[tuple[int, float]] = []
    for at in range(len(tiers) + 1):
        if len(hits) < size:
            found = ask(Filter("tier", AllOf(tuple(tiers[at : at + 1]), tuple(tiers[:at]))), start, size - len(hits))
            hits, start = hits + found.hits, max(0, start - found.count)
    return hits
