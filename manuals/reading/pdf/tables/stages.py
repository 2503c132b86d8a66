"""Where tables are found, as the reader goes from single pages to the whole flow."""

from bisect import bisect
from dataclasses import replace

from manuals.reading.pdf.drawings import Drawing
from manuals.reading.pdf.model import Flow, Page, Style, Word, box_around
from manuals.reading.pdf.tables.headers import count_header_rows
from manuals.reading.pdf.tables.joining import join_tables, same_columns
from manuals.reading.pdf.tables.model import Table
from manuals.reading.pdf.tables.ruled import find_ruled
from manuals.reading.pdf.tables.strays import gather_stray_rows
from manuals.reading.pdf.tables.unruled import find_unruled


def tables_before_figures(page: Page, drawing: Drawing, words: list[Word]) -> list[Word]:
    """Add regions to the page, and return the words that are in none."""
    tables, words = find_ruled(drawing.rules, words, page.angle)
    page.regions += tables
    return words


def tables_after_figures(page: Page, drawing: Drawing, words: list[Word]) -> list[Word]:
    tables, words = find_unruled(drawing.rules, words, page.angle, page.sheet.size(page.angle)[1])
    page.regions += tables
    return words


def tables_in_pages(pages: list[Page], body: Style) -> None:
    """After running heads and printed contents have gone."""
    tables = [[region for region in page.regions if isinstance(region, Table)] for page in pages]
    for index, page in enumerate(pages):
        for table in tables[index]:
            _take_turned_lines(table, page)
            if len(table.rows) == 1:
                neighbours = [other for near in tables[max(0, index - 1) : index + 2] for other in near]
                _release_lone_row(table, page, neighbours)
    gather_stray_rows(pages)


def _take_turned_lines(table: Table, page: Page) -> None:
    """The headings of narrow columns are often set on their sides."""
    if len(table.ys) != len(table.rows) + 1:
        return
    taken = set()
    for line in page.lines:
        if line.angle != table.angle:
            left, top, right, bottom = replace(page.sheet, rotation=table.angle).displayed(
                box_around([line]), line.angle
            )
            row, column = bisect(table.ys, (top + bottom) / 2) - 1, bisect(table.xs, (left + right) / 2) - 1
            for index, cells in enumerate(table.rows):
                for cell in cells:
                    if index <= row < index + cell.rows and cell.column <= column < cell.column + cell.columns:
                        cell.lines.append(line)
                        taken.add(id(line))
    if taken:
        page.lines = [line for line in page.lines if id(line) not in taken]
        table.header = count_header_rows(table.rows)


def _release_lone_row(table: Table, page: Page, neighbours: list[Table]) -> None:
    """One row in a frame is a boxed heading or a note, unless a page break has parted it from its table."""
    below = any(line.baseline > table.bottom for line in page.lines)
    above = any(line.baseline < table.top for line in page.lines)
    if (above and below) or not any(len(other.rows) > 1 and same_columns(table, other) for other in neighbours):
        page.regions = [region for region in page.regions if region is not table]
        page.lines = sorted(page.lines + table.lines, key=lambda line: (line.angle != page.angle, line.baseline))


def tables_in_flow(flow: Flow) -> Flow:
    return join_tables(flow)
