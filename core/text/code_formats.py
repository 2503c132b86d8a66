"""The zeros that a workbook shows before a number, as in a postcode. They are its format, which calamine drops."""

import io
import re
import zipfile
from collections.abc import Iterator

from defusedxml.ElementTree import fromstring

_CODE_FORMAT = re.compile(r"0[0\- /]+")
_CELL = re.compile(rb"<(?:\w+:)?c\s[^>]*>")
_PLACE = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["']""")
_STYLE = re.compile(rb"""\ss=["'](\d+)["']""")
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def column_number(letters: bytes) -> int:
    """Counted from 1."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def code_formats(data: bytes, title: str) -> Iterator[tuple[int, int, str]]:
    """The row and column, counted from 0, and the format of each cell of a sheet that is formatted like “000-00”."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if not {"xl/styles.xml", "xl/workbook.xml"} <= set(archive.namelist()):
            return
        styles = fromstring(archive.read("xl/styles.xml"))
        formats = {
            it.get("numFmtId"): re.sub(r'[\\"]', "", it.get("formatCode", ""))
            for it in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        used = (formats.get(it.get("numFmtId"), "") for it in styles.iterfind("{*}cellXfs/{*}xf"))
        codes = {style: form for style, form in enumerate(used) if _CODE_FORMAT.fullmatch(form)}
        if not codes:
            return
        sheets = fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        relation = next((it.get(_RELATION) for it in sheets if it.get("name") == title), None)
        relations = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = [it.get("Target", "") for it in relations if it.get("Id") == relation]
        cells = archive.read("xl/" + parts[0].removeprefix("/xl/")) if parts else b""
    for cell in _CELL.finditer(cells):
        if (style := _STYLE.search(cell[0])) and int(style[1]) in codes and (place := _PLACE.search(cell[0])):
            yield int(place[2]) - 1, column_number(place[1]) - 1, codes[int(style[1])]


def as_shown(number: int, form: str) -> str:
    digits = list(f"{number:0{form.count('0')}d}")
    shown = [digits.pop() if mark == "0" else mark for mark in reversed(form)]
    return "".join([*digits, *reversed(shown)])
