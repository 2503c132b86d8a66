"""A Word file (.docx) -> blocks."""

import math
from collections import Counter
from itertools import groupby
from pathlib import Path

from core.errors import Refusal
from manuals.reading.blocks import Block, Document, Removal
from manuals.reading.cover import CoverLine, read_cover
from manuals.reading.headings import mark_headings
from manuals.reading.paragraphs import Flow, Paragraph, clear_typewriter_font, make_blocks
from manuals.reading.printed_contents import remove_contents
from manuals.reading.word.counters import Counters
from manuals.reading.word.drawings import Drawings
from manuals.reading.word.markup import Element, W, child, integer, name_of, words
from manuals.reading.word.package import Package, Part, open_archive
from manuals.reading.word.pages import Pages
from manuals.reading.word.revisions import accept_changes, drop_fallbacks
from manuals.reading.word.story import Shared, Story
from manuals.reading.word.styles import Styles

COVER_PAGES = 3
COVER_PARAGRAPHS = 200  # the first pages, and enough text after them to show which words are acronyms
SENTENCE_WORDS = 4  # a cover has no sentence this long


def read_word(path: Path) -> Document:
    document = Document([])
    with open_archive(path) as archive:
        package = Package(archive)
        notes = [*package.parts("footnotes"), *package.parts("endnotes")]
        _settle([package.main, *notes], document)
        shared = _shared(package, notes)
        body, pages = child(package.main.root, W + "body"), Pages()
        flow = [] if body is None else Story(shared, package.main, pages, body).read(body, with_notes=True)
        running = _report_margins(package, document)
        page_count = _stated_page_count(package)
    flow, contents = remove_contents(flow)
    if not flow:
        raise Refusal("The document is empty. Check that it is the right file.")
    document.cover = read_cover(_cover_lines(flow + shared.boxed), running)
    _mark_cover(flow)
    clear_typewriter_font(flow)
    document.blocks = make_blocks(mark_headings(flow))
    document.pictures = shared.drawings.pictures
    document.removed += contents + shared.removed
    document.warnings += [f"{problem} ({count} in this file)." for problem, count in shared.problems.items()]
    if next(package.main.root.iter(W + "lastRenderedPageBreak"), None) is None:
        placed: list[Block | Removal] = [*document.blocks, *document.removed]
        for each in placed:
            each.page = None  # typed breaks alone would give pages that are not the reader's
    elif pages.current < page_count:
        document.warnings.append(
            f"Word noted only {pages.current} of the file's {page_count} pages, so source page numbers may be low."
        )
    return document


def _stated_page_count(package: Package) -> int:
    statistics = package.part(package.statistics)
    return integer(statistics.root.findtext("{*}Pages")) if statistics else 0


def _settle(parts: list[Part], document: Document) -> None:
    changes = 0
    for part in parts:
        drop_fallbacks(part.root)
        count, deleted = accept_changes(part.root)
        changes += count
        document.removed += [Removal("tracked deletion", text) for text in deleted]
    if changes:
        document.warnings.append(
            f"The file has tracked changes ({changes}), which were read as if accepted. Check that they are approved."
        )


def _root(package: Package, kind: str) -> Element | None:
    for part in package.parts(kind):
        drop_fallbacks(part.root)
        return part.root
    return None


def _shared(package: Package, note_parts: list[Part]) -> Shared:
    styles = Styles(_root(package, "styles"))
    notes = {(name_of(note), note.get(W + "id", "")): (note, part) for part in note_parts for note in part.root}
    problems: Counter[str] = Counter()
    counters = Counters(_root(package, "numbering"), styles)
    return Shared(styles, counters, Drawings(package, problems), problems, notes)


def _report_margins(package: Package, document: Document) -> list[str]:
    """List headers, footers and comments as removed. Returns the texts of the running heads."""
    running = []
    for kind, reason in (("header", "running header"), ("footer", "running footer"), ("comments", "comment")):
        texts: list[str] = []
        for part in package.parts(kind):
            drop_fallbacks(part.root)
            accept_changes(part.root)
            texts += map(words, part.root.iter(W + "p"))
        texts = list(filter(None, dict.fromkeys(texts)))
        document.removed += [Removal(reason, text) for text in texts]
        running += texts if kind != "comments" else []
    return running


def _cover_lines(flow: Flow) -> list[CoverLine]:
    paragraphs = sorted((each for each in flow if isinstance(each, Paragraph)), key=lambda each: each.page or math.inf)
    return [
        CoverLine(line, paragraph.size, paragraph.page or 1)
        for paragraph in paragraphs[:COVER_PARAGRAPHS]
        for line in f"{paragraph.marker} {paragraph.text}".splitlines()
    ]


def _mark_cover(flow: Flow) -> None:
    """The large and bold lines of a cover or a title page are no headings."""
    for page, group in groupby(flow, lambda member: member.page):
        paragraphs = [each for each in group if isinstance(each, Paragraph)]
        has_text = any(each.text.endswith(".") and len(each.text.split()) >= SENTENCE_WORDS for each in paragraphs)
        if has_text or (page or 1) >= COVER_PAGES or page == flow[-1].page:
            return
        for paragraph in paragraphs:
            paragraph.role = paragraph.role or "title"
