import io

import openpyxl
import pytest

from core.errors import Refusal
from core.text.tables import find_table

BODY = "007,Mill Creek,47.1,-122.5\n012,Elk River,46.9,-123.1\n130,Dry Gulch,47.6,-120.2\n"
ROWS = [line.split(",") for line in BODY.splitlines()]
COLUMNS = ["ID", "Name", "Lat", "Long"]


def find(content, **where):
    return find_table(content.encode() if isinstance(content, str) else content, "bridges.csv", **where)


def cells(table):
    return [cells for _, cells in table.lines]


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "top",
    [
        "ID,Name,Lat,Long\n",
        "ID,Name,Lat,Long\n\n",
        "Bridges of the region\nID,Name,Lat,Long\n",
        "Bridges, culverts, and tunnels\n\nID,Name,Lat,Long\n",
        "Bridges,,,\nUpdated:,2025-09-02,By:,Records office\nID,Name,Lat,Long\n",
        ",,Location,\nID,Name,Lat,Long\n",
        "Structure,,Location,\nID,Name,Lat,Long\n",
        "ID,Name,Location,\n,,Lat,Long\n",
        "Bridges\nID,Name,Location,\nID,Name,Lat,Long\n",
    ],
)
@pytest.mark.parametrize("separator", ",;\t|")
def test_the_header_is_found_below_titles_and_in_two_rows(top, separator):
    table = find((top + BODY).replace(",", separator))
    assert (table.columns, cells(table)) == (COLUMNS, ROWS)


@pytest.mark.parametrize(
    ("top", "columns"),
    [
        (
            ",,From,,To,\nID,Name,Route,Mile,Route,Mile\n",
            ["ID", "Name", "From Route", "From Mile", "To Route", "To Mile"],
        ),
        (
            "Bridge,Road,Mile,Span,Rating,\nID,Name,Post,Count,Deck,Pier\n",
            ["Bridge ID", "Road Name", "Mile Post", "Span Count", "Deck", "Pier"],
        ),
        ("ID,Name,A,B,C,Span\n,,,,,(ft)\n", ["ID", "Name", "A", "B", "C", "Span (ft)"]),
        (",Name,A,a,A,2013\n", ["Column 1", "Name", "A", "a (2)", "A (3)", "2013"]),
    ],
)
def test_each_column_gets_a_name_of_its_own(top, columns):
    table = find(top + "1,Elk,5,1.5,5,2.5\n2,Mill,9,3.5,9,4.5\n")
    assert (table.columns, len(table.lines)) == (columns, 2)


def test_a_first_row_with_a_word_for_a_number_is_no_header():
    assert cells(find("ID,Name,Lat,Long\n001,New,TBD,TBD\n" + BODY))[0] == ["001", "New", "TBD", "TBD"]


def test_a_file_without_a_header_is_refused_unless_the_line_is_given():
    with pytest.raises(Refusal, match="seems to have no header: line 1"):
        find(BODY)
    assert find(BODY, header_line=1).columns == ROWS[0]
    with pytest.raises(Refusal, match="Line 9"):
        find(BODY, header_line=9)


def test_repeated_headers_and_closing_notes_are_no_rows():
    table = find(f"ID,Name,Lat,Long\n{BODY}ID,Name,Lat,Long\n{BODY}\nSource: the bridge office\n")
    assert cells(table) == ROWS * 2
    assert table.warnings == ["The notes from line 10 on are left out."]


def test_one_column_is_not_split_and_decimal_commas_are_no_separator():
    assert cells(find("Item\nPipe, concrete\nPipe, steel\nSwale\n")) == [["Pipe, concrete"], ["Pipe, steel"], ["Swale"]]
    assert cells(find("Pipe;Width\nA;1,5\nB;2,5\n")) == [["A", "1,5"], ["B", "2,5"]]


def test_codes_keep_their_zeros_and_digits():
    assert cells(find('Code,Name\n="007",a\n1E5,b\n1.10,c\n')) == [["007", "a"], ["1E5", "b"], ["1.10", "c"]]
    book = openpyxl.Workbook()
    for row in [["Code"], [501], [12345], [1234567890123456], [401.0], [1234567]]:
        book.active.append(row)
    for place, form in {"A2": "00000", "A3": r"000\-0000", "A6": "00000"}.items():
        book.active[place].number_format = form
    assert cells(find(saved(book))) == [["00501"], ["001-2345"], ["1234567890123456"], ["401"], ["1234567"]]


def test_the_fullest_sheet_is_read_unless_another_is_named():
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Bridges")
    for row in [["ID", "Name", "Location"], [None, None, "Lat", "Long"], *ROWS]:
        sheet.append(row)
    for cell_range in ("A1:A2", "B1:B2", "C1:D1"):
        sheet.merge_cells(cell_range)
    table = find(saved(book))
    assert (table.sheet, table.columns, cells(table)) == ("Bridges", COLUMNS, ROWS)
    assert "Only the sheet “Bridges”" in table.warnings[0]
    assert find(saved(book), sheet="Sheet").columns == ["Read me"]
    with pytest.raises(Refusal, match="no visible sheet named “Roads”"):
        find(saved(book), sheet="Roads")
