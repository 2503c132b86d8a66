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
from itertools import chain, dropwhile, islice, zip_longest
from typing import TypeVar

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetVisibleEnum,
)

from core.errors import Refusal
from core.text.code_formats import as_shown, code_formats, column_number
from core.text.decoding import decode
from core.text.headers import Header, Line, distinct, guess_header, joined

MAX_ROWS = 500_000  # several times the largest thesaurus or register that an agency keeps
MAX_UNPACKED_BYTES = 500_000_000  # about what a workbook of that many rows unpacks to
MAX_SHEET_CELLS = 20_000_000  # calamine holds a sheet's whole rectangle in memory, empty cells too
HEADER_SEARCH_ROWS = 50  # room for a title and notes above the header
SEPARATORS = ",;\t|"

_T = TypeVar("_T")
_ZIP = b"PK\x03\x04"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError, SyntaxError)  # XML's too
_OLE = b"\xd0\xcf\x11\xe0"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_CELL_REFERENCE = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["']""")
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports keep a spreadsheet from dropping a code's zeros


@dataclass(frozen=True, slots=True)
class Row:
    line: int  # where the row starts in the file or sheet, counted from 1
    cells: dict[str, str]  # by column name, which is in lower case
    sheet: str = ""

    @property
    def place(self) -> str:
        """Where the user finds this row, for messages."""
        return f"sheet “{self.sheet}”, row {self.line}" if self.sheet else f"line {self.line}"


@dataclass(frozen=True)
class Table:
    columns: list[str]  # as they are written
    lines: list[Line]  # each with a cell for every column
    header: Header
    sheet: str
    sheets: list[str]
    warnings: list[str]


def read_table(data: bytes, name: str, required: Sequence[str]) -> list[Row]:
    """The rows below the header, which is the first row that has all the `required` columns (given in lower case).

    Of a workbook, every visible sheet with such a header is read. `name` is the file's name, for messages.
    """
    if data.startswith((_ZIP, _OLE)):
        rows = _workbook_rows(data, name, required)
    else:
        rows = _text_rows(decode(data, name), name, required)
    return _within_limit(rows, name)


def find_table(data: bytes, name: str, sheet: str = "", header_line: int | None = None, header_rows: int = 1) -> Table:
    """A table with any columns. Unless they are given, it is the fullest visible sheet, and its header is guessed."""
    is_workbook = data.startswith((_ZIP, _OLE))
    sheets = {title: lines for title, lines in _sheets(data, name).items() if lines} if is_workbook else {}
    if sheet and sheet not in sheets:
        raise Refusal(f"{name} has no visible sheet named “{sheet}” with anything on it.")
    warnings = []
    if not sheet and len(sheets) > 1:
        sheet = max(sheets, key=lambda title: sum(len(cells) - cells.count("") for _, cells in sheets[title]))
        warnings.append(f"Only the sheet “{sheet}” is read, which is the fullest of {len(sheets)}.")
    sheet = sheet or next(iter(sheets), "")
    lines = iter(sheets.get(sheet, [])) if is_workbook else _text_lines(decode(data, name), name)
    if not (top := _top(lines)):
        raise Refusal(f"{name} is empty.")
    header = guess_header(top) if header_line is None else _given_header(top, header_line, header_rows, name)
    if header.like_data:
        raise Refusal(
            f"{name} seems to have no header: line {header.last} looks like the lines below it. Add a line of column "
            "names, or give that line's number if it is the header."
        )
    repeats = [cells for number, cells in top if header.first <= number <= header.last]
    width = max(map(len, [*repeats, header.names]))
    body = _within_limit((it for it in chain(top, lines) if it[0] > header.last and it[1] not in repeats), name)
    for number, cells in body:
        _check_width(number, cells, width, name)
        cells[width:] = [""] * (width - len(cells))
    if notes := _closing_notes(body, header):
        warnings.append(f"The notes from line {body[-notes][0]} on are left out.")
        del body[-notes:]
    names = header.names + [""] * (width - len(header.names))
    columns = distinct(names, {at for at in range(width) if any(cells[at] for _, cells in body)})
    if len(columns) < width:
        body = [(number, [cells[at] for at in columns.values()]) for number, cells in body]
    return Table(list(columns), body, header, sheet, list(sheets), warnings)


def _within_limit(rows: Iterable[_T], name: str) -> list[_T]:
    table = list(islice(rows, MAX_ROWS + 1))
    if len(table) > MAX_ROWS:
        raise Refusal(f"{name} has more than {MAX_ROWS:,} rows. Split it into smaller files.")
    return table


def _given_header(top: list[Line], line: int, rows: int, name: str) -> Header:
    lines = dict(top)
    if line not in lines:
        raise Refusal(f"Line {line} of {name} is empty, or is not among its first {HEADER_SEARCH_ROWS} filled lines.")
    return Header(line, line + rows - 1, joined(lines[line], lines.get(line + 1, [])) if rows > 1 else lines[line])


def _closing_notes(body: list[Line], header: Header) -> int:
    """How many last lines, such as a source or a total, stand below a gap and are emptier than any row."""
    gaps = (at for at in range(len(body) - 1, max(0, len(body) - 10), -1) if body[at][0] > body[at - 1][0] + 1)
    notes = 0
    for at in gaps:
        fullest = max(len(cells) - cells.count("") for _, cells in body[at:])
        if fullest <= max(1, len(header.names) // 2) and all(
            len(cells) - cells.count("") > fullest for _, cells in body[:at]
        ):
            notes = len(body) - at
    return notes


