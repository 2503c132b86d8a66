"""Ruled tables: the cells that ruling lines enclose, and the words in each."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import groupby, pairwise
from operator import itemgetter
from statistics import median

from manuals.reading.blocks import Box
from manuals.reading.numbering import split_number
from manuals.reading.pdf.model import Word
from manuals.reading.pdf.paragraphs import CAPTION
from manuals.reading.pdf.tables.grid import NARROWEST, TOLERANCE, Grid, Span, find_grids, spans_of
from manuals.reading.pdf.tables.headers import FULL_RULE, count_header_rows
from manuals.reading.pdf.tables.layout import lay_out
from manuals.reading.pdf.tables.model import Cell, Row, Table
from manuals.reading.pdf.tables.pieces import VALUE, VALUE_GAP, Piece, Strip, cell_lines, levels_of, strip_of
from manuals.reading.pdf.tables.rows import INTERLEAVED, body_rows
from manuals.reading.pdf.tables.zones import PROSE_WORDS

LEAST_FILLED = 0.2  # of the cells: a chart's grid has labels in few of them
MOST_CUT = 0.1  # of the words: the lines of a drawing run through its labels, and those of a table don't
MOST_RUN_THROUGH = 0.2  # of the lines
HEADING_SIZE = 1.15  # of the table's type size
LONGEST_NOTE = 8  # lines in a cell as wide as the table; more is running text in a frame
LONGEST_CELL = 10  # lines; a longer cell with a heading in it is a column of the page
STACK = 3  # lines of values in one cell

Contents = dict[Span, list[Word]]


def find_ruled(rules: list[Box], words: list[Word], angle: int) -> tuple[list[Table], list[Word]]:
    """The tables, and the words that are in none."""
    tables = []
    for grid in find_grids(rules):
        inside = _words_in(grid.box, words)
        if not inside or _is_chart(grid, inside):
            continue
        for contents in _without_frame(_contents(grid, inside), len(grid.xs) - 1):
            if table := _table(grid, contents, angle):
                tables.append(table)
                taken = {id(word) for held in contents.values() for word in held}
                words = [word for word in words if id(word) not in taken]
    return tables, words


def _words_in(box: Box, words: list[Word]) -> list[Word]:
    left, top, right, bottom = box
    return [
        word
        for word in words
        if top < word.baseline - 0.3 * word.style.size < bottom and left < (word.left + word.right) / 2 < right
    ]


def _square(grid: Grid, word: Word) -> tuple[int, int]:
    row = bisect_right(grid.ys, word.baseline - 0.3 * word.style.size) - 1
    return row, bisect_right(grid.xs, (word.left + word.right) / 2) - 1


def _is_chart(grid: Grid, words: list[Word]) -> bool:
    return len(words) < LEAST_FILLED / 4 * (len(grid.xs) - 1) * (len(grid.ys) - 1)


def _contents(grid: Grid, words: list[Word]) -> Contents:
    contents: Contents = {span: [] for span in spans_of(grid)}
    covering = {
        (span.row + down, span.column + across): held
        for span, held in contents.items()
        for down in range(span.rows)
        for across in range(span.columns)
    }
    for word in words:
        covering[_square(grid, word)].append(word)
    return dict(sorted(part for span, held in contents.items() for part in _parted(grid, span, held)))


def _parted(grid: Grid, span: Span, words: list[Word]) -> list[tuple[Span, list[Word]]]:
    """Where a row lacks its upright rules, a cell seems to span columns although it has words in each."""
    if span.columns == 1 or len(words) < 2:
        return [(span, words)]
    parts: Contents = {span._replace(column=span.column + step, columns=1): [] for step in range(span.columns)}
    for piece in (piece for level in levels_of(words) for piece in strip_of(level).pieces):
        first, last = (bisect_right(grid.xs, x) - 1 for x in (piece.left + 1, piece.right - 1))
        part = span._replace(column=first, columns=1)
        if first != last or part not in parts:
            return [(span, words)]
        parts[part] += piece.words
    whole = sum(map(len, parts.values())) == len(words)
    return list(parts.items()) if whole and sum(map(bool, parts.values())) > 1 else [(span, words)]


def _without_frame(contents: Contents, width: int) -> list[Contents]:
    """The grid's stretches of rows, without the captions, headings and running text that share its frame."""
    size = median(word.style.size for held in contents.values() for word in held)
    framed, long = set(), 0
    for span, held in contents.items():
        wide = span.columns == width
        if held and (wide or len(held) > 5 * LONGEST_CELL):
            strips = [strip_of(level) for level in levels_of(held)]
            headed = any(_is_heading(strip, size) for strip in strips)
            if wide and (headed or len(strips) > LONGEST_NOTE or CAPTION.match(strips[0].text)):
                framed.add(span.row)
            elif not wide and len(strips) > LONGEST_CELL:
                long += len(held) > PROSE_WORDS * len(strips)
                if headed or (long > 1 and len(contents) == width):
                    return []
    stretches = groupby(contents.items(), lambda item: item[0].row in framed)
    return [dict(items) for outside, items in stretches if not outside]


