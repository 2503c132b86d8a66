"""Choosing a file's reader. Each reader's libraries load only for it."""

import re
from collections.abc import Callable
from pathlib import Path

from core.errors import Refusal
from manuals.reading.blocks import Document

_HTML = (".html", ".htm", ".xhtml")
_MARKDOWN = (".md", ".markdown")
_TEXT = (*_HTML, *_MARKDOWN, ".txt")
SUFFIXES = (".pdf", ".docx", ".docm", ".doc", ".odt", ".rtf", *_TEXT)
LARGEST_FILE = 1024**3
_PDF_HEADER_WITHIN = 1024  # bytes; PDF viewers allow this much to come first
_WEB_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.I)


def check_file(name: str, size: int) -> None:
    """The refusals that need no reading."""
    if Path(name).suffix.lower() not in SUFFIXES:
        raise Refusal(f"{name}: this type of file cannot be read. Use PDF, Word, OpenDocument text, HTML or Markdown.")
    if not size:
        raise Refusal(f"{name}: the file is empty.")
    if size > LARGEST_FILE:
        raise Refusal(f"{name}: the file is over {LARGEST_FILE // 1024**3} GB. Split it into chapters.")


def read(path: Path, progress: Callable[[float], None]) -> Document:
    """Content decides where it can, since people rename files."""
    from manuals.reading.older_formats import older_format, read_older

    with path.open("rb") as file:
        start = file.read(_PDF_HEADER_WITHIN)
    suffix = path.suffix.lower()
    is_zip = start.startswith(b"PK\x03\x04")
    if kind := older_format(path, start):
        return read_older(path, kind)
    is_pdf = start.startswith(b"%PDF-") if suffix in _TEXT else b"%PDF-" in start
    if not is_zip and (is_pdf or suffix == ".pdf"):
        from manuals.reading.pdf.reader import read_pdf

        return read_pdf(path, progress)
    # Web sites export pages as .doc. Under other names, a page is the error that a failed download saved.
    is_page = suffix in _HTML or (suffix in (".doc", ".txt") and _WEB_PAGE.match(start))
    if not is_zip and (is_page or suffix in _TEXT):
        from manuals.reading.web.reader import read_html, read_markdown, read_text

        return (read_html if is_page else read_markdown if suffix in _MARKDOWN else read_text)(path)
    from manuals.reading.word.reader import read_word

    return read_word(path)
