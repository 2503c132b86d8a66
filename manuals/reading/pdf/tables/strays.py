"""Rows that a page break has parted from a table without rules, and that are too few to be known as a table."""

from bisect import bisect
from itertools import pairwise

from manuals.reading.pdf.lines import rows_of
from manuals.reading.pdf.model import Line, Page, Region, box_around
from manuals.reading.pdf.tables.joining import LOWER_PART
from manuals.reading.pdf.tables.lookalikes import ALIGNMENT
from manuals.reading.pdf.tables.model import Cell, Row, Table
from manuals.reading.pdf.tables.rows import WIDEST_LEADING
from manuals.reading.pdf.tables.unruled import WIDEST_ROW_GAP


def gather_stray_rows(pages: list[Page]) -> None:
    """They become a table with the same columns, which is joined to the other like any continuation."""
    for page, following in pairwise(pages):
        if not (page.regions or following.regions) or page.angle != following.angle:
            continue
        last, first = _outermost(page, 1), _outermost(following, -1)
        if isinstance(last, Table) and isinstance(first, Line) and _is_low(last, page):
            _gather(last, following, _level_lines(following))
        elif isinstance(first, Table) and isinstance(last, Line) and _is_low(last, page):
            _gather(first, page, _level_lines(page)[::-1])


def _outermost(page: Page, side: int) -> Line | Region | None:
    """The last thing on the page (side 1) or the first (-1)."""
    parts: list[Line | Region] = [*page.lines, *page.regions]
    upright = [part for part in parts if part.angle == page.angle]
    return max(upright, key=lambda part: side * (part.top + part.bottom), default=None)


def _is_low(part: Table | Line, page: Page) -> bool:
    return part.bottom > LOWER_PART * page.sheet.size(page.angle)[1]


def _level_lines(page: Page) -> list[list[Line]]:
    return rows_of([line for line in page.lines if line.angle == page.angle])


def _gather(table: Table, page: Page, levels: list[list[Line]]) -> None:
    """`levels` start at the page break."""
    if table.ys or not table.faithful:
        return
    rows: list[Row] = []
    for before, level in pairwise([*levels[:1], *levels]):
        step = (level[0].baseline - before[0].baseline) / level[0].style.size
        placed = {_column(line, table): line for line in level}
        if abs(step) > WIDEST_ROW_GAP or None in placed or len(placed) < len(level):
            break
        if len(level) > 1:
            rows.append([Cell([placed[x]] if x in placed else [], x) for x in range(len(table.xs) - 1)])
        elif rows and 0 < step < WIDEST_LEADING and (column := next(iter(placed))):
            rows[-1][column].lines += level  # the rest of a wrapped cell
        else:
            break
    if rows:
        lines = [line for row in rows for cell in row for line in cell.lines]
        _, top, right, bottom = box_around(lines)
        rows.sort(key=lambda row: min(line.baseline for cell in row for line in cell.lines))
        page.regions.append(Table(table.left, top, max(right, table.right), bottom, page.angle, rows, list(table.xs)))
        taken = set(map(id, lines))
        page.lines = [line for line in page.lines if id(line) not in taken]


def _column(line: Line, table: Table) -> int | None:
    """The one that the line lies within, if it is set like a cell of that column and lines up with it."""
    gutters, slack = table.xs[1:-1], min(line.style.size, (line.right - line.left) / 2)
    column = bisect(gutters, line.left + slack)
    if column != bisect(gutters, line.right - slack):
        return None
    others = (other for row in table.rows for cell in row if cell.column == column for other in cell.lines)
    return column if any(other.style == line.style and _lines_up(line, other) for other in others) else None


def _lines_up(one: Line, other: Line) -> bool:
    left, right = one.left - other.left, one.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 2) < ALIGNMENT
