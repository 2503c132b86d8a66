"""Choosing a file's reader."""

import zipfile
from collections.abc import Callable
from pathlib import Path

from core.errors import Refusal
from manuals.reading.blocks import Document

SUFFIXES = (".pdf", ".docx")
LARGEST_FILE = 1024**3
_PDF_HEADER_WITHIN = 1024  # bytes; PDF viewers allow this much to come first


def check_file(name: str, size: int) -> None:
    """The refusals that need no reading."""
    if Path(name).suffix.lower() not in SUFFIXES:
        raise Refusal(f"{name}: this type of file cannot be read. Use a PDF or a Word file (.docx).")
    if not size:
        raise Refusal(f"{name}: the file is empty.")
    if size > LARGEST_FILE:
        raise Refusal(f"{name}: the file is over {LARGEST_FILE // 1024**3} GB. Split it into chapters.")


def read(path: Path, progress: Callable[[float], None]) -> Document:
    """Content decides between PDF and Word, since people rename files. Each reader's libraries load only for it."""
    with path.open("rb") as file:
        is_pdf = b"%PDF-" in file.read(_PDF_HEADER_WITHIN)
    if is_pdf or (path.suffix.lower() == ".pdf" and not zipfile.is_zipfile(path)):
        from manuals.reading.pdf.reader import read_pdf

        return read_pdf(path, progress)
    from manuals.reading.word.reader import read_word

    return read_word(path)
