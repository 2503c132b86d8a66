"""Word's tables, with their merged cells."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import takewhile

from manuals.reading.grids import Cell, table_block
from manuals.reading.paragraphs import Flow, Paragraph, contents_of
from manuals.reading.word.markup import Element, W, child, integer, is_on, value
from manuals.reading.word.pages import Pages

WRAPPERS = (W + "sdt", W + "sdtContent", W + "customXml")
MAX_COLUMNS = 1000  # Word allows 63 cells in a row, on a grid that may be finer
LAYOUT_COLUMNS = 2  # a table that is no wider and holds headings lays out a page: its cells are not data


def read_table(table: Element, read_cell: Callable[[Element], Flow], pages: Pages) -> Flow:
    rows = list(_within(table, W + "tr"))
    flows = [_read_row(row, read_cell, pages) for row in rows]
    members = [member for row in flows for _, flow in row for member in flow]
    if not members:
        return []
    page = members[0].page
    if _is_layout(flows):
        return members
    grid: list[list[Cell]] = []
    above: dict[int, Cell] = {}
    for row, cells in zip(rows, flows, strict=True):
        own, above = _place(cells, _columns(child(row, W + "trPr"), "gridBefore", 0), above)
        grid.append(own)
    header_rows = len(list(takewhile(lambda row: is_on(row, W + "trPr", W + "tblHeader"), rows)))
    if header_rows in (0, len(rows)):
        header_rows = len(list(takewhile(_is_bold, flows))) % len(rows)
    return [table_block(grid, header_rows, page)]


def _within(parent: Element, tag: str) -> Iterator[Element]:
    for element in parent.iterchildren(tag, *WRAPPERS):
        yield from [element] if element.tag == tag else _within(element, tag)


def _read_row(row: Element, read_cell: Callable[[Element], Flow], pages: Pages) -> list[tuple[Element, Flow]]:
    """A row that runs over a page has the same break noted in several cells."""
    top, ends, cells = replace(pages), [pages.current], []
    for cell in _within(row, W + "tc"):
        pages.current, pages.after_typed_break = top.current, top.after_typed_break
        cells.append((cell, read_cell(cell)))
        ends.append(pages.current)
    pages.current = max(ends)
    pages.write()
    return cells


def _is_layout(rows: list[list[tuple[Element, Flow]]]) -> bool:
    """Whether headings lead text inside single cells, or sit in a box of their own."""
    if max(map(len, rows)) > LAYOUT_COLUMNS:
        return False
    flows = [flow for row in rows for _, flow in row if flow]
    headed = [flow for flow in flows if any(isinstance(member, Paragraph) and member.level for member in flow)]
    return bool(headed) and (len(rows) == 1 or max(map(len, rows)) == 1)


def _is_bold(row: list[tuple[Element, Flow]]) -> bool:
    members = [member for _, flow in row for member in flow]
    return bool(members) and all(isinstance(member, Paragraph) and member.is_bold for member in members)


def _columns(properties: Element | None, name: str, least: int) -> int:
    return min(max(integer(value(properties, W + name)), least), MAX_COLUMNS)


def _continues(properties: Element | None, merge: str) -> bool:
    return child(properties, W + merge) is not None and value(properties, W + merge) != "restart"


def _place(
    cells: list[tuple[Element, Flow]], column: int, above: dict[int, Cell]
) -> tuple[list[Cell], dict[int, Cell]]:
    """The cells that start in this row, and by column all that reach it."""
    own = [Cell("", "", 0, column)] if column else []
    reaching: dict[int, Cell] = {}
    merged: list[tuple[Element | None, int, Flow]] = []
    for element, flow in cells:
        properties = child(element, W + "tcPr")
        width = _columns(properties, "gridSpan", 1)
        if merged and _continues(properties, "hMerge"):
            properties, earlier_width, earlier_flow = merged.pop()
            width, flow = width + earlier_width, earlier_flow + flow
        merged.append((properties, width, flow))
    for properties, width, flow in merged:
        cell = above.get(column)
        if cell and cell.colspan == width and _continues(properties, "vMerge"):
            cell.rowspan += 1  # Word shows nothing of a covered cell, whatever it holds
        else:
            cell = Cell(*_contents(flow), column, width)
            own.append(cell)
        reaching[column] = cell
        column += width
    return own, reaching


def _contents(flow: Flow) -> tuple[str, str]:
    text, html = contents_of(flow)
    is_one_paragraph = len(flow) == 1 and isinstance(flow[0], Paragraph) and html.startswith("<p>")
    return text, html.removeprefix("<p>").removesuffix("</p>") if is_one_paragraph else html