def _is_heading(strip: Strip, size: float) -> bool:
    number, title = split_number(strip.text)
    large = strip.size >= HEADING_SIZE * size
    return bool(number) and title[:1].isupper() and (large or (strip.bold and len(number) > 2 and number[0] != "("))


def _table(grid: Grid, contents: Contents, angle: int) -> Table | None:
    """None if the grid is a frame or a drawing."""
    contents, xs, ys = _compact(contents, grid)
    filled = {span: held for span, held in contents.items() if held}
    # A page break may leave one row alone. Boxes in a flow chart have no rule along them all.
    lone = len(ys) == 2 and any(x.at in ys and x.end - x.start > xs[-1] - xs[0] - NARROWEST for x in grid.level)
    if len(xs) < 3 or not filled or not (lone or _is_form(filled, xs) or _is_full(filled, contents)):
        return None
    if _is_flow_chart(filled, grid) or (len(filled) == 1 and _holds_columns(*filled.values())):
        return None
    words = [word for held in filled.values() for word in held]
    cut = sum(
        word.left < xs[span.column] - TOLERANCE or word.right > xs[span.column + span.columns] + TOLERANCE
        for span, held in filled.items()
        for word in held
    )
    if cut > MOST_CUT * len(words) or _runs_through(filled):
        return None
    table = Table(xs[0], ys[0], xs[-1], ys[-1], angle, [], xs, ys=ys)
    table.faithful = not any(map(_holds_equation, filled.values()))
    if table.faithful and any(map(_holds_columns, filled.values())):
        if not (aligned := lay_out([strip_of(level) for level in levels_of(words)], grid.level, angle)):
            table.faithful = False
        elif len(aligned.xs) > len(xs):
            aligned.left, aligned.top, aligned.right, aligned.bottom = xs[0], ys[0], xs[-1], ys[-1]
            return aligned
    rows: list[Contents] = [{} for _ in ys[1:]]
    for span, held in contents.items():
        rows[span.row][span] = held
    for index, row in enumerate(rows):
        table.rows += _rows(row, len(xs) - 1, angle, only_body=index == len(rows) - 1 < 2)
    table.header = count_header_rows(table.rows)
    return table


def _is_flow_chart(filled: Contents, grid: Grid) -> bool:
    """The lines that connect its boxes make a grid, in which no rule runs across and few boxes are side by side."""
    if any(rule.end - rule.start > FULL_RULE * (grid.xs[-1] - grid.xs[0]) for rule in grid.level):
        return False
    starts = {(span.row + down, span.column) for span in filled for down in range(span.rows)}
    return sum((span.row, span.column + span.columns) in starts for span in filled) < LEAST_FILLED * len(filled)


def _runs_through(filled: Contents) -> bool:
    """Whether sentences run from cell to cell, as they do over a hidden grid that is left from a page's template."""
    ends: dict[float, list[tuple[float, int, Word]]] = defaultdict(list)
    for span, held in filled.items():
        for word in held:
            if word.text[-1].isalpha():
                ends[word.baseline].append((word.left, span.column, word))
    through = sum(
        column != next_column and left - word.right < VALUE_GAP * word.style.size
        for line in ends.values()
        for (_, column, word), (left, next_column, _) in pairwise(sorted(line, key=itemgetter(0)))
    )
    return through > max(1, MOST_RUN_THROUGH * len(ends))


