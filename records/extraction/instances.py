"""Putting the values of a group's fields together, under its cardinalities and constraints."""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice, pairwise, product
from typing import Any

from records.extraction.evidence import log_odds
from records.extraction.fields import Constraint, Group
from records.extraction.page import Page
from records.extraction.reading import Thing
from records.extraction.values import DOUBTFUL, THRESHOLD

FARTHEST = 40  # words between two members of one instance
COST_OF_AN_INSTANCE = 0.9  # in log-odds, so that members stay together where they can
COST_OF_A_LINE = 0.2  # between two members
MOST_READINGS = 5000  # of a document that is one instance
IN_AN_INSTANCE = 0.6  # the least probability of a value that its instance cannot do without

_BY_SIZE: dict[str, Callable[[Any, Any], bool]] = {
    **dict.fromkeys(("before", "less than"), operator.lt),
    **dict.fromkeys(("after", "more than"), operator.gt),
    "at most": operator.le,
    "at least": operator.ge,
}


def grouped(things: Sequence[Thing], group: Group, page: Page) -> list[Thing]:
    """Those in no instance are withheld. A value in two instances is given twice."""
    if group.most == 1:
        instances = _one(things, group)
    else:
        things = [
            replace(it, mentions=[replace(mention, value=it.head.value)], remarks=[*it.remarks])
            for it in things
            for mention in it.mentions
            if mention.probability >= DOUBTFUL
        ]
        instances = _several(things, group, page)
    for number, instance in enumerate(instances, 1):
        for thing in instance:
            thing.group, thing.instance = group.name, number
            thing.probability = max(thing.probability, IN_AN_INSTANCE)
    placed = {(it.head.field.name, it.head.value) for it in things if it.instance}
    rest = {(it.head.field.name, it.head.value): it for it in things if not it.instance}
    for thing in rest.values():
        thing.withhold(f"It fits no complete “{group.name}” that keeps the constraints.")
    return [it for it in things if it.instance] + [it for name, it in rest.items() if name not in placed]


def _one(things: Sequence[Thing], group: Group) -> list[Sequence[Thing]]:
    """From anywhere in the document."""
    options = []
    for member in group.members:
        own = [it for it in things if it.head.field.name == member.field][: member.most + 2]
        options.append([some for size in range(member.most, member.fewest - 1, -1) for some in combinations(own, size)])
    readings = (list(chain(*parts)) for parts in islice(product(*options), MOST_READINGS))
    best = max((it for it in readings if _is_allowed(it, group)), key=_worth, default=[])
    return [best] if best and any(it.probability >= THRESHOLD for it in best) else []


def _several(things: Sequence[Thing], group: Group, page: Page) -> list[Sequence[Thing]]:
    """Each is a run of neighbours. The runs are chosen together, from the end of the text."""
    needed = {it.field for it in group.members if it.fewest}
    row = [it for it in things if it.probability >= THRESHOLD or it.head.field.name in needed]
    row.sort(key=lambda it: it.best.start)
    longest = sum(it.most for it in group.members)
    best = [(0.0, 0)] * (len(row) + 1)  # from each place on: the total, and the length of the run that starts there
    for start in reversed(range(len(row))):
        best[start] = best[start + 1][0], 0
        for end in range(start + 1, min(start + longest, len(row)) + 1):
            gaps = [(one.best.end, other.best.start) for one, other in pairwise(row[start:end])]
            if gaps and page.words_between(*gaps[-1]) > FARTHEST:
                break
            if _is_allowed(run := row[start:end], group):
                lines = sum(min(3, page.text.count("\n", *gap)) for gap in gaps)
                worth = _worth(run) + len(run) - COST_OF_AN_INSTANCE - COST_OF_A_LINE * lines
                best[start] = max(best[start], (worth + best[end][0], end - start))
    instances, at = [], 0
    while at < len(row):
        instances += [row[at : at + best[at][1]]] * bool(best[at][1])
        at += best[at][1] or 1
    kept = sorted(instances, key=_worth, reverse=True)[: group.most]
    return sorted(kept, key=lambda it: it[0].best.start)


def _worth(instance: Sequence[Thing]) -> float:
    return sum(log_odds(it.probability) for it in instance)


def _is_allowed(instance: Sequence[Thing], group: Group) -> bool:
    counts = Counter(it.head.field.name for it in instance)
    return all(it.fewest <= counts[it.field] <= it.most for it in group.members) and all(
        _holds(constraint, left, right)
        for constraint in group.constraints
        for left, right in product(instance, instance)
        if (left.head.field.name, right.head.field.name) == (constraint.left, constraint.right)
    )


def _holds(constraint: Constraint, left: Thing, right: Thing) -> bool:
    if constraint.relation == "precedes":
        return left.best.start < right.best.start
    if constraint.relation in _BY_SIZE:
        return _BY_SIZE[constraint.relation](left.head.size, right.head.size)
    return (left.head.value.casefold() == right.head.value.casefold()) == (constraint.relation == "equals")
