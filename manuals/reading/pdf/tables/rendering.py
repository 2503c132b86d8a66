"""A table -> blocks."""

from manuals.reading.blocks import Block
from manuals.reading.pdf.markup import Spelling, as_html, as_text
from manuals.reading.pdf.model import Page, Style, box_around
from manuals.reading.pdf.paragraphs import MARKER
from manuals.reading.pdf.tables.model import Cell, Table
from manuals.reading.pdf.tables.ruled import VALUE

MOST_HEADER_ROWS = 4


def table_blocks(table: Table, page: Page, spelling: Spelling, body: Style) -> list[Block]:
    box = page.sheet.displayed(box_around([table]), table.angle)
    return [Block("table", *_table(table, spelling, body), page.number, box=box)]


def _table(table: Table, spelling: Spelling, body: Style) -> tuple[str, str]:
    header = _header_rows(table.rows)
    text, rows = "", []
    for index, row in enumerate(table.rows):
        cells = [_cell(cell, "th" if index < header else "td", spelling, body) for cell in row]
        text += "\t".join(words for words, _ in cells) + "\n"
        rows.append(f"<tr>{''.join(html for _, html in cells)}</tr>")
    head = f"<thead>{''.join(rows[:header])}</thead>" if header else ""
    return text, f"<table>{head}<tbody>{''.join(rows[header:])}</tbody></table>"


def _cell(cell: Cell, tag: str, spelling: Spelling, body: Style) -> tuple[str, str]:
    starts = [i for i, line in enumerate(cell.lines) if not i or MARKER.match(line.text) or line.text[0].isdigit()]
    parts = [spelling.unwrap(cell.lines[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=False)]
    spans = "".join(f' {name}="{n}"' for name, n in (("colspan", cell.columns), ("rowspan", cell.rows)) if n > 1)
    html = "<br>".join(as_html(runs, code=not body.mono) for runs in parts)
    return " ".join(map(as_text, parts)).replace("\t", " "), f"<{tag}{spans}>{html}</{tag}>"


def _header_rows(rows: list[list[Cell]]) -> int:
    """The bold rows at the top, or the words above rows of figures. No cell reaches from them into the body."""
    header = 0
    figures = [any(VALUE.fullmatch(line.text) for cell in row for line in cell.lines[:1]) for row in rows]
    reach = int(not figures[0] and sum(figures) * 2 >= len(rows) - 1)
    for index, row in enumerate(rows[: min(MOST_HEADER_ROWS, len(rows) - 1)]):
        bold = [line.style.bold for cell in row for line in cell.lines]
        if sum(bold) * 2 <= len(bold) and index >= reach:
            break
        reach = max([reach, *(index + cell.rows for cell in row)])
        if reach <= index + 1:
            header = index + 1
    return header
