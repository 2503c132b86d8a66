"""Ruled tables: the cells that ruling lines enclose, and the words in each."""

import re
from bisect import bisect_left, bisect_right
from typing import Any

from pdfplumber.table import cells_to_tables, edges_to_intersections, intersections_to_cells, merge_edges

from manuals.reading.blocks import Box
from manuals.reading.pdf.lines import find_lines, join_across, rows_of
from manuals.reading.pdf.model import Line, Word
from manuals.reading.pdf.tables.model import Cell, Table

TOLERANCE = 3  # points: lines this close are one line, and ends this close meet
SHORTEST_EDGE = 6
MOST_CROSSINGS = 20_000  # more is graph paper or a map, and the search for cells is quadratic
LEAST_FILLED = 0.2  # of the cells: a chart's grid has labels in few of them
MOST_CUT = 0.1  # of the words: the lines of a drawing run through its labels, and those of a table don't
VALUE = re.compile(r"[-–−+<>≤≥$(]*\s?\.?\d[\d.,/:%)*\s–-]*")

Edge = dict[str, Any]


def find_ruled(rules: list[Box], words: list[Word], angle: int) -> tuple[list[Table], list[Word]]:
    """The tables, and the words that are in none."""
    tables = []
    for cells in sorted(_grids(rules), key=len, reverse=True):
        xs = sorted({x for cell in cells for x in cell[::2]})
        ys = sorted({y for cell in cells for y in cell[1::2]})
        inside, outside = split_words(words, (xs[0], ys[0], xs[-1], ys[-1]))
        if rows := _fill(cells, xs, ys, inside, angle):
            tables.append(Table(xs[0], ys[0], xs[-1], ys[-1], angle, rows))
            words = outside
    return tables, words


def split_words(words: list[Word], box: Box) -> tuple[list[Word], list[Word]]:
    """The words inside a box, and the others."""
    left, top, right, bottom = box
    inside: list[Word] = []
    outside: list[Word] = []
    for word in words:
        within = top < _middle(word) < bottom and left < (word.left + word.right) / 2 < right
        (inside if within else outside).append(word)
    return inside, outside


def _middle(word: Word) -> float:
    return word.baseline - 0.3 * word.style.size


def _edge(left: float, top: float, right: float, bottom: float) -> Edge:
    level = right - left > bottom - top
    if level:
        top = bottom = (top + bottom) / 2
    else:
        left = right = (left + right) / 2
    sides = {"x0": left, "x1": right, "top": top, "doctop": top, "bottom": bottom}
    return {**sides, "width": right - left, "height": bottom - top, "orientation": "h" if level else "v"}


def _grids(rules: list[Box]) -> list[list[Box]]:
    edges = [_edge(*rule) for rule in rules]
    if len({edge["orientation"] for edge in edges}) < 2:
        return []
    edges = merge_edges(edges, TOLERANCE, TOLERANCE, TOLERANCE, TOLERANCE)
    level = [edge for edge in edges if edge["orientation"] == "h" and edge["width"] >= SHORTEST_EDGE]
    upright = [edge for edge in edges if edge["orientation"] == "v" and edge["height"] >= SHORTEST_EDGE]
    if len(level) * len(upright) > MOST_CROSSINGS:
        return []
    crossings = edges_to_intersections(level + upright + _open_sides(level, upright), TOLERANCE, TOLERANCE)
    return cells_to_tables(intersections_to_cells(crossings))


def _open_sides(level: list[Edge], upright: list[Edge]) -> list[Edge]:
    """The missing borders of tables that are ruled between their columns but not around them."""
    sides = set()
    for edge in upright:
        crossed = [
            rule
            for rule in level
            if edge["top"] - TOLERANCE <= rule["top"] <= edge["bottom"] + TOLERANCE
            and rule["x0"] + TOLERANCE < edge["x0"] < rule["x1"] - TOLERANCE
        ]
        if len(crossed) < 2:
            continue
        top, bottom = min(rule["top"] for rule in crossed), max(rule["top"] for rule in crossed)
        for end in ("x0", "x1"):
            x = crossed[0][end]
            if all(abs(rule[end] - x) <= TOLERANCE for rule in crossed) and not any(
                abs(other["x0"] - x) <= TOLERANCE and other["top"] < bottom and other["bottom"] > top
                for other in upright
            ):
                sides.add((x, top, x, bottom))
    return [_edge(*side) for side in sorted(sides)]


def _fill(boxes: list[Box], xs: list[float], ys: list[float], words: list[Word], angle: int) -> list[list[Cell]]:
    """The rows of a grid, or none if it is a frame or a drawing."""
    if len(xs) < 3 or len(ys) < 3:
        return []
    # Each cell as (row, column, rows, columns), and the cell that covers each square of the grid.
    covering: dict[tuple[int, int], tuple[int, int, int, int]] = {}
    for left, top, right, bottom in boxes:
        row, column = bisect_left(ys, top), bisect_left(xs, left)
        span = (row, column, bisect_left(ys, bottom) - row, bisect_left(xs, right) - column)
        squares = [(row + down, column + across) for down in range(span[2]) for across in range(span[3])]
        if not any(square in covering for square in squares):
            covering.update(dict.fromkeys(squares, span))
    for row in range(len(ys) - 1):
        for column in range(len(xs) - 1):
            covering.setdefault((row, column), (row, column, 1, 1))
    contents: dict[tuple[int, int, int, int], list[Word]] = {span: [] for span in sorted(covering.values())}
    cut = 0
    for word in words:
        span = covering[bisect_right(ys, _middle(word)) - 1, bisect_right(xs, (word.left + word.right) / 2) - 1]
        contents[span].append(word)
        cut += word.left < xs[span[1]] - TOLERANCE or word.right > xs[span[1] + span[3]] + TOLERANCE
    filled = [span for span, held in contents.items() if held]
    spread = min(len({span[0] for span in filled}), len({span[1] for span in filled}))
    if spread < 2 or len(filled) < LEAST_FILLED * len(contents) or cut > MOST_CUT * len(words):
        return []
    rows: list[list[Cell]] = [[] for _ in ys[1:]]
    for (row, _, down, across), held in contents.items():
        rows[row].append(Cell(_cell_lines(held, angle), across, down))
    return [part for row in rows for part in _unstack(row, len(xs) - 1)]


def _cell_lines(words: list[Word], angle: int) -> list[Line]:
    lines = find_lines(words, angle) if words else []
    return lines if len(lines) < 2 else [join_across(row, " ") for row in rows_of(lines)]


def _unstack(row: list[Cell], width: int) -> list[list[Cell]]:
    """Tables of figures are often ruled only between columns, so that one cell holds a value of every row."""
    stacks = [cell for cell in row if sum(bool(VALUE.fullmatch(line.text)) for line in cell.lines) > 1]
    if len(stacks) < 2 or any(cell.rows > 1 for cell in row) or sum(cell.columns for cell in row) < width:
        return [row]
    levels = rows_of([line for cell in row for line in cell.lines])
    level_of = {id(line): index for index, level in enumerate(levels) for line in level}
    parts = [[Cell([], cell.columns) for cell in row] for _ in levels]
    for column, cell in enumerate(row):
        for line in cell.lines:
            parts[level_of[id(line)]][column].lines.append(line)
    return parts
