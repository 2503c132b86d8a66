"""The file, and what is drawn on its pages.

pdf-oxide is the fast reader. PDFium decides whether a file opens, and reads any page on which the two disagree.
Characters are taken one by one, because pdf-oxide's spans run table cells together and drop repeated digits.
"""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import pdf_oxide
import pypdfium2
import pypdfium2.raw as pdfium

from core.errors import Refusal
from manuals.reading.pdf.glyphs import LEVEL, Glyph, agrees, by_angle, misses_rise, pdfium_glyphs, tally, turned_glyphs
from manuals.reading.pdf.hidden import hidden_characters, may_hide_text
from manuals.reading.pdf.ligatures import has_cut_ligatures, with_named_ligatures
from manuals.reading.pdf.model import Sheet

MAX_PAGES = 10_000
DAMAGED = "This PDF is damaged or incomplete, or it is not a PDF. Save or download it again."
TAIL_BYTES = 1 << 16  # the end marker may be followed by padding or a signature
PAGES_PER_OPENING = 300  # the readers keep about 0.2 MB of each page until the file is closed
MARK_SAMPLE = 25  # a tagged page has a mark on one character in this many, at least


@dataclass(slots=True)
class Content:
    """What is drawn on a page."""

    sheet: Sheet
    paths: list[dict[str, Any]]
    glyphs: dict[int, list[Glyph]] = field(default_factory=dict)  # as `by_angle` gives them
    hidden: dict[int, list[Glyph]] = field(default_factory=dict)
    marks: dict[int, tuple[float, float]] = field(default_factory=dict)
    damaged: bool = False


class _Complaints(logging.Handler):
    """Both readers return what they can of a broken stream. Only pdf-oxide's log tells of it."""

    def __init__(self) -> None:
        super().__init__()
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.name.startswith("pdf_oxide.decoders"):
            self.messages.append(record.getMessage())


_complaints = _Complaints()
logging.getLogger("pdf_oxide").addHandler(_complaints)
logging.getLogger("pdf_oxide").propagate = False
pdf_oxide.set_log_level("warn")


class Bookmark(NamedTuple):
    title: str
    level: int  # from 1
    page: int  # from 1


class Source:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._load()

    def _load(self) -> None:
        self._pages_read = 0
        self.pdfium = _open(self.path)
        self._loaded: tuple[int, Any] = (-1, None)

    @cached_property
    def oxide(self) -> Any:
        """It holds the whole file. It is opened late, so that workers do not inherit a copy."""
        with _oxide_may_fail():
            return pdf_oxide.PdfDocument(str(self.path))
        return None

    def __len__(self) -> int:
        return len(self.pdfium)

    def close(self) -> None:
        self.pdfium.close()
        vars(self).pop("oxide", None)

    def page(self, index: int) -> Any:
        """PDFium's page, which stays open until another is asked for."""
        if index != self._loaded[0]:
            try:
                page = self.pdfium[index]
            except pypdfium2.PdfiumError as error:
                raise Refusal(f"Page {index + 1} of this PDF is damaged. Save or download the file again.") from error
            if self._loaded[1] is not None:
                self._loaded[1].close()
            self._loaded = index, page
        return self._loaded[1]

    def sheet(self, index: int) -> Sheet:
        page = self.page(index)
        return Sheet(*page.get_bbox(), page.get_rotation())  # type: ignore[call-arg]

    def content(self, index: int) -> Content:
        if self._pages_read == PAGES_PER_OPENING:
            self.close()
            self._load()
        self._pages_read += 1
        page = self.page(index)
        _complaints.messages.clear()
        content = Content(self.sheet(index), self.paths(index))
        # In an encrypted file it also complains of sound streams, but recovers no part of those.
        content.damaged = any(
            "partial" in message or not pdfium.FPDFPage_CountObjects(page.raw) for message in _complaints.messages
        )
        glyphs = self._from_oxide("extract_chars", index)
        if any(glyph.mcid is not None for glyph in glyphs[::MARK_SAMPLE]):
            marked = {glyph.mcid: glyph for glyph in reversed(glyphs)}
            content.marks = {mark: (it.origin_x, it.origin_y) for mark, it in marked.items() if mark is not None}
        text = "".join([glyph.char for glyph in glyphs])
        if has_cut_ligatures(glyphs, text):
            _read_mended(with_named_ligatures(self.pdfium, index), content)
        else:
            _read_text(page, content, glyphs, text)
        return content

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


def _read_mended(file: bytes, content: Content) -> None:
    glyphs: list[Any] = []
    with _oxide_may_fail():
        glyphs += pdf_oxide.PdfDocument.from_bytes(file).extract_chars(0)
    with closing(pypdfium2.PdfDocument(file)) as document:
        _read_text(document[0], content, glyphs, "".join([glyph.char for glyph in glyphs]))


def _read_text(page: Any, content: Content, glyphs: list[Glyph], text: str) -> None:
    """From pdf-oxide's glyphs, whose characters are `text`, as far as PDFium bears them out."""
    with closing(page.get_textpage()) as text_page:
        hidden = hidden_characters(page, text_page) if may_hide_text(content.paths) else set()
        by_pdfium = text_page.get_text_range(errors="surrogatepass")
        if hidden or not agrees(text, by_pdfium) or misses_rise(glyphs, text_page):
            shown = [index for index in range(text_page.count_chars()) if index not in hidden]
            content.glyphs = by_angle(pdfium_glyphs(text_page, shown))
            content.hidden = by_angle(pdfium_glyphs(text_page, sorted(hidden)))
        elif any(map(attrgetter("rotation_degrees"), glyphs)):  # pdf-oxide gives turned characters no width
            upright = [glyph for glyph in glyphs if abs(glyph.rotation_degrees) <= LEVEL]
            turned = turned_glyphs(text_page)
            if tally("".join([glyph.char for glyph in upright + turned])) == tally(text):
                content.glyphs = {0: upright, **by_angle(turned)}
            else:
                content.glyphs = by_angle(pdfium_glyphs(text_page, range(text_page.count_chars())))
        else:
            content.glyphs = {0: glyphs}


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
