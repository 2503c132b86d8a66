"""A Word file (.docx) -> blocks."""

import math
from collections import Counter
from itertools import groupby
from pathlib import Path

from docx.document import Document as WordFile

from manuals.reading.assembling import assemble, counted
from manuals.reading.blocks import Block, Document, Removal
from manuals.reading.cover import DATE, CoverLine, read_cover
from manuals.reading.paragraphs import Flow, Paragraph
from manuals.reading.printed_contents import remove_contents
from manuals.reading.word.counters import Counters
from manuals.reading.word.drawings import Drawings
from manuals.reading.word.fields import shows_today
from manuals.reading.word.markup import Element, W, child, integer, name_of, words
from manuals.reading.word.package import Part, open_document, related
from manuals.reading.word.pages import Pages
from manuals.reading.word.revisions import accept_changes, drop_fallbacks
from manuals.reading.word.story import Shared, Story
from manuals.reading.word.styles import Styles

COVER_PAGES = 3
COVER_PARAGRAPHS = 200  # the first pages, and enough text after them to show which words are acronyms
SENTENCE_WORDS = 4  # a cover has no sentence this long


def read_word(path: Path) -> Document:
    document = Document([])
    file = open_document(path)
    main = Part.of(file.part)
    notes = [*main.parts("footnotes"), *main.parts("endnotes")]
    _settle([main, *notes], document)
    shared = _shared(file, main, notes)
    body, pages = child(main.root, W + "body"), Pages()
    flow = [] if body is None else Story(shared, main, pages, body).read(body, with_notes=True)
    running = _report_margins(main, document)
    flow, contents = remove_contents(flow)
    document.cover = read_cover(_cover_lines(flow + shared.boxed), running)
    _mark_cover(flow)
    document.blocks = assemble(flow)
    if _is_first_section(document.cover.title, document.blocks):
        document.cover.title = read_cover([], running).title
    document.pictures = shared.drawings.pictures
    document.removed += contents + shared.removed
    document.warnings += counted(shared.problems)
    if next(main.root.iter(W + "lastRenderedPageBreak"), None) is None:
        placed: list[Block | Removal] = [*document.blocks, *document.removed]
        for each in placed:
            each.page = None  # typed breaks alone would give pages that are not the reader's
    elif pages.current < (page_count := _stated_page_count(file)):
        document.warnings.append(
            f"Word noted only {pages.current} of the file's {page_count} pages, so source page numbers may be low."
        )
    return document


def _stated_page_count(file: WordFile) -> int:
    statistics = related(file.part.package.rels, "extended-properties", "extendedProperties")
    return integer(Part.of(statistics[0]).root.findtext("{*}Pages")) if statistics else 0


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


def _shared(file: WordFile, main: Part, note_parts: list[Part]) -> Shared:
    # python-docx supplies default styles to a file that has none, but no numbering.
    styles = Styles(file.styles.element)
    numbering = file.part.numbering_part.element if related(main.relationships, "numbering") else None
    if numbering is not None:
        drop_fallbacks(numbering)
    notes = {(name_of(note), note.get(W + "id", "")): (note, part) for part in note_parts for note in part.root}
    problems: Counter[str] = Counter()
    counters = Counters(numbering, styles)
    return Shared(styles, counters, Drawings([main, *note_parts], problems), problems, notes)


def _report_margins(main: Part, document: Document) -> list[str]:
    """List headers, footers and comments as removed. Returns the texts of the running heads."""
    running = []
    for kind, reason in (("header", "running header"), ("footer", "running footer"), ("comments", "comment")):
        texts: dict[str, Element] = {}
        for part in main.parts(kind):
            drop_fallbacks(part.root)
            accept_changes(part.root)
            texts |= {text: paragraph for paragraph in part.root.iter(W + "p") if (text := words(paragraph))}
        document.removed += [Removal(reason, text) for text in texts]
        if kind != "comments":
            running += [DATE.sub("", text) if shows_today(paragraph) else text for text, paragraph in texts.items()]
    return running


def _cover_lines(flow: Flow) -> list[CoverLine]:
    paragraphs = sorted((each for each in flow if isinstance(each, Paragraph)), key=lambda each: each.page or math.inf)
    return [
        CoverLine(line, paragraph.size, paragraph.page or 1)
        for paragraph in paragraphs[:COVER_PARAGRAPHS]
        for line in f"{paragraph.marker} {paragraph.text}".splitlines()
    ]


def _is_first_section(title: str, blocks: list[Block]) -> bool:
    """In a paper without a title, the largest type is a first heading such as "Goals"."""
    chapters = [block.text.lower() for block in blocks if block.kind == "heading" and block.level == 1]
    return " " not in title and len(chapters) > 1 and chapters[0] == title.lower()


def _mark_cover(flow: Flow) -> None:
    """The large and bold lines of a cover or a title page are no headings."""
    for page, group in groupby(flow, lambda member: member.page):
        paragraphs = [each for each in group if isinstance(each, Paragraph)]
        has_text = any(each.text.endswith(".") and len(each.text.split()) >= SENTENCE_WORDS for each in paragraphs)
        if has_text or (page or 1) >= COVER_PAGES or page == flow[-1].page:
            return
        for paragraph in paragraphs:
            paragraph.role = paragraph.role or "title"
