"""Strips -> a table, by the alignment of their pieces."""

from itertools import pairwise

from manuals.reading.pdf.model import ASCENT, DESCENT
from manuals.reading.pdf.tables.columns import Column, covered, find_columns, nearest, place
from manuals.reading.pdf.tables.grid import Rule, level_rules
from manuals.reading.pdf.tables.headers import count_header_strips, full_rules, header_rows
from manuals.reading.pdf.tables.model import Table
from manuals.reading.pdf.tables.pieces import SCRIPT_SIZE, Piece, Strip
from manuals.reading.pdf.tables.rows import INTERLEAVED, body_rows

MANY_COLUMNS = 12  # nothing but a table of figures has rows like these
MOST_ASTRAY = 0.03  # of the values may share a cell or lie across columns before the picture is shown instead


def lay_out(strips: list[Strip], rules: list[Rule], angle: int) -> Table | None:
    """None if they have no columns."""
    rules = sorted(rules + level_rules([dash for strip in strips for dash in strip.dashes]))
    strips = [strip for strip in strips if strip.pieces]
    if not any(len(strip.pieces) > 1 for strip in strips):
        return None
    count = count_header_strips(strips, rules)
    header, body = strips[:count], strips[count:]
    if max(len(strip.pieces) for strip in body) >= MANY_COLUMNS:
        for strip in body:
            if "=" in strip.text:  # a condition for the rows below, whose figures belong to no column
                strip.pieces = [Piece.of([word for piece in strip.pieces for word in piece.words])]
    columns = _with_empty_columns(_without_spans(find_columns(body), header, body), header)
    if len(columns) < 2:
        return None
    for strip in strips:
        place(strip, columns)
    top = header_rows(header, columns, rules, angle)
    rows = body_rows(body, len(columns), [rule.at for rule in full_rules(strips, rules)], angle)
    left, right = min(strip.pieces[0].left for strip in strips), max(strip.pieces[-1].right for strip in strips)
    xs = [left, *((before.right + after.left) / 2 for before, after in pairwise(columns)), right]
    above, below = strips[0].baseline - ASCENT * strips[0].size, strips[-1].baseline + DESCENT * strips[-1].size
    return Table(
        left, above, right, below, angle, top + rows, xs, len(top), faithful=_is_faithful(body) and _is_single(header)
    )


def _without_spans(columns: list[Column], header: list[Strip], body: list[Strip]) -> list[Column]:
    """A cell that is centred over two headed columns may fit between them, and is then stretched to both."""
    headed = {index for piece in header[-1].pieces for index in covered(piece, columns)} if header else set()
    kept = list(columns)
    for index in range(1, len(columns) - 1):
        if index in headed or not {index - 1, index + 1} <= headed:
            continue
        before, column, after = columns[index - 1 : index + 2]
        rows = [strip for strip in body if any(covered(piece, [column]) for piece in strip.pieces)]
        alone = not any(covered(piece, [before, after]) for strip in rows for piece in strip.pieces)
        if alone and abs((before.middle + after.middle) / 2 - column.middle) < header[-1].size / 2:
            kept.remove(column)
            for piece in (piece for strip in rows for piece in strip.pieces if covered(piece, [column])):
                piece.left, piece.right = before.middle, after.middle
    return kept


def _with_empty_columns(columns: list[Column], header: list[Strip]) -> list[Column]:
    """A heading with no values under it keeps its column, unless it is only set off from its neighbour's values."""
    pieces = max(reversed(header), key=lambda strip: len(strip.pieces)).pieces if header else []
    claimed = {index for piece in pieces for index in covered(piece, columns)}
    loose = [piece for piece in pieces if not covered(piece, columns)]
    in_order = all(covered(piece, columns) in ([], [index]) for index, piece in enumerate(pieces))
    if len(pieces) == len(columns) and in_order:
        for piece, column in zip(pieces, columns, strict=True):
            if piece in loose:
                column.left, column.right = min(column.left, piece.left), max(column.right, piece.right)
        return columns
    empty = [Column(piece.left, piece.right) for piece in loose if nearest(piece, columns) in claimed]
    return sorted(columns + empty, key=lambda column: column.left)


def _is_single(header: list[Strip]) -> bool:
    """Whether staggered figures in the header have each found a column of their own."""
    places = [piece.first for strip in header for piece in strip.pieces if piece.is_value]
    staggered = any(len(strip.pieces) >= MANY_COLUMNS for strip in header[:-1]) and len(places) > 2 * MANY_COLUMNS
    return not staggered or len(set(places)) in (len(places), max(len(strip.pieces) for strip in header))


def _is_faithful(body: list[Strip]) -> bool:
    values = astray = 0
    for strip in body:
        figures = [piece for piece in strip.pieces if piece.is_value]
        values += len(figures)
        astray += sum(piece.first < piece.last for piece in figures)
        astray += sum(before.last >= after.first for before, after in pairwise(figures))
    # An exponent that stands too high for its line, or a fraction, would be put in a cell of its own.
    stacked = any(
        below.baseline - above.baseline < INTERLEAVED * below.size and above.size < SCRIPT_SIZE * below.size
        for above, below in pairwise(body)
        if above.pieces[0].is_value
    )
    return not stacked and astray <= MOST_ASTRAY * values
