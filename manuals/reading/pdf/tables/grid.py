"""Ruling lines -> grids of cells. pdfplumber does the geometry, on as little as it needs to see."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from manuals.reading.blocks import Box

TOLERANCE = 3  # points: lines this close are one line, and ends this close meet
SHORTEST_RULE = 6
NARROWEST = 7  # an empty column or row that is narrower lies between the two lines of a double rule
MOST_CROSSINGS = 20_000  # more is graph paper or a map


class Rule(NamedTuple):
    at: float  # y if it is level, x if it is upright
    start: float
    end: float


class Span(NamedTuple):
    row: int
    column: int
    rows: int
    columns: int


@dataclass(slots=True)
class Grid:
    """Rules that touch each other."""

    level: list[Rule]
    upright: list[Rule]
    xs: list[float]
    ys: list[float]

    @property
    def box(self) -> Box:
        return self.xs[0], self.ys[0], self.xs[-1], self.ys[-1]


def level_rules(boxes: list[Box]) -> list[Rule]:
    return _merged([((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in boxes if x1 - x0 > y1 - y0])


def _merged(parts: list[tuple[float, float, float]]) -> list[Rule]:
    """Word processors draw a rule in as many parts as it has cells."""
    lines: list[list[tuple[float, float, float]]] = []
    for part in sorted(parts):
        if not lines or part[0] - lines[-1][0][0] > TOLERANCE:
            lines.append([])
        lines[-1].append(part)
    rules = []
    for line in lines:
        at, stretches = line[len(line) // 2][0], sorted([part[1:] for part in line])
        start, end = stretches[0]
        for next_start, next_end in stretches:
            if next_start > end + TOLERANCE:
                rules.append(Rule(at, start, end))
                start = next_start
            if next_end > end:
                end = next_end
        rules.append(Rule(at, start, end))
    return [rule for rule in rules if rule.end - rule.start >= SHORTEST_RULE]


def find_grids(boxes: list[Box]) -> list[Grid]:
    upright = _merged([((x0 + x1) / 2, y0, y1) for x0, y0, x1, y1 in boxes if x1 - x0 <= y1 - y0])
    level = level_rules(boxes) if upright else []
    if not level or len(level) * len(upright) > MOST_CROSSINGS:
        return []
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for post in upright:
        near = level[bisect_left(level, (post.start - TOLERANCE,)) : bisect_left(level, (post.end + TOLERANCE,))]
        crossed, posts = {rule for rule in near if rule.start - TOLERANCE <= post.at <= rule.end + TOLERANCE}, [post]
        if crossed:
            for group in [group for group in groups if not crossed.isdisjoint(group[0])]:
                groups.remove(group)
                crossed |= group[0]
                posts += group[1]
            groups.append((crossed, posts))
    grids: list[Grid] = []
    for grid in sorted((_grid(sorted(crossed), sorted(posts)) for crossed, posts in groups), key=lambda x: x.ys[0]):
        if grids and _is_stacked(grids[-1], grid):
            above = grids.pop()
            grid = _grid(above.level + grid.level, above.upright + grid.upright)
        grids.append(grid)
    return sorted((grid for grid in grids if len(grid.xs) > 2 and len(grid.ys) > 1), key=lambda grid: -len(grid.level))


def _is_stacked(above: Grid, below: Grid) -> bool:
    """A double rule under a header parts its grid from that of the body."""
    sides = abs(above.xs[0] - below.xs[0]) + abs(above.xs[-1] - below.xs[-1])
    return 0 < below.ys[0] - above.ys[-1] < NARROWEST and sides < TOLERANCE and len(above.xs) == len(below.xs)


def _grid(level: list[Rule], upright: list[Rule]) -> Grid:
    xs, ys = _places(upright, level), _places(level, upright)
    return Grid(level, upright, xs, ys)


def _places(rules: list[Rule], across: list[Rule]) -> list[float]:
    """Where the rules are, and the missing borders of tables that are ruled inside but not around."""
    places = sorted({rule.at for rule in rules})
    start, end = min(rule.start for rule in across), max(rule.end for rule in across)
    return [start] * (start < places[0] - SHORTEST_RULE) + places + [end] * (end > places[-1] + SHORTEST_RULE)


Segment = tuple[int, int, int]  # a rule, counted in lines of the grid


def spans_of(grid: Grid) -> list[Span]:
    """The cells. The search for them is quadratic, so it is made between one full rule and the next."""
    width, height = len(grid.xs) - 1, len(grid.ys) - 1
    level, upright = _segments(grid.level, grid.ys, grid.xs), _segments(grid.upright, grid.xs, grid.ys)
    spans = []
    for top, bottom in pairwise(sorted({0, height, *(at for at, start, end in level if end - start == width)})):
        across = tuple((at - top, start, end) for at, start, end in level if top < at < bottom)
        down = tuple(
            (at, max(start, top) - top, min(end, bottom) - top)
            for at, start, end in upright
            if start < bottom and end > top and 0 < at < width
        )
        spans += [Span(span.row + top, *span[1:]) for span in _band(across, down, width, bottom - top)]
    return spans


def _segments(rules: list[Rule], places: list[float], along: list[float]) -> list[Segment]:
    segments = [
        (bisect_left(places, at), bisect_left(along, start - TOLERANCE), bisect_left(along, end + TOLERANCE) - 1)
        for at, start, end in rules
    ]
    return [segment for segment in segments if segment[1] < segment[2]]


@lru_cache(maxsize=512)  # most rows of a table are ruled alike
def _band(level: tuple[Segment, ...], upright: tuple[Segment, ...], width: int, height: int) -> list[Span]:
    """Cells that cover the band once."""
    from pdfplumber.table import edges_to_intersections, intersections_to_cells  # slow, and many files have no grid

    edges = [_edge("h", start, at, end, at) for at, start, end in [(0, 0, width), *level, (height, 0, width)]]
    edges += [_edge("v", at, start, at, end) for at, start, end in [(0, 0, height), *upright, (width, 0, height)]]
    free = {(row, column) for row in range(height) for column in range(width)}
    spans = []
    for box in intersections_to_cells(edges_to_intersections(edges, 0, 0)):
        left, top, right, bottom = map(int, box)
        squares = {(row, column) for row in range(top, bottom) for column in range(left, right)}
        if squares <= free:
            free -= squares
            spans.append(Span(top, left, bottom - top, right - left))
    return sorted(spans + [Span(row, column, 1, 1) for row, column in free])


def _edge(orientation: str, left: int, top: int, right: int, bottom: int) -> dict[str, Any]:
    return {"orientation": orientation, "x0": left, "x1": right, "top": top, "bottom": bottom}
