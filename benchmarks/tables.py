"""The share of table cells that the PDF reader gets right, against the Word files from which the PDFs were made.

The truth is read with python-docx. Every cell with text counts, in every table of two or more rows and columns.
Each true table is compared with the one table of ours, at the one offset of rows, that agrees with it most. A cell is
right if its whole text is in the same row and column there, so a missed table, a table left in parts and every row
below a split one count as wrong. Only letters, digits and the signs of numbers are compared, since Word keeps bullets
and list numbers out of a cell's text.
"""

import re
import unicodedata
from argparse import Namespace
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path

import docx

from benchmarks.sites import DATA, print_table
from manuals.reading.pdf.reader import read_pdf

Cells = dict[tuple[int, int], str]

HAIR = 7  # points
COMPARED = re.compile(r"[^\W_]|[.,/-](?=\d)|[<>≤≥%]")


def _plain(text: str) -> str:
    return "".join(COMPARED.findall("".join(unicodedata.normalize("NFKC", text).casefold().split())))


def true_tables(path: Path) -> list[Cells]:
    tables = []
    for table in docx.Document(str(path)).element.body.xpath(".//w:tbl[not(ancestor::w:tbl)]"):
        # Word's grid has a column for every place where a cell starts, even a hair's breadth from another.
        columns = [0, *accumulate(column.w is None or column.w.pt > HAIR for column in table.tblGrid.gridCol_lst)]
        texts = {
            (row, columns[cell.grid_offset]): _plain("".join(node.text or "" for node in cell.xpath(".//w:t")))
            for row, cells in enumerate(table.tr_lst)
            for cell in cells.tc_lst
        }
        starts = sorted({column for _, column in texts})
        if len(starts) > 1 and len(table.tr_lst) > 1:
            tables.append({(row, starts.index(column)): text for (row, column), text in texts.items() if text})
    return tables


def read_tables(path: Path) -> list[Cells]:
    """Those shown as pictures have no cells."""
    return [
        {
            (row, column): _plain(text)
            for row, line in enumerate(block.text.split("\n"))
            for column, text in enumerate(line.split("\t"))
        }
        for block in read_pdf(path).blocks
        if block.kind == "table" and "<table" in block.html
    ]


def cells_right(truth: Cells, tables: list[Cells]) -> int:
    rows = defaultdict(list)
    for (row, column), text in truth.items():
        rows[column, text].append(row)
    agreeing = Counter(
        (index, row - true_row)
        for index, table in enumerate(tables)
        for (row, column), text in table.items()
        for true_row in rows.get((column, text), ())
    )
    return max(agreeing.values(), default=0)


def run(options: Namespace) -> None:
    rows, right, total = [], 0, 0
    for word in sorted((DATA / "manuals" / "docx").glob("*.docx")):
        twin = DATA / "manuals" / "pdf" / f"{word.stem}.pdf"
        if twin.exists() and (truths := true_tables(word)):
            tables = read_tables(twin)
            found, cells = sum(cells_right(truth, tables) for truth in truths), sum(map(len, truths))
            rows.append([twin.name, str(len(truths)), str(cells), f"{found / cells:.1%}"])
            right, total = right + found, total + cells
    rows.append(["All", "", str(total), f"{right / total:.1%}"] if total else ["skipped: set MILEPOST_TEST_DATA"])
    print_table("Table cells in the right row and column", ["File", "Tables", "Cells", "Right"], rows)
