"""Which rows are a table's header, and which columns each heading stands over."""

from dataclasses import dataclass
from functools import partial

from manuals.reading.pdf.model import Word
from manuals.reading.pdf.tables.columns import Column
from manuals.reading.pdf.tables.grid import Rule
from manuals.reading.pdf.tables.model import Cell, Row
from manuals.reading.pdf.tables.pieces import VALUE, Piece, Strip, cell_lines
from manuals.reading.pdf.tables.rows import INTERLEAVED, WIDEST_LEADING

MOST_HEADER_ROWS = 4
MOST_HEADER_STRIPS = 7
MOST_GROUPS = 9  # a line with more headings than this has one for each column
FULL_RULE = 0.85  # of the table's width
OFF_CENTRE = 1.0  # of the type size
DASH_GAP = 1.5


def count_header_rows(rows: list[Row]) -> int:
    """In a grid: the bold rows at the top, or the words above rows of figures. No cell reaches into the body."""
    header = 0
    figures = [any(VALUE.fullmatch(line.text) for cell in row for line in cell.lines[:1]) for row in rows]
    capitals = [all(cell.text.isupper() for cell in row) for row in rows[:2]] == [True, False]
    reach = int(capitals or (not figures[0] and sum(figures) * 2 >= len(rows) - 1))
    all_bold = len(rows) > 2 and all(map(is_bold, rows[-2:]))
    for index, row in enumerate(rows[: min(MOST_HEADER_ROWS, max(1, len(rows) - 1))]):
        lone = sum(bool(cell.lines) for cell in row) == 1
        if index >= reach and (not is_bold(row) or (header and (lone or all_bold))):
            break
        grouping = len(row) > 1 and any(cell.columns > 1 for cell in row) and not index
        reach = max([reach, index + 2 * grouping, *(index + cell.rows for cell in row)])
        if reach <= index + 1:
            header = index + 1
    return header


def is_bold(row: Row) -> bool:
    bold = [cell.lines[0].style.bold for cell in row if cell.lines]
    return sum(bold) * 2 > len(bold)


def count_header_strips(strips: list[Strip], rules: list[Rule]) -> int:
    count = _header_strips(strips, rules)
    while count and len(strips[count - 1].pieces) == 1 and starts_cell(strips[count - 1], strips[count]):
        count -= 1
    return count


def starts_cell(strip: Strip, below: Strip) -> bool:
    """Whether it is the first line of a wrapped cell, in a row whose other cells are centred or set at the bottom."""
    gap, left = (below.baseline - strip.baseline) / strip.size, strip.pieces[0].left
    if strip.bold or gap > WIDEST_LEADING:
        return False
    if gap < INTERLEAVED and any(piece.is_value for piece in below.pieces):
        return True
    return any(abs(piece.left - left) < 1 and piece.text[0].islower() for piece in below.pieces)


def _header_strips(strips: list[Strip], rules: list[Rule]) -> int:
    """Without a grid: the strips above the first full rule, or in bold, or above the first figures."""
    top = strips[: min(MOST_HEADER_STRIPS + 1, len(strips))]
    start = next(index for index, strip in enumerate(strips) if len(strip.pieces) > 1)
    figures = [index for index, strip in enumerate(top) if any(piece.is_value for piece in strip.pieces[1:])]
    if is_underlined(strips[start], rules) and start + 1 < len(strips):
        return start + 1
    labels = [strip.pieces[0] for strip in strips[start : start + 2]]
    if not strips[start].bold and labels[0].is_value and not labels[-1].text[0].isalpha():
        return start
    heights = [rule.at for rule in full_rules(strips, rules)]
    inner = sum(strips[0].baseline < y < strips[-1].baseline for y in heights)
    if figures[:1] == [start] and not strips[start].bold and inner > len(strips) / 3 > 1:
        return start  # every row is ruled, and the first is like the others
    for index in range(start + 1, len(top)):
        ruled = any(top[index - 1].baseline < y < top[index].baseline for y in heights)
        if ruled and sum(earlier < index for earlier in figures) < 3:
            return index
    bold = next((index for index, strip in enumerate(top) if not strip.bold), 0)
    count = bold if bold > start else figures[0] if figures else 0
    if count > start:
        # The label of the first group of rows is no heading, nor is the first line of a label that wraps.
        while len(top[count - 1].pieces) == 1 and top[count - 1].pieces[0].right < _second_column(strips):
            count -= 1
        return count
    if start and figures and top[0].pieces[0].left > strips[start].pieces[0].right:
        return start + 1
    numbered = [any(piece.text[0].isdigit() for piece in strip.pieces) for strip in strips if len(strip.pieces) > 1]
    return int(not start and len(top[0].pieces[0].text) > 1 and not numbered[0] and sum(numbered) * 2 >= len(numbered))


def _second_column(strips: list[Strip]) -> float:
    return max(strips, key=lambda strip: len(strip.pieces)).pieces[1].left


