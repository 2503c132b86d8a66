"""The file, and what is drawn on its pages.

pdf-oxide is the fast reader. PDFium decides whether a file opens, and reads any page on which the two disagree.
Characters are taken one by one, because pdf-oxide's spans run table cells together and drop repeated digits.
"""

import ctypes
import math
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import pdf_oxide
import pypdfium2
import pypdfium2.raw as pdfium

from core.errors import Refusal
from manuals.reading.pdf.model import Sheet

MAX_PAGES = 10_000
DAMAGED = "This PDF is damaged or incomplete, or it is not a PDF. Save or download it again."
UNCOUNTED = "-\xad\ufffe\ufffd\u200b"  # the two readers mark line-end hyphens and unknown glyphs differently
BOLD_WEIGHTS = {"SemiBold", "Bold", "ExtraBold", "Black"}
TAIL_BYTES = 1 << 16  # the end marker may be followed by padding or a signature


class Ink(NamedTuple):
    """What is asked of a character only once for each word. It has the names of pdf-oxide's characters."""

    font_weight: str
    is_italic: bool
    is_monospace: bool
    color: tuple[float, ...]


# x, y, width, character, font name, size, angle in degrees. A plain tuple, since a manual has a million.
Glyph = tuple[float, float, float, str, str, float, float]
_glyph = attrgetter("origin_x", "origin_y", "advance_width", "char", "font_name", "font_size", "rotation_degrees")


class Bookmark(NamedTuple):
    title: str
    level: int  # from 1
    page: int  # from 1


class Source:
    def __init__(self, path: Path) -> None:
        self.pdfium = _open(path)
        self.oxide: Any = None
        pdf_oxide.disable_logging()
        with _oxide_may_fail():
            self.oxide = pdf_oxide.PdfDocument(str(path))

    def __len__(self) -> int:
        return len(self.pdfium)

    def close(self) -> None:
        self.pdfium.close()

    def text(self, index: int) -> tuple[Sheet, list[Glyph], list[Ink]]:
        """A page's characters, and the ink of each."""
        try:
            page = self.pdfium[index]
        except pypdfium2.PdfiumError as error:
            raise Refusal(f"Page {index + 1} of this PDF is damaged. Save or download the file again.") from error
        text_page = page.get_textpage()
        sheet = Sheet(*page.get_bbox(), page.get_rotation())  # type: ignore[call-arg]
        inks = self._from_oxide("extract_chars", index)
        glyphs = list(map(_glyph, inks))
        turned = any(abs(angle) > 1 for angle in {glyph[6] for glyph in glyphs})  # pdf-oxide gives these no width
        if turned or _tally("".join([glyph[3] for glyph in glyphs])) != _tally(text_page.get_text_range()):
            pairs = list(_pdfium_glyphs(text_page))
            glyphs, inks = [glyph for glyph, _ in pairs], [ink for _, ink in pairs]
        page.close()
        return sheet, glyphs, inks

    def paths(self, index: int) -> list[dict[str, Any]]:
        return self._from_oxide("extract_paths", index)

    def bookmarks(self) -> list[Bookmark]:
        marks = []
        for mark in self.pdfium.get_toc():
            destination = mark.get_dest()
            if destination and (index := destination.get_index()) is not None:
                marks.append(Bookmark(mark.get_title(), mark.level + 1, index + 1))
        return marks

    def _from_oxide(self, method: str, index: int) -> list[Any]:
        found: list[Any] = []
        if self.oxide is not None:
            with _oxide_may_fail():
                found = getattr(self.oxide, method)(index)
        return found


@contextmanager
def _oxide_may_fail() -> Iterator[None]:
    """PDFium then supplies the text. A Rust panic is no `Exception`, and its class cannot be imported."""
    try:
        yield
    except BaseException as error:
        if not isinstance(error, OSError | RuntimeError | ValueError) and type(error).__name__ != "PanicException":
            raise


def _open(path: Path) -> Any:
    size = path.stat().st_size
    if not size:
        raise Refusal("This file is empty. Save or download it again.")
    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Refusal("This PDF needs a password to open. Save a copy without one and import that.") from error
        raise Refusal(DAMAGED) from error
    with path.open("rb") as file:
        file.seek(max(0, size - TAIL_BYTES))
        tail = file.read()
    # PDFium opens what is left of an interrupted download, and the missing pages would go unnoticed.
    if tail.rfind(b"%%EOF") <= tail.rfind(b"endobj"):
        document.close()
        raise Refusal(DAMAGED)
    if (count := len(document)) > MAX_PAGES:
        document.close()
        raise Refusal(f"This PDF has {count:,} pages, and the limit is {MAX_PAGES:,}. Split it into smaller files.")
    return document


def _tally(text: str) -> tuple[int, int]:
    """The number and the sum of the printed characters' bytes: a checksum that ignores their order."""
    for char in UNCOUNTED:
        text = text.replace(char, "")
    data = "".join(unicodedata.normalize("NFKC", text).split()).encode(errors="ignore")
    return len(data), sum(data)


def _pdfium_glyphs(text_page: Any) -> Iterator[tuple[Glyph, Ink]]:
    x, y, matrix, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX(), pdfium.FS_RECTF()
    name, flags, colour = ctypes.create_string_buffer(256), ctypes.c_int(), [ctypes.c_uint() for _ in range(4)]
    raw = text_page.raw
    text = "".join(chr(pdfium.FPDFText_GetUnicode(raw, index)) for index in range(text_page.count_chars()))
    for index, char in enumerate(text):
        if "\ud800" <= char <= "\udfff":  # half of a mathematical letter
            char = text[index : index + 2].encode("utf-16", "surrogatepass").decode("utf-16", "ignore") * (
                char < "\udc00"
            )
        if not char or pdfium.FPDFText_IsGenerated(raw, index):
            continue
        pdfium.FPDFText_GetCharOrigin(raw, index, x, y)
        pdfium.FPDFText_GetMatrix(raw, index, matrix)
        pdfium.FPDFText_GetLooseCharBox(raw, index, box)
        pdfium.FPDFText_GetFontInfo(raw, index, name, len(name), flags)
        pdfium.FPDFText_GetFillColor(raw, index, *colour)
        size = pdfium.FPDFText_GetFontSize(raw, index) * math.hypot(matrix.c, matrix.d)
        width = box.right - box.left if abs(matrix.a) >= abs(matrix.b) else box.top - box.bottom
        angle = math.degrees(math.atan2(matrix.b, matrix.a))
        ink = Ink("", False, False, tuple(part.value / 255 for part in colour[:3]))
        yield (x.value, y.value, width, char, name.value.decode("latin-1"), size, angle), ink