def _is_full(filled: Contents, contents: Contents) -> bool:
    spread = min(len({span.row for span in filled}), len({span.column for span in filled}))
    return spread > 1 and len(filled) >= LEAST_FILLED * len(contents)


def _is_form(filled: Contents, xs: list[float]) -> bool:
    """A worksheet has a heading over every column, and blank rows to fill in."""
    return len(xs) > 3 and sum(span.columns for span in filled if span.row == 0) == len(xs) - 1


def _compact(contents: Contents, grid: Grid) -> tuple[Contents, list[float], list[float]]:
    """Without the lines of the grid that part nothing: double rules, and sides that differ a little between rows."""
    xs = _kept(grid.xs, [(span.column, span.columns, bool(held)) for span, held in contents.items()])
    ys = _kept(grid.ys, [(span.row, span.rows, bool(held)) for span, held in contents.items()])
    compact = {}
    for span, held in contents.items():
        row, column = bisect_left(ys, span.row), bisect_left(xs, span.column)
        rows, columns = (
            bisect_left(ys, span.row + span.rows) - row,
            bisect_left(xs, span.column + span.columns) - column,
        )
        if rows and columns:
            compact[Span(row, column, rows, columns)] = held
    right, bottom = max(s.column + s.columns for s in contents), max(s.row + s.rows for s in contents)
    return compact, [grid.xs[x] for x in [*xs, right]], [grid.ys[y] for y in [*ys, bottom]]


def _kept(places: list[float], cells: list[tuple[int, int, bool]]) -> list[int]:
    """The lines at which a column (or a row) starts. Cells are (start, length, whether it has words)."""
    starts = sorted({start for start, _, _ in cells})
    ends = [*starts[1:], max(start + length for start, length, _ in cells)]
    filled = {(start, start + length) for start, length, held in cells if held}
    return [
        start
        for start, end in zip(starts, ends, strict=True)
        if places[end] - places[start] >= NARROWEST or (start, end) in filled
    ]


def _holds_equation(words: list[Word]) -> bool:
    """One with a fraction, whose lines lie closer than those of text and would be read in the wrong order."""
    if len(words) < STACK or not any("=" in word.text for word in words):
        return False
    strips = [strip_of(level) for level in levels_of(words)]
    return any(b.baseline - a.baseline < INTERLEAVED * min(a.size, b.size) for a, b in pairwise(strips))


def _holds_columns(words: list[Word]) -> bool:
    """Some tables are ruled only between groups of columns."""
    if len(words) < 2 * STACK or sum([word.text[-1].isdigit() or "...." in word.text for word in words]) < STACK:
        return False
    rows = [strip_of(level).pieces for level in levels_of(words)]
    return sum(len(row) > 1 and (row[0].led or sum(piece.is_value for piece in row) > 1) for row in rows) >= STACK


def _rows(row: Contents, width: int, angle: int, only_body: bool) -> list[Row]:
    """Tables are often ruled only between columns, so that one cell holds a value of every row."""
    cells = [Cell(cell_lines(held, angle), span.column, span.columns, span.rows) for span, held in row.items()]
    tall = [cell for cell in cells if len(cell.lines) > 1]
    if len(tall) < 2 or any(cell.rows > 1 for cell in cells) or sum(cell.columns for cell in cells) < width:
        return [cells]
    stacks = [count for cell in tall if (count := sum(bool(VALUE.fullmatch(line.text)) for line in cell.lines)) > 1]
    listed = len(cells[0].lines) >= STACK and (only_body or max(stacks, default=0) >= STACK)
    if len(stacks) < 2 and not listed:
        return [cells]
    span_of = {id(word): span for span, held in row.items() for word in held}
    strips = [strip_of(level) for level in levels_of([word for held in row.values() for word in held])]
    for strip in strips:
        strip.pieces = []
        for span, words in groupby(strip.words, lambda word: span_of[id(word)]):
            piece = Piece.of(list(words))
            piece.first, piece.last = span.column, span.column + span.columns - 1
            strip.pieces.append(piece)
    return body_rows(strips, width, [], angle)
