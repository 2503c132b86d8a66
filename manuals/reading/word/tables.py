"""Word's tables, with their merged cells."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from manuals.reading.grids import MAX_COLUMNS, Cell, table_block
from manuals.reading.paragraphs import Flow, cell_contents, is_all_bold, is_layout
from manuals.reading.word.markup import Element, W, child, integer, is_on, value
from manuals.reading.word.pages import Pages

WRAPPERS = (W + "sdt", W + "sdtContent", W + "customXml")


@dataclass(slots=True)
class Slot:
    """A cell as the file has it, before it is merged with the one above."""

    flow: Flow
    width: int
    continues_above: bool


def read_table(
    table: Element, read_cell: Callable[[Element], Flow], pages: Pages, styles_first_row: bool
) -> tuple[Flow, list[str]]:
    """The table, and the texts of cells that a merged cell covers, which Word does not show."""
    rows = list(_within(table, W + "tr"))
    flows = [_read_row(row, read_cell, pages) for row in rows]
    contents = [[flow for _, flow in row] for row in flows]
    members = [member for row in contents for flow in row for member in flow]
    if not members or is_layout(contents):
        return members, []
    grid: list[list[Cell]] = []
    above: dict[int, Cell] = {}
    covered: list[str] = []
    for row, cells in zip(rows, flows, strict=True):
        own, above = _place(_joined_across(cells), _columns(child(row, W + "trPr"), "gridBefore", 0), above, covered)
        grid.append(own)
    repeated = len(list(takewhile(lambda row: is_on(row, W + "trPr", W + "tblHeader"), rows)))
    bold = len(list(takewhile(is_all_bold, contents)))
    styled = int(styles_first_row and _shows_first_row(table))
    header_rows = next((count for count in (repeated, bold, styled) if 0 < count < len(rows)), 0)
    return [table_block(grid, header_rows, members[0].page)], covered


def _shows_first_row(table: Element) -> bool:
    options = child(table, W + "tblPr", W + "tblLook")
    return options is not None and options.get(W + "firstRow") in ("1", "true")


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


def _columns(properties: Element | None, name: str, least: int) -> int:
    return min(max(integer(value(properties, W + name)), least), MAX_COLUMNS)


def _continues(properties: Element | None, merge: str) -> bool:
    return child(properties, W + merge) is not None and value(properties, W + merge) != "restart"


def _joined_across(cells: list[tuple[Element, Flow]]) -> list[Slot]:
    """Older files merge across a row by marking each further cell, not with a width."""
    slots: list[Slot] = []
    for element, flow in cells:
        properties = child(element, W + "tcPr")
        width = _columns(properties, "gridSpan", 1)
        if slots and _continues(properties, "hMerge"):
            slots[-1].width += width
            slots[-1].flow += flow
        else:
            slots.append(Slot(flow, width, _continues(properties, "vMerge")))
    return slots


def _place(
    slots: list[Slot], column: int, above: dict[int, Cell], covered: list[str]
) -> tuple[list[Cell], dict[int, Cell]]:
    """The cells that start in this row, and by column all that reach it."""
    own = [Cell("", "", 0, column)] if column else []
    reaching: dict[int, Cell] = {}
    for slot in slots:
        text, html = cell_contents(slot.flow)
        cell = above.get(column)
        if cell and cell.colspan == slot.width and slot.continues_above:
            cell.rowspan += 1
            covered.append(text)
        else:
            cell = Cell(text, html, column, slot.width)
            own.append(cell)
        reaching[column] = cell
        column += slot.width
    return own, reaching
