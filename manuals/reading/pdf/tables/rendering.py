"""A table -> blocks."""

from manuals.reading import grids
from manuals.reading.blocks import Block, Box
from manuals.reading.pdf.crops import crop_html, source_link
from manuals.reading.pdf.markup import Spelling, as_html, as_text
from manuals.reading.pdf.model import Inset, Line, Page, Style, box_around
from manuals.reading.pdf.paragraphs import MARKER
from manuals.reading.pdf.tables.model import Cell, Table
from manuals.reading.pdf.tables.pieces import VALUE

INDENT = "\u2003"


def table_blocks(table: Table, page: Page, spelling: Spelling, body: Style) -> list[Block]:
    rows = [[_cell(cell, spelling, body) for cell in row] for row in table.rows]
    block = grids.table_block(rows, min(table.header, len(rows) - 1), page.number)
    places = [_place(part) for part in [Inset(table, page), *table.continued]]
    _, block.box, turn = places[0]
    if table.faithful:
        block.html += f'<p class="source">{" ".join(source_link(*place) for place in places)}</p>'
    else:
        block.html = f"<figure>{crop_html(page.number, block.box, block.text, turn)}</figure>"
    return [block]


def _place(part: Inset) -> tuple[int, Box, int]:
    """The page, the box on it, and the turn that makes it upright."""
    sheet, angle = part.page.sheet, part.region.angle
    return part.page.number, sheet.displayed(box_around([part.region]), angle), (angle - sheet.rotation) // 90 * 90


def _cell(cell: Cell, spelling: Spelling, body: Style) -> grids.Cell:
    if len(cell.lines) < 2:
        parts = [line.runs for line in cell.lines]
    else:
        starts = [index for index, line in enumerate(cell.lines) if not index or _starts_anew(line)]
        parts = [spelling.unwrap(cell.lines[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=True)]
    html = INDENT * cell.indent + "<br>".join([as_html(runs, code=not body.mono) for runs in parts])
    return grids.Cell(" ".join(map(as_text, parts)), html, cell.column, cell.columns, cell.rows)


def _starts_anew(line: Line) -> bool:
    return bool(MARKER.match(line.text) or VALUE.match(line.text))
