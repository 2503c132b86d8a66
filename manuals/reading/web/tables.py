"""A web page's tables."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from manuals.reading.grids import MAX_COLUMNS, Cell, table_block
from manuals.reading.paragraphs import Flow, cell_contents, is_all_bold, is_layout
from manuals.reading.web.parsing import Element, whole_number

CELLS = ("td", "th")
GROUPS = ("thead", "tbody", "tfoot")

Row = list[tuple[Element, Flow]]


def read_table(table: Element, read: Callable[[Element], Flow], read_loose: Callable[[str], Flow]) -> Flow:
    """Its caption, and anything else that is in no cell, comes first, as in a browser."""
    outside: Flow = []
    cells: list[Element] = []
    for piece in _pieces(table):
        if isinstance(piece, str):
            outside += read_loose(piece)
        elif piece.tag in CELLS:
            cells.append(piece)
        else:
            outside += read(piece)
    by_row: dict[Element | None, Row] = {row: [] for row in _rows(table)}
    for cell in cells:
        by_row.setdefault(next(cell.iterancestors("tr", "table")), []).append((cell, read(cell)))
    rows = sorted(by_row.values(), key=lambda row: bool(row) and _group(row).tag == "tfoot")
    flows = [[flow for _, flow in row] for row in rows]
    members = [member for row in flows for flow in row for member in flow]
    holds_page = any(next(cell.iter("h1", "h2"), None) is not None for cell in cells if cell.tag == "td")
    if not members or len(cells) == 1 or holds_page or table.get("role") == "presentation" or is_layout(flows):
        return outside + members
    header_rows = len(list(takewhile(_is_header, rows)))
    return [*outside, table_block(_placed(rows), header_rows if header_rows < len(rows) else 0)]


def _holds_rows(element: Element) -> bool:
    """Old pages wrap rows and cells in forms and fonts."""
    if element.tag in (*CELLS, "table"):
        return False
    return element.tag in ("tr", *GROUPS) or any(child.tag in ("tr", *CELLS, *GROUPS) for child in element)


def _pieces(parent: Element) -> Iterator[Element | str]:
    yield parent.text or ""
    for element in parent:
        yield from _pieces(element) if _holds_rows(element) else [element]
        yield element.tail or ""


def _rows(parent: Element) -> Iterator[Element]:
    for element in filter(_holds_rows, parent):
        if element.tag == "tr":
            yield element
        yield from _rows(element)


def _group(row: Row) -> Element:
    return next(row[0][0].iterancestors(*GROUPS, "table"))


def _is_header(row: Row) -> bool:
    if row and (_group(row).tag == "thead" or {cell.tag for cell, flow in row if flow} == {"th"}):
        return True
    return is_all_bold([flow for _, flow in row])


def _placed(rows: list[Row]) -> list[list[Cell]]:
    grid: list[list[Cell]] = []
    reaching: list[tuple[Cell, int]] = []  # cells from above, with the row before which each ends
    group = None
    for index, row in enumerate(rows):
        if row and _group(row) is not group:
            group, reaching = _group(row), []  # no cell reaches out of its group of rows
        reaching = [(cell, end) for cell, end in reaching if end > index]
        taken = {cell.column: cell.colspan for cell, _ in reaching}
        for cell, _ in reaching:
            cell.rowspan += 1
        grid.append([])
        column = 0
        for element, flow in row:
            while column in taken:
                column += taken[column]
            cell = Cell(*cell_contents(flow), column, min(whole_number(element.get("colspan"), 1) or 1, MAX_COLUMNS))
            reaching.append((cell, index + (whole_number(element.get("rowspan"), 1) or len(rows))))
            grid[-1].append(cell)
            column += cell.colspan
    return grid
