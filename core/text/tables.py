"""The one table reader: delimited text and workbooks, as people save them, to rows of text."""

import csv
import datetime
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetVisibleEnum,
)

from core.errors import Refusal
from core.text.decoding import decode

MAX_ROWS = 500_000  # several times the largest thesaurus or register that an agency keeps
MAX_UNPACKED_BYTES = 500_000_000  # about what a workbook of that many rows unpacks to
MAX_SHEET_CELLS = 20_000_000  # calamine holds a sheet's whole rectangle in memory, empty cells too
HEADER_SEARCH_ROWS = 50  # room for a title and notes above the header
SEPARATORS = ",;\t|"

_ZIP = b"PK\x03\x04"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)  # zipfile has no one error
_OLE = b"\xd0\xcf\x11\xe0"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_CELL_REFERENCE = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["']""")

_Line = tuple[int, list[str]]


@dataclass(frozen=True, slots=True)
class Row:
    line: int  # where the row starts in the file or sheet, counted from 1
    cells: dict[str, str]  # by column name, which is in lower case
    sheet: str = ""

    @property
    def place(self) -> str:
        """Where the user finds this row, for messages."""
        return f"sheet “{self.sheet}”, row {self.line}" if self.sheet else f"line {self.line}"


def read_table(data: bytes, name: str, required: Sequence[str]) -> list[Row]:
    """The rows below the header, which is the first row that has all the `required` columns (given in lower case).

    Of a workbook, every visible sheet with such a header is read. `name` is the file's name, for messages.
    """
    if data.startswith((_ZIP, _OLE)):
        rows = _workbook_rows(data, name, required)
    else:
        rows = _text_rows(decode(data, name), name, required)
    table = list(islice(rows, MAX_ROWS + 1))
    if len(table) > MAX_ROWS:
        raise Refusal(f"{name} has more than {MAX_ROWS:,} rows. Split it into smaller files.")
    return table


def _text_rows(text: str, name: str, required: Sequence[str]) -> Iterator[Row]:
    if "\0" in text:
        raise Refusal(f"{name} is not a table. Save it as CSV or XLSX.")
    separators = SEPARATORS
    if declared := _SEPARATOR_LINE.match(text):
        separators, text = declared[1], text[declared.end() :]
    tops = {separator: _top(_split(text, separator, name, strict=False)) for separator in separators}
    headers = {separator: header for separator, top in tops.items() if (header := _header(top, required))}
    if not headers:
        raise _no_header(name, required, tops.values())

    def fit(separator: str) -> tuple[int, bool]:
        # A header of one column shows no separator: then it is one that splits none of the values.
        width = len(headers[separator][1])
        return width, width == 1 and all(len(cells) == 1 for _, cells in _split(text, separator, name, strict=False))

    separator = max(headers, key=fit)
    return _rows(_split(text, separator, name, strict=True), headers[separator], name)


def _split(text: str, separator: str, name: str, *, strict: bool) -> Iterator[_Line]:
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text, newline=None))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise Refusal(
                f"{name}, line {start}: a cell opens with a quotation mark and does not end with one, or is longer "
                f"than {csv.field_size_limit():,} characters. Close the quotation, and double any mark inside it."
            ) from error


def _workbook_rows(data: bytes, name: str, required: Sequence[str]) -> Iterator[Row]:
    sheets = _sheets(data, name)
    headers = {sheet: header for sheet, lines in sheets.items() if (header := _header(_top(lines), required))}
    if not headers:
        raise _no_header(name, required, map(_top, sheets.values()))
    for sheet, header in headers.items():
        yield from _rows(sheets[sheet], header, name, sheet)


def _sheets(data: bytes, name: str) -> dict[str, list[_Line]]:
    try:
        if data.startswith(_ZIP):
            _check_size(data, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            sheet.name: _sheet_lines(book, sheet.name)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except PasswordError as error:
        raise Refusal(f"{name} needs a password to open. Save a copy without one.") from error
    except (CalamineError, *_ZIP_ERRORS) as error:
        raise Refusal(
            f"{name} is not a workbook, is damaged or needs a password. Save the table as XLSX or CSV."
        ) from error


def _check_size(data: bytes, name: str) -> None:
    """Refuse a small file that would fill the memory: calamine ends the process where it cannot allocate."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Refusal(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Split it into smaller files.")
        for part in archive.namelist():
            if "worksheets/" not in part:
                continue
            last_column, last_row = (0, b""), 0
            for cell in _CELL_REFERENCE.finditer(archive.read(part)):
                last_column, last_row = max(last_column, (len(cell[1]), cell[1])), max(last_row, int(cell[2]))
            width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(last_column[1])))
            if width * last_row > MAX_SHEET_CELLS:
                raise Refusal(
                    f"A sheet of {name} reaches to cell {last_column[1].decode()}{last_row}, which makes more than "
                    f"{MAX_SHEET_CELLS:,} cells. Delete the rows and columns outside the table."
                )


def _sheet_lines(book: CalamineWorkbook, title: str) -> list[_Line]:
    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:  # ODS
        sheet, merged = book.get_sheet_by_name(title, load_merged_cells=False), []
    values = sheet.to_python(skip_empty_area=False)
    # A cell that is merged down a column holds for each of its rows.
    for (top, column), (bottom, _) in merged:
        for row in values[top + 1 : bottom + 1]:
            row[column : column + 1] = values[top][column : column + 1]
    lines = ((number, [_as_text(value) for value in row]) for number, row in enumerate(values, 1))
    return [(number, cells) for number, cells in lines if any(cells)]


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that a spreadsheet shows: 401, not 401.0
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return str(value).strip()


def _top(lines: Iterable[_Line]) -> list[_Line]:
    return list(islice(lines, HEADER_SEARCH_ROWS))


def _column_names(cells: list[str]) -> list[str]:
    return [" ".join(cell.split()).lower() for cell in cells]


def _header(top: list[_Line], required: Sequence[str]) -> _Line | None:
    named = ((number, _column_names(cells)) for number, cells in top)
    return next(((number, columns) for number, columns in named if set(required) <= set(columns)), None)


def _no_header(name: str, required: Sequence[str], tops: Iterable[list[_Line]]) -> Refusal:
    """Name the columns of the likeliest header: the fullest of the first rows."""
    filled = ([cell for cell in cells if cell] for top in tops for _, cells in top[:5])
    found = max(filled, key=len, default=[])
    if not found:
        return Refusal(f"{name} is empty.")
    missing = " or ".join(f"“{column}”" for column in required if column not in _column_names(found))
    shown = ", ".join(f"“{' '.join(cell.split())[:60]}”" for cell in found[:30])
    return Refusal(f"{name} has no column named {missing}. The columns found are {shown}. Add or rename a column.")


def _rows(lines: Iterable[_Line], header: _Line, name: str, sheet: str = "") -> Iterator[Row]:
    header_line, columns = header
    if repeated := [column for column, count in Counter(columns).items() if column and count > 1]:
        raise Refusal(f"{name} has two columns named “{repeated[0]}”. Rename or remove one.")
    for number, cells in lines:
        # Tables that were pasted together, or printed by page, repeat their header.
        if number <= header_line or (cells[0].lower() == columns[0] and _column_names(cells) == columns):
            continue
        if any(cells[len(columns) :]):
            raise Refusal(
                f"{name}, line {number}: the row has {len(cells)} cells and the header has {len(columns)}. "
                "Put quotation marks around a cell that holds the separator."
            )
        yield Row(number, {column: cell for column, cell in zip_longest(columns, cells, fillvalue="") if column}, sheet)
