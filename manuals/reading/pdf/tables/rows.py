"""Strips whose pieces have their columns -> rows, with each wrapped cell in one piece again."""

import re
from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise

from manuals.reading.pdf.tables.model import Cell, Row
from manuals.reading.pdf.tables.pieces import Piece, Strip, cell_lines

# In units of the type size.
INTERLEAVED = 0.8  # strips this close hold cells that are centred beside each other
ROW_SPACE = 0.15  # this much more than the closest lines parts rows
WIDEST_LEADING = 1.45
INDENT = 0.4

SENTENCE_WORDS = 5
UNFINISHED = re.compile(r"(?:[,;/&]|[a-z]-|\b(?:and|or|of|the|to|for|with|in|by|a))$")


def body_rows(strips: list[Strip], width: int, rules: list[float], angle: int) -> list[Row]:
    """`rules` are the heights of the rules across the table."""
    rows = [
        _cells([piece for strip in group for piece in strip.pieces], width, angle) for group in _groups(strips, rules)
    ]
    _span_labels(rows)
    _mark_indents(rows)
    return rows


def _groups(strips: list[Strip], rules: list[float]) -> list[list[Strip]]:
    bands = [bisect_left(rules, strip.baseline - 0.3 * strip.size) for strip in strips]
    ruled = len(set(bands)) > 2
    gaps = [(below.baseline - above.baseline) / below.size for above, below in pairwise(strips)]
    leading = min((gap for gap in gaps if gap > INTERLEAVED), default=0)
    spaced = leading < WIDEST_LEADING and sum(gap > leading + ROW_SPACE for gap in gaps) >= max(1, len(gaps) / 5)
    widths: dict[int, float] = {}
    for piece in (piece for strip in strips for piece in strip.pieces if piece.first == piece.last):
        widths[piece.first] = max(widths.get(piece.first, 0), piece.right - piece.left)
    groups = [[strips[0]]]
    for strip, gap, (above, band) in zip(strips[1:], gaps, pairwise(bands), strict=True):
        close = gap < min(leading + ROW_SPACE, WIDEST_LEADING)
        apart = above != band or gap > WIDEST_LEADING + ROW_SPACE or (spaced and not close)
        if not apart and _continues(groups[-1], strip, widths, gap < INTERLEAVED, ruled or spaced):
            groups[-1].append(strip)
        elif ruled and above == band and strip.pieces[0].first and not any(x.is_value for x in strip.pieces):
            groups[-1].append(strip)  # a second paragraph in a cell
        else:
            groups.append([strip])
    return groups


def _continues(group: list[Strip], strip: Strip, widths: dict[int, float], interleaved: bool, parted: bool) -> bool:
    """`parted` is whether rules or space part the table's rows, and have not parted these."""
    above: dict[int, Piece] = {}  # each cell's last line, with all of its text
    for piece in (piece for earlier in group for piece in earlier.pieces):
        before = above.get(piece.first)
        above[piece.first] = replace(piece, text=f"{before.text} {piece.text}") if before else piece
    pairs = [(above[piece.first], piece) for piece in strip.pieces if piece.first in above]
    if any(upper.is_value and lower.is_value for upper, lower in pairs):
        return False
    if interleaved:
        return True
    if not pairs or any(lower.is_value for _, lower in pairs) or any(upper.led for upper, _ in pairs):
        return False
    if len(pairs) < len(strip.pieces):
        # A label that wraps may have its values on its last line.
        ended = any(upper.text.endswith(".") and not upper.text.endswith("etc.") for upper, _ in pairs)
        return len(pairs) == len(above) and not ended and all(_reads_on(*pair, widths) for pair in pairs)
    if strip.pieces[0].first:
        sentence = len(pairs) == 1 and len(pairs[0][1].words) > SENTENCE_WORDS and 0 in above
        return parted or sentence or all(_reads_on(*pair, widths) or _is_full(*pair, widths) for pair in pairs)
    if len(pairs) == len(above) > 1:
        return _reads_on(*pairs[0], widths) and (parted or " " in pairs[0][0].text) and pairs[0][0].text[0].isupper()
    label = pairs[0][1]
    tight = parted and len(above) > 1 and _is_full(*pairs[0], widths) and not label.text.endswith(":")
    return tight or _reads_on(*pairs[0], widths)


def _reads_on(upper: Piece, lower: Piece, widths: dict[int, float]) -> bool:
    if upper.text.endswith(":"):
        return False
    if UNFINISHED.search(upper.text) or lower.text[0] == "(":
        return True
    return lower.text[0].islower() and (not upper.text[0].islower() or _is_full(upper, lower, widths))


def _is_full(upper: Piece, lower: Piece, widths: dict[int, float]) -> bool:
    """Whether the lower line's first word would not have fitted on the upper."""
    word = lower.words[0]
    return len(upper.words) > 1 and upper.right - upper.left + word.right - word.left > widths.get(upper.first, 0)


def _cells(pieces: list[Piece], width: int, angle: int) -> Row:
    row: Row = []
    pieces = sorted(pieces, key=lambda piece: piece.first)
    column = index = 0
    while column < width:
        words, last = [], column
        while index < len(pieces) and pieces[index].first <= last:
            words += pieces[index].words
            last = max(last, pieces[index].last)
            index += 1
        row.append(Cell(cell_lines(words, angle), column, last - column + 1))
        column = last + 1
    return row


def _span_labels(rows: list[Row]) -> None:
    """A label may wrap beside several rows of values, with its later lines indented."""
    label = None
    for row in rows:
        cell = row[0]
        if label and cell.lines and cell.text[0].islower() and cell.columns == label.columns:
            hanging = cell.lines[0].left > label.lines[0].left + INDENT * cell.lines[0].style.size
            if hanging or UNFINISHED.search(label.text):
                label.lines += row.pop(0).lines
                label.rows += 1
                continue
        label = cell if cell.text[:1].isupper() and any(other.lines for other in row[1:]) else None


def _mark_indents(rows: list[Row]) -> None:
    """A label such as "Paved" means little without the one that it is set under."""
    labels = [row[0] for row in rows if row and row[0].lines and not row[0].column]
    lines = [label.lines[0] for label in labels]
    if not lines or sum(line.text[0].isalpha() for line in lines) * 2 < len(lines):
        return
    slack = INDENT * lines[0].style.size
    for sides in ([line.right for line in lines], [(line.left + line.right) / 2 for line in lines]):
        if max(sides) - min(sides) < slack:
            return  # centred, or set to the right
    parents: list[float] = []
    for label, line in zip(labels, lines, strict=True):
        parents = [left for left in parents if left < line.left - slack]
        label.indent = len(parents)
        parents.append(line.left)
