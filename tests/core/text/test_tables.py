import datetime
import io
import zipfile

import openpyxl
import pytest

from core.errors import Refusal
from core.text import tables
from core.text.tables import read_table

CLEAN = 'Term,Note\nCafé pond,"45°; wet, ±2 in"\nSwale,\n'
CELLS = [{"term": "Café pond", "note": "45°; wet, ±2 in"}, {"term": "Swale", "note": ""}]


def read(content):
    return read_table(content.encode() if isinstance(content, str) else content, "terms.csv", ["term"])


def workbook(rows, change=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        'Term;Note\nCafé pond;"45°; wet, ±2 in"\nSwale',
        " TERM \tnote\nCafé pond\t45°; wet, ±2 in\nSwale\t\t\n",
        "sep=^\nTerm^Note\nCafé pond^45°; wet, ±2 in\nSwale^\n",
        'Term, Note\nCafé pond, "45°; wet, ±2 in" \n,\nTerm,Note\nSwale,\n',
        "Terms; drainage, roads, and more\n\n" + CLEAN,
        workbook([["Our terms"], [], [None, "Term", "Note"], [None, "Café pond", "45°; wet, ±2 in"], [None, "Swale"]]),
    ],
    ids=lambda content: repr(content[:8]),
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert [row.cells for row in read(content)] == CELLS


def test_rows_keep_the_line_on_which_they_start():
    rows = read('sep=,\nTitle\nterm,note\n\na,"two\nlines"\nb,\n')
    assert [row.place for row in rows] == ["line 5", "line 7"]


def test_a_single_column_is_not_split_at_commas():
    assert [row.cells["term"] for row in read("term\nPipe, concrete\nSwale\n")] == ["Pipe, concrete", "Swale"]


def test_numbers_and_dates_of_a_workbook_become_text():
    rows = read(workbook([["term"], [401], [0.1 + 0.2], ["007"], [datetime.date(2024, 2, 1)]]))
    assert [row.cells["term"] for row in rows] == ["401", "0.3", "007", "2024-02-01"]


def test_an_opendocument_sheet_is_read():
    rows = "".join(
        f'<table:table-row><table:table-cell office:value-type="string"><text:p>{text}</text:p>'
        "</table:table-cell></table:table-row>"
        for text in ("Term", "Café")
    )
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Terms">{rows}</table:table>')
    assert [row.cells for row in read(saved.getvalue())] == [{"term": "Café"}]


def test_a_merged_cell_holds_for_each_of_its_rows():
    rows = read(workbook([["facet", "term"], ["BMP", "a"], [None, "b"]], lambda book: book.active.merge_cells("A2:A3")))
    assert [row.cells["facet"] for row in rows] == ["BMP", "BMP"]


def test_every_visible_sheet_with_the_header_is_read():
    def add_sheets(book):
        for title in ("Pipes", "Old", "Ponds"):
            sheet = book.create_sheet(title)
            sheet["A2"], sheet["A3"] = "term", title
        book["Old"].sheet_state = "hidden"

    rows = read(workbook([["Instructions"]], add_sheets))
    assert [row.place for row in rows] == ["sheet “Pipes”, row 3", "sheet “Ponds”, row 3"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("Title\nName;Kind\na;b\n", "no column named “term”. The columns found are “Name”, “Kind”"),
        ("term,Term\na,b\n", "two columns named “term”"),
        ("term,note\na,b\nc,wet, cold\n", "line 3: the row has 3 cells"),
        ('term,note\na,"open\nb,c\n', "line 2: a cell opens with a quotation mark"),
        (b"PK\x03\x04broken", "not a workbook"),
        (b"\xd0\xcf\x11\xe0broken", "not a workbook"),
        (workbook([["term"], ["a"]], lambda book: book.active.cell(1_000_000, 16_384, "x")), "cell XFD1000000"),
    ],
    ids=lambda value: repr(value[:8]),
)
def test_a_bad_table_is_refused_with_the_cause(content, message):
    with pytest.raises(Refusal, match=message):
        read(content)


@pytest.mark.parametrize(("limit", "message"), [("MAX_ROWS", "more than 2 rows"), ("MAX_UNPACKED_BYTES", "unpacks")])
def test_a_table_past_a_limit_is_refused(monkeypatch, limit, message):
    monkeypatch.setattr(tables, limit, 2)
    with pytest.raises(Refusal, match=message):
        read(workbook([["term"], ["a"], ["b"], ["c"]]))
