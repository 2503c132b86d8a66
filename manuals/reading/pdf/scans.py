"""Pages that are pictures."""

from core.errors import Refusal
from manuals.reading.pdf.model import Page, Word, named_pages
from manuals.reading.pdf.source import Source


def with_scanned_words(source: Source, page: Page, words: dict[int, list[Word]]) -> dict[int, list[Word]]:
    return words


def scan_warnings(pages: list[Page]) -> list[str]:
    empty = [page.number for page in pages if not (page.lines or page.regions or page.struck)]
    if len(empty) == len(pages):
        raise Refusal("This PDF has no text, and is probably a scan. Run text recognition (OCR) on it first.")
    if empty:
        return [f"There is no text on {named_pages(empty)}. Anything scanned or pictured there cannot be searched."]
    return []
