"""Single characters, as pdf-oxide or PDFium reads them."""

import ctypes
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress, groupby, pairwise, repeat
from operator import attrgetter
from typing import Any

import pypdfium2.raw as pdfium

from manuals.reading.pdf.lines import SCRIPT_SIZE

UNCOUNTED = "-\x02\xad\ufffe\ufffd\u200b"  # the two readers mark line-end hyphens and unknown glyphs differently
UNNAMED = 0xE000  # a private code, which shows as an unknown symbol
HALF_LETTER = re.compile("[\ud800-\udbff]")
LEVEL = 1  # degrees: text that is turned by less stands upright
SAME_PLACE = 0.3  # points between the two readers' positions of one character


@dataclass(slots=True)
class Glyph:
    """It has the names of pdf-oxide's characters, which stand in for it: a manual has a million, too many to copy."""

    char: str
    origin_x: float
    origin_y: float
    advance_width: float
    font_name: str
    font_size: float
    color: tuple[float, ...]
    rotation_degrees: float
    font_weight: str = ""
    is_italic: bool = False


def agrees(text: str, by_pdfium: str) -> bool:
    """Some LaTeX files give only half the code of each mathematical letter. pdf-oxide reads those from the font."""
    if tally(text) == tally(by_pdfium) and not HALF_LETTER.search(by_pdfium):
        return True
    whole, halves = HALF_LETTER.subn("", by_pdfium)
    ours, theirs = Counter(_printed(text)), Counter(_printed(whole))
    return bool(halves) and ours >= theirs and ours.total() > theirs.total()


def misses_rise(glyphs: list[Glyph], text_page: Any) -> bool:
    """Some programs set a superscript by a "text rise", which pdf-oxide ignores: its 10³ would read 103."""
    stretches = [(size, list(alike)) for size, alike in groupby(glyphs, attrgetter("font_size"))]
    for (size, before), (next_size, after) in pairwise(stretches):
        if before[-1].origin_y == after[0].origin_y and min(size, next_size) <= SCRIPT_SIZE * max(size, next_size):
            smaller = after if next_size < size else reversed(before)
            glyph = next((glyph for glyph in smaller if glyph.char.isalnum()), None)
            if glyph and not glyph.rotation_degrees and _stands_elsewhere(glyph, text_page):
                return True
    return False


def _stands_elsewhere(glyph: Glyph, text_page: Any) -> bool:
    """Whether PDFium has this character above or below its place, and not in it."""
    x, y, size, half = ctypes.c_double(), ctypes.c_double(), glyph.font_size, glyph.advance_width / 2
    moved = False
    for ink in (0.3, 1, -0.3):  # the height of its ink if it is on the line, raised or lowered, in units of its size
        index = pdfium.FPDFText_GetCharIndexAtPos(
            text_page.raw, glyph.origin_x + half, glyph.origin_y + ink * size, half, size
        )
        if pdfium.FPDFText_GetCharOrigin(text_page.raw, index, x, y) and abs(x.value - glyph.origin_x) < SAME_PLACE:
            if (rise := abs(y.value - glyph.origin_y)) < SAME_PLACE:
                return False
            moved |= rise < size
    return moved


def tally(text: str) -> tuple[int, int]:
    """The number and the sum of the printed characters' bytes: a checksum that ignores their order."""
    data = _printed(text).encode(errors="ignore")
    return len(data), sum(data)


def _printed(text: str) -> str:
    for char in UNCOUNTED:
        text = text.replace(char, "")
    return "".join(unicodedata.normalize("NFKC", text).split())


def by_angle(glyphs: Iterable[Glyph]) -> dict[int, list[Glyph]]:
    """From top to bottom and left to right. Each is moved to where it would be if the page were turned to suit it."""
    found: dict[int, list[Glyph]] = defaultdict(list)
    for glyph in glyphs:
        angle = round(glyph.rotation_degrees) % 360 if abs(glyph.rotation_degrees) > LEVEL else 0
        if angle:
            cos, sin, x, y = (
                math.cos(math.radians(angle)),
                math.sin(math.radians(angle)),
                glyph.origin_x,
                glyph.origin_y,
            )
            glyph.origin_x, glyph.origin_y = x * cos + y * sin, y * cos - x * sin
        found[angle].append(glyph)
    for alike in found.values():
        alike.sort(key=attrgetter("origin_x"))
        alike.sort(key=attrgetter("origin_y"), reverse=True)
    return found


def turned_glyphs(text_page: Any) -> list[Glyph]:
    indexes = range(text_page.count_chars())
    slanted = compress(indexes, map(pdfium.FPDFText_GetCharAngle, repeat(text_page.raw), indexes))
    return [glyph for glyph in pdfium_glyphs(text_page, slanted) if abs(glyph.rotation_degrees) > LEVEL]


def pdfium_glyphs(text_page: Any, indexes: Iterable[int]) -> list[Glyph]:
    raw, x, y, box = text_page.raw, ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
    glyphs, last_owner, ink = [], 0, ("", 0.0, (0.0, 0.0, 0.0), 0.0)
    for index in indexes:
        code = pdfium.FPDFText_GetUnicode(raw, index)
        if 0xDC00 <= code <= 0xDFFF or (code <= ord(" ") and pdfium.FPDFText_IsGenerated(raw, index)):
            continue
        if 0xD800 <= code <= 0xDBFF:  # the first half of a mathematical letter
            second = pdfium.FPDFText_GetUnicode(raw, index + 1) - 0xDC00
            code = 0x10000 + (code - 0xD800) * 0x400 + second if 0 <= second < 0x400 else UNNAMED
        if (owner := owner_of(raw, index)) != last_owner:
            last_owner, ink = owner, _ink(raw, index)
        pdfium.FPDFText_GetCharOrigin(raw, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(raw, index, box)
        width = box.top - box.bottom if 45 < abs(ink[3]) < 135 else box.right - box.left
        glyphs.append(Glyph(chr(code), x.value, y.value, width, *ink))
    return glyphs


def owner_of(text_page: Any, index: int) -> int:
    """The address of the text object that draws a character, or 0."""
    owner = pdfium.FPDFText_GetTextObject(text_page, index)
    return ctypes.addressof(owner.contents) if owner else 0


def _ink(text_page: Any, index: int) -> tuple[str, float, tuple[float, float, float], float]:
    """The font, size, colour and angle, which hold for a whole text object."""
    matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(256)
    red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint()
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    pdfium.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
    pdfium.FPDFText_GetFillColor(text_page, index, red, green, blue, alpha)
    size = pdfium.FPDFText_GetFontSize(text_page, index) * math.hypot(matrix.c, matrix.d)
    colour = (red.value / 255, green.value / 255, blue.value / 255)
    return name.value.decode("latin-1"), size, colour, math.degrees(math.atan2(matrix.b, matrix.a))
