"""The geometry of boxes."""

from collections.abc import Iterable
from operator import itemgetter

from manuals.reading.blocks import Box


def width(box: Box) -> float:
    return box[2] - box[0]


def height(box: Box) -> float:
    return box[3] - box[1]


def area(box: Box) -> float:
    return max(0, box[2] - box[0]) * max(0, box[3] - box[1])


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def common(a: Box, b: Box) -> Box:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def gap_across(a: Box, b: Box) -> float:
    """Negative where one is over the other."""
    return max(a[0] - b[2], b[0] - a[2])


def gap_down(a: Box, b: Box) -> float:
    """Negative where they stand side by side."""
    return max(a[1] - b[3], b[1] - a[3])


def gap(a: Box, b: Box) -> float:
    return max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3])


def holds(outer: Box, inner: Box, slack: float = 2) -> bool:
    return (
        outer[1] - slack <= inner[1]
        and inner[3] <= outer[3] + slack
        and outer[0] - slack <= inner[0]
        and inner[2] <= outer[2] + slack
    )


def clusters(boxes: list[Box], reach: float) -> list[Box]:
    """The boxes around those that lie within reach of each other. A hatched map has tens of thousands."""
    while True:
        closed: list[Box] = []
        growing: list[Box] = []
        for box in sorted(boxes, key=itemgetter(1)):
            left, top, right, bottom = box
            if growing and holds(growing[-1], box, 0):
                continue
            apart = []
            for other in growing:
                if other[3] + reach < box[1]:
                    closed.append(other)
                elif other[0] - reach <= right and left <= other[2] + reach:
                    left, top = min(left, other[0]), min(top, other[1])
                    right, bottom = max(right, other[2]), max(bottom, other[3])
                else:
                    apart.append(other)
            growing = [*apart, (left, top, right, bottom)]
        if len(closed) + len(growing) == len(boxes):
            return boxes
        boxes = closed + growing
