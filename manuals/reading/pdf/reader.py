"""PDF -> blocks. The stages, in order."""

import gc
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from manuals.reading.blocks import Document, Removal
from manuals.reading.cover import CoverLine, read_cover
from manuals.reading.pdf.authored import Authored, weigh
from manuals.reading.pdf.bookmarks import match_bookmarks
from manuals.reading.pdf.columns import reading_order
from manuals.reading.pdf.contents import remove_contents, remove_index
from manuals.reading.pdf.figures.stages import figures_in_flow, figures_in_pages
from manuals.reading.pdf.headings import Evidence, mark_headings
from manuals.reading.pdf.levels import assign_levels
from manuals.reading.pdf.markup import Spelling
from manuals.reading.pdf.model import Flow, Line, Page, Style, named_pages
from manuals.reading.pdf.paragraphs import body_style, find_passages, join_continuations
from manuals.reading.pdf.rendering import Renderer
from manuals.reading.pdf.running_heads import remove_running_heads
from manuals.reading.pdf.scans import scan_warnings
from manuals.reading.pdf.source import Bookmark, Source
from manuals.reading.pdf.structure import Tag, match_tags
from manuals.reading.pdf.tables.stages import tables_in_flow, tables_in_pages
from manuals.reading.pdf.titles import find_titles, title_key
from manuals.reading.pdf.workers import read_pages

PAGES_SHARE = 0.85  # of the time goes to single pages
COVER_PAGES = 4


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Reading makes millions of small objects without cycles, and looking for cycles took a sixth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_cycle_collection()
def read_pdf(path: Path, progress: Callable[[float], None] = lambda done: None) -> Document:
    """`progress` is told the share of the work that is done, from 0 to 1."""
    with closing(Source(path)) as source:
        pages, tags = read_pages(source, lambda done: progress(PAGES_SHARE * done))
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

    figures_in_pages(pages, body)
    tables_in_pages(pages, body)
    flow = find_titles(find_passages(pages, body), body, spelling, bookmarks + listed)
    authored = _authored(flow, body, tags, bookmarks, listed)
    contents_page = (contents[0].page or 0) if contents else 0
    evidence = Evidence(authored, {title_key(entry.title) for entry in listed}, contents_page, cover.title)
    assign_levels(mark_headings(flow, body, evidence), authored.levels)
    blocks = Renderer(spelling, body).blocks(join_continuations(figures_in_flow(tables_in_flow(flow))))

    progress(1.0)
    removed = running + contents + index + struck + [removal for page in pages for removal in page.removed]
    return Document(blocks, cover, [page.label for page in pages], removed, warnings)


def _authored(flow: Flow, body: Style, tags: list[Tag], bookmarks: list[Bookmark], listed: list[Bookmark]) -> Authored:
    tagged, items = match_tags(tags, flow)
    return weigh(flow, match_bookmarks(bookmarks, flow, body), tagged, match_bookmarks(listed, flow, body), items)


def _warnings(pages: list[Page]) -> list[str]:
    warnings = scan_warnings(pages)
    if revised := [page.number for page in pages if page.struck]:
        warnings.append(f"Words that are struck through on {named_pages(revised)} were left out.")
    return warnings + [warning for page in pages for warning in page.warnings]


def _cover_lines(pages: list[Page]) -> list[CoverLine]:
    return [
        CoverLine(part.text, part.style.size, page.number)
        for page in pages[:COVER_PAGES]
        for column in reading_order(page)
        for part in column
        if isinstance(part, Line)
    ]
