"""Where figures and equations are found, as the reader goes from single pages to the whole flow."""

from manuals.reading.pdf.drawings import Drawing
from manuals.reading.pdf.figures.equations import group_equations
from manuals.reading.pdf.model import Flow, Page, Style, Word
from manuals.reading.pdf.source import Source


def figures_on_page(source: Source, page: Page, drawing: Drawing, words: dict[int, list[Word]]) -> None:
    """Add regions to the page, and take their words, at any angle, out of `words`. Ruled tables are there already."""


def figures_in_pages(pages: list[Page], body: Style) -> None:
    """After running heads and printed contents have gone."""


def figures_in_flow(flow: Flow) -> Flow:
    return group_equations(flow)