def is_underlined(strip: Strip, rules: list[Rule]) -> bool:
    under = [rule for rule in rules if 0 < rule.at - strip.baseline < strip.size / 3]
    return len(strip.pieces) > 1 and all(
        not piece.is_value and any(abs(x.start - piece.left) + abs(x.end - piece.right) < strip.size for x in under)
        for piece in strip.pieces
    )


def full_rules(strips: list[Strip], rules: list[Rule]) -> list[Rule]:
    left, right = min(strip.pieces[0].left for strip in strips), max(strip.pieces[-1].right for strip in strips)
    return [rule for rule in rules if min(rule.end, right) - max(rule.start, left) > FULL_RULE * (right - left)]


@dataclass(slots=True)
class Heading:
    words: list[Word]
    first: int
    last: int
    tier: int = 0


def header_rows(strips: list[Strip], columns: list[Column], rules: list[Rule], angle: int) -> list[Row]:
    """The strips' pieces have their columns already. Those that stand over a group of columns are widened."""
    headings: list[Heading] = []
    for strip in strips:
        for piece in strip.pieces:
            if strip is not strips[-1] and len(strip.pieces) <= MOST_GROUPS:
                _widen(piece, strip, columns, rules)
            elif piece.is_value:  # staggered over two lines, since it is wider than its column
                piece.first = piece.last = min(range(piece.first, piece.last + 1), key=partial(_offset, piece, columns))
            _add(piece, headings)
    depth = 1 + max((heading.tier for heading in headings), default=-1)
    rows: list[Row] = [[] for _ in range(depth)]
    free = {(tier, column) for tier in range(depth) for column in range(len(columns))}
    for heading in headings:
        below = [other.tier for other in _sharing(heading.first, heading.last, headings) if other.tier > heading.tier]
        tiers, across = range(heading.tier, min(below, default=depth)), range(heading.first, heading.last + 1)
        free -= {(tier, column) for tier in tiers for column in across}
        rows[heading.tier].append(Cell(cell_lines(heading.words, angle), heading.first, len(across), len(tiers)))
    for tier, column in free:
        rows[tier].append(Cell([], column))
    return [sorted(row, key=lambda cell: cell.column) for row in rows]


def _offset(piece: Piece, columns: list[Column], index: int) -> float:
    return abs(columns[index].middle - piece.middle)


def _sharing(first: int, last: int, headings: list[Heading]) -> list[Heading]:
    return [heading for heading in headings if heading.first <= last and heading.last >= first]


def _add(piece: Piece, headings: list[Heading]) -> None:
    """As the next line of the heading above it if that is as wide, and otherwise as a heading under it."""
    above = max(_sharing(piece.first, piece.last, headings), key=lambda heading: heading.tier, default=None)
    if above and (above.first, above.last) == (piece.first, piece.last):
        above.words += piece.words
    elif above and piece.first <= above.first and above.last <= piece.last and _alone(above, piece, headings):
        above.words += piece.words
        above.first, above.last = piece.first, piece.last
    else:
        headings.append(Heading(list(piece.words), piece.first, piece.last, above.tier + 1 if above else 0))


def _alone(above: Heading, piece: Piece, headings: list[Heading]) -> bool:
    return all(other is above or other.tier < above.tier for other in _sharing(piece.first, piece.last, headings))


def _widen(piece: Piece, strip: Strip, columns: list[Column], rules: list[Rule]) -> None:
    """To the rule that underlines it or the dashes beside it, or else to the columns over which it is centred."""
    others = [other for other in strip.pieces if other is not piece]
    least = max((other.last + 1 for other in others if other.left < piece.left), default=0)
    most = min((other.first - 1 for other in others if other.left > piece.left), default=len(columns) - 1)
    reach = DASH_GAP * strip.size
    marks = [
        rule
        for rule in rules
        if -0.6 < (rule.at - strip.baseline) / strip.size < 1
        and rule.start - reach < piece.right
        and rule.end + reach > piece.left
    ]
    if marks:
        start, end = min(rule.start for rule in marks), max(rule.end for rule in marks)
        under = [index for index, column in enumerate(columns) if start < column.middle < end]
        if under and least <= under[0] <= piece.first and piece.last <= under[-1] <= most and len(under) < len(columns):
            piece.first, piece.last = under[0], under[-1]
            return
    own = columns[piece.first]
    lined_up = min(abs(own.left - piece.left), abs(own.right - piece.right), abs(own.middle - piece.middle)) < reach / 3
    if piece.first == piece.last and lined_up:
        return
    centred = [
        (first, last)
        for first in range(max(least, min(1, piece.first)), piece.first + 1)
        for last in range(piece.last, most + 1)
        if abs((columns[first].left + columns[last].right) / 2 - piece.middle) < OFF_CENTRE * strip.size
    ]
    if centred:
        # Headings over groups share the columns between them, so each takes no more than is nearest to it.
        own_share = [span for span in centred if all(_closest(piece, others, columns[end]) for end in span)]
        piece.first, piece.last = max(own_share or centred[-1:], key=lambda span: span[1] - span[0])


def _closest(piece: Piece, others: list[Piece], column: Column) -> bool:
    groups = [other for other in others if other.first]
    return all(abs(piece.middle - column.middle) <= abs(other.middle - column.middle) for other in groups)