def _text_lines(text: str, name: str) -> Iterator[Line]:
    text, separators = _separators(text, name)

    def fit(separator: str) -> tuple[int, int]:
        """The right one gives most lines the same number of cells. A single column's is one that splits nothing."""
        widths = [len(cells) for _, cells in _top(_split(text, separator, name, strict=False))]
        below_titles = list(dropwhile(lambda width: width == 1, widths))
        if not below_titles or (widths[0] == 1 and below_titles.count(1) > len(below_titles) / 4):
            return 0, -len(below_titles)
        return max((count, width) for width, count in Counter(widths).items() if width > 1)

    separator = max(separators, key=fit)
    lines = _split(text, separator, name, strict=True)
    if '="' not in text:
        return lines
    return (
        (number, [it[1] if (it := _KEPT_AS_TEXT.fullmatch(cell)) else cell for cell in cells])
        for number, cells in lines
    )


def _separators(text: str, name: str) -> tuple[str, str]:
    """The text without any line that declares its separator, and the separators that it may have."""
    if "\0" in text:
        raise Refusal(f"{name} is not a table. Save it as CSV or XLSX.")
    declared = _SEPARATOR_LINE.match(text)
    return (text[declared.end() :], declared[1]) if declared else (text, SEPARATORS)


def _text_rows(text: str, name: str, required: Sequence[str]) -> Iterator[Row]:
    text, separators = _separators(text, name)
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


def _split(text: str, separator: str, name: str, *, strict: bool) -> Iterator[Line]:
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


def _sheets(data: bytes, name: str) -> dict[str, list[Line]]:
    try:
        if data.startswith(_ZIP):
            _check_size(data, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            sheet.name: _sheet_lines(book, sheet.name, data)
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
            if column_number(last_column[1]) * last_row > MAX_SHEET_CELLS:
                raise Refusal(
                    f"A sheet of {name} reaches to cell {last_column[1].decode()}{last_row}, which makes more than "
                    f"{MAX_SHEET_CELLS:,} cells. Delete the rows and columns outside the table."
                )


def _sheet_lines(book: CalamineWorkbook, title: str, data: bytes) -> list[Line]:
    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:  # ODS
        sheet, merged = book.get_sheet_by_name(title, load_merged_cells=False), []
    values = sheet.to_python(skip_empty_area=False)
    for down, across, form in code_formats(data, title) if data.startswith(_ZIP) else ():
        value = values[down][across] if down < len(values) and across < len(values[down]) else None
        if isinstance(value, int | float) and value >= 0 and value % 1 == 0:
            values[down][across] = as_shown(int(value), form)
    # A cell that is merged down a column holds for each of its rows.
    for (top, column), (bottom, _) in merged:
        for row in values[top + 1 : bottom + 1]:
            row[column : column + 1] = values[top][column : column + 1]
    lines = ((number, [_as_text(value) for value in row]) for number, row in enumerate(values, 1))
    return [(number, cells) for number, cells in lines if any(cells)]


def _as_text(value: object) -> str:
    if isinstance(value, float):
        # The digits that a spreadsheet shows: 401, not 401.0. A long code stays whole.
        return f"{value:.0f}" if 1e15 <= value < 1e21 else f"{value:.15g}"
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return str(value).strip()


def _top(lines: Iterable[Line]) -> list[Line]:
    return list(islice(lines, HEADER_SEARCH_ROWS))


def _column_names(cells: list[str]) -> list[str]:
    return [" ".join(cell.split()).lower() for cell in cells]


def _header(top: list[Line], required: Sequence[str]) -> Line | None:
    named = ((number, _column_names(cells)) for number, cells in top)
    return next(((number, columns) for number, columns in named if set(required) <= set(columns)), None)


def _no_header(name: str, required: Sequence[str], tops: Iterable[list[Line]]) -> Refusal:
    """Name the columns of the likeliest header: the fullest of the first rows."""
    filled = ([cell for cell in cells if cell] for top in tops for _, cells in top[:5])
    found = max(filled, key=len, default=[])
    if not found:
        return Refusal(f"{name} is empty.")
    missing = " or ".join(f"“{column}”" for column in required if column not in _column_names(found))
    shown = ", ".join(f"“{' '.join(cell.split())[:60]}”" for cell in found[:30])
    return Refusal(f"{name} has no column named {missing}. The columns found are {shown}. Add or rename a column.")


def _rows(lines: Iterable[Line], header: Line, name: str, sheet: str = "") -> Iterator[Row]:
    header_line, columns = header
    if repeated := [column for column, count in Counter(columns).items() if column and count > 1]:
        raise Refusal(f"{name} has two columns named “{repeated[0]}”. Rename or remove one.")
    for number, cells in lines:
        # Tables that were pasted together, or printed by page, repeat their header.
        if number <= header_line or (cells[0].lower() == columns[0] and _column_names(cells) == columns):
            continue
        _check_width(number, cells, len(columns), name)
        yield Row(number, {column: cell for column, cell in zip_longest(columns, cells, fillvalue="") if column}, sheet)


def _check_width(number: int, cells: list[str], width: int, name: str) -> None:
    if any(cells[width:]):
        raise Refusal(
            f"{name}, line {number}: the row has {len(cells)} cells and the header has {width}. "
            "Put quotation marks around a cell that holds the separator."
        )
