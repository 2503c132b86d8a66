"""PDF -> blocks. The stages, in order."""

from collections.abc import Callable
from contextlib import closing
from itertools import groupby
from pathlib import Path

from core.errors import Refusal
from manuals.reading.blocks import Document, Removal
from manuals.reading.cover import CoverLine, read_cover
from manuals.reading.pdf.bookmarks import match_bookmarks
from manuals.reading.pdf.columns import reading_order
from manuals.reading.pdf.contents import remove_contents, remove_index
from manuals.reading.pdf.equations import group_equations
from manuals.reading.pdf.headings import Evidence, mark_headings
from manuals.reading.pdf.levels import assign_levels
from manuals.reading.pdf.markup import Spelling
from manuals.reading.pdf.model import Line, Page
from manuals.reading.pdf.pages import read_pages
from manuals.reading.pdf.paragraphs import body_style, find_passages, join_continuations
from manuals.reading.pdf.rendering import Renderer
from manuals.reading.pdf.running_heads import remove_running_heads
from manuals.reading.pdf.source import Source
from manuals.reading.pdf.titles import find_titles

PAGES_SHARE = 0.85  # of the time goes to single pages
COVER_PAGES = 4


def read_pdf(path: Path, progress: Callable[[float], None] = lambda done: None) -> Document:
    """`progress` is told the share of the work that is done, from 0 to 1."""
    with closing(Source(path)) as source:
        pages = read_pages(path, source, lambda done: progress(PAGES_SHARE * done))
        bookmarks = source.bookmarks()
    warnings = _warnings(pages)
    cover_lines = _cover_lines(pages)

    body = body_style(pages)
    running = remove_running_heads(pages, body)
    contents, listed = remove_contents(pages)
    index = remove_index(pages)
    struck = [Removal("struck through", page.struck, page.number) for page in pages if page.struck]
    cover = read_cover(cover_lines, running=[removal.text for removal in running if "running" in removal.reason])
    spelling = Spelling(line for page in pages for line in page.lines)

    flow = find_titles(find_passages(pages, body), body, spelling)
    bookmarked = match_bookmarks(bookmarks, flow)
    evidence = Evidence(listed, (contents[0].page or 0) if contents else 0, bookmarked, cover.title)
    assign_levels(mark_headings(flow, body, evidence), bookmarked)
    blocks = Renderer(spelling, body).blocks(join_continuations(group_equations(flow)))

    progress(1.0)
    return Document(blocks, cover, [page.label for page in pages], running + contents + index + struck, warnings)


def _warnings(pages: list[Page]) -> list[str]:
    empty = [page.number for page in pages if not (page.lines or page.regions or page.struck)]
    if len(empty) == len(pages):
        raise Refusal("This PDF has no text, and is probably a scan. Run text recognition (OCR) on it first.")
    warnings = []
    if empty:
        warnings.append(f"There is no text on {_named(empty)}. Anything scanned or pictured there cannot be searched.")
    if revised := [page.number for page in pages if page.struck]:
        warnings.append(f"Words that are struck through on {_named(revised)} were left out.")
    return warnings


def _named(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    ranges = ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}–{run[-1]}" for run in runs)
    return f"page {ranges}" if len(numbers) == 1 else f"pages {ranges}"


def _cover_lines(pages: list[Page]) -> list[CoverLine]:
    return [
        CoverLine(part.text, part.style.size, page.number)
        for page in pages[:COVER_PAGES]
        for column in reading_order(page)
        for part in column
        if isinstance(part, Line)
    ]
