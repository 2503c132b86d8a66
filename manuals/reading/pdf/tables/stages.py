"""Where tables are found, as the reader goes from single pages to the whole flow."""

from manuals.reading.pdf.drawings import Drawing
from manuals.reading.pdf.model import Flow, Page, Style, Word
from manuals.reading.pdf.tables.ruled import find_ruled


def tables_before_figures(page: Page, drawing: Drawing, words: list[Word]) -> list[Word]:
    """Add regions to the page, and return the words that are in none."""
    tables, words = find_ruled(drawing.rules, words, page.angle)
    page.regions += tables
    return words


def tables_after_figures(page: Page, drawing: Drawing, words: list[Word]) -> list[Word]:
    return words


def tables_in_pages(pages: list[Page], body: Style) -> None:
    """After running heads and printed contents have gone."""


def tables_in_flow(flow: Flow) -> Flow:
    return flow
