"""Rows of cells -> a table in which every value stays under its own column."""

from collections.abc import Sequence
from dataclasses import dataclass

from manuals.reading.blocks import Block

MAX_COLUMNS = 1000  # that one cell may span, as in browsers


@dataclass(slots=True)
class Cell:
    text: str
    html: str
    column: int  # from 0; a row leaves out the columns that a cell from above covers
    colspan: int = 1
    rowspan: int = 1


def table_block(rows: Sequence[Sequence[Cell]], header_rows: int = 0, page: int | None = None) -> Block:
    # A browser cuts a cell off at the end of <thead>, which would shift the cells beside it.
    while any(index + cell.rowspan > header_rows for index, row in enumerate(rows[:header_rows]) for cell in row):
        header_rows -= 1
    head = "".join(_row_html(row, "th") for row in rows[:header_rows])
    body = "".join(_row_html(row, "td") for row in rows[header_rows:])
    html = f"<table>{head and f'<thead>{head}</thead>'}<tbody>{body}</tbody></table>"
    return Block("table", "".join(map(_row_text, rows)), html, page)


def _row_text(row: Sequence[Cell]) -> str:
    texts = {cell.column: " ".join(cell.text.split()) for cell in row}
    return "\t".join(texts.get(column, "") for column in range(max(texts, default=0) + 1)) + "\n"


def _row_html(row: Sequence[Cell], tag: str) -> str:
    cells = []
    for cell in row:
        spans = (("colspan", cell.colspan), ("rowspan", cell.rowspan))
        attributes = "".join(f' {name}="{count}"' for name, count in spans if count > 1)
        cells.append(f"<{tag}{attributes}>{cell.html}</{tag}>")
    return f"<tr>{''.join(cells)}</tr>"
