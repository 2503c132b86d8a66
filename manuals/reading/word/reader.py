"""A Word file (.docx) -> blocks."""

from pathlib import Path

from core.errors import Refusal
from manuals.reading.blocks import Block, Document, Removal
from manuals.reading.cover import CoverLine, read_cover
from manuals.reading.headings import mark_headings
from manuals.reading.paragraphs import Flow, Paragraph, make_blocks
from manuals.reading.word.counters import Counters
from manuals.reading.word.drawings import Drawings
from manuals.reading.word.markup import Element, W, child, name_of, words
from manuals.reading.word.package import Package, Part, open_archive
from manuals.reading.word.pages import Pages
from manuals.reading.word.revisions import accept_changes, drop_fallbacks
from manuals.reading.word.story import Shared, Story
from manuals.reading.word.styles import Styles

COVER_PAGES = 3
COVER_LINES = 150  # about three pages, in a file that does not say where its pages end
COVER_WORDS = 150  # a first page with more is a page of text


def read_word(path: Path) -> Document:
    with open_archive(path) as archive:
        package = Package(archive)
        notes = [*package.parts("footnotes"), *package.parts("endnotes")]
        document = Document([])
        _settle([package.main, *notes], document)
        shared = _shared(package, notes)
        body, pages = child(package.main.root, W + "body"), Pages()
        flow = [] if body is None else Story(shared, package.main, pages, body).read(body)
        running = _report_margins(package, document)
    if not flow:
        raise Refusal("The document has no text or pictures. Check that it is the right file.")
    document.cover = read_cover(_cover_lines(flow + shared.boxed), running)
    _mark_cover(flow)
    mark_headings(flow)
    document.blocks = make_blocks(flow)
    document.pictures = shared.drawings.pictures
    document.removed += shared.removed
    document.warnings += [f"{problem} ({count} in this file)." for problem, count in shared.drawings.problems.items()]
    if pages.current > 1 and next(package.main.root.iter(W + "lastRenderedPageBreak"), None) is not None:
        return document
    placed: list[Block | Removal] = [*document.blocks, *document.removed]
    for each in placed:
        each.page = None  # typed breaks alone would give pages that the reader does not see
    return document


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
    return Shared(styles, Counters(_root(package, "numbering"), styles), Drawings(package), notes)


def _report_margins(package: Package, document: Document) -> list[str]:
    """List headers, footers and comments as removed. Returns the texts of the running heads."""
    running = []
    for kind, reason in (("header", "running header"), ("footer", "running footer"), ("comments", "comment")):
        texts = []
        for part in package.parts(kind):
            drop_fallbacks(part.root)
            accept_changes(part.root)
            texts += [words(paragraph) for paragraph in part.root.iter(W + "p") if paragraph.find(f".//{W}p") is None]
            texts += [
                words(paragraph) for paragraph in part.root.iter(W + "p") if paragraph.find(f".//{W}p") is not None
            ]
        texts = list(filter(None, dict.fromkeys(texts)))
        document.removed += [Removal(reason, text) for text in texts]
        running += texts if kind != "comments" else []
    return running


def _cover_lines(flow: Flow) -> list[CoverLine]:
    paragraphs = [each for each in flow if isinstance(each, Paragraph) and (each.page or 1) <= COVER_PAGES]
    paragraphs.sort(key=lambda paragraph: paragraph.page or 1)
    return [
        CoverLine(line, paragraph.size, paragraph.page or 1)
        for paragraph in paragraphs[:COVER_LINES]
        for line in paragraph.text.splitlines()
    ]


def _mark_cover(flow: Flow) -> None:
    """The large and bold lines of a cover are no headings."""
    first = [each for each in flow if each.page == flow[0].page]
    paragraphs = [each for each in first if isinstance(each, Paragraph)]
    if len(first) < len(flow) and sum(len(each.text.split()) for each in paragraphs) <= COVER_WORDS:
        for paragraph in paragraphs:
            paragraph.role = paragraph.role or "title"
