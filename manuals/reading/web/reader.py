"""HTML, Markdown and plain text -> blocks."""

import re
from itertools import takewhile
from pathlib import Path

from core.errors import Refusal
from manuals.reading.assembling import assemble, counted
from manuals.reading.blocks import Cover, Document, Removal
from manuals.reading.cover import CoverLine, read_cover
from manuals.reading.paragraphs import Paragraph
from manuals.reading.printed_contents import remove_contents
from manuals.reading.web.clauses import mark_articles
from manuals.reading.web.markdown import split_front_matter, to_html
from manuals.reading.web.parsing import parse, text_of, words
from manuals.reading.web.plain import text_flow
from manuals.reading.web.styles import HEADING_POINTS, StyleSheet
from manuals.reading.web.walk import Findings, Setting, Walk

LARGEST_TEXT = 100 * 1024**2  # 10,000 pages of text are about 30 MB
COVER_PARAGRAPHS = 12
PROSE_WORDS = 25
NO_TITLE = re.compile(r"untitled.*|document\d*|index|home|new page.*|.*\.(?:docx?|html?)", re.I)


def read_html(path: Path) -> Document:
    return _read_page(text_of(_content(path), declares_charset=True))


def read_markdown(path: Path) -> Document:
    front_matter, title, text = split_front_matter(text_of(_content(path)))
    document = _read_page(to_html(text))
    document.cover.title = title or document.cover.title
    document.removed += [Removal("front matter", front_matter)] if front_matter else []
    return document


def read_text(path: Path) -> Document:
    flow = text_flow(text_of(_content(path)))
    cover = _cover([each for each in flow if isinstance(each, Paragraph)], "")
    flow, contents = remove_contents(flow)
    return Document(assemble(flow), cover, removed=contents)


def _content(path: Path) -> bytes:
    if path.stat().st_size > LARGEST_TEXT:
        raise Refusal(f"The file is over {LARGEST_TEXT // 1024**2} MB, the limit for text. Split it into chapters.")
    return path.read_bytes()


def _read_page(html: str) -> Document:
    root, findings = parse(html), Findings()
    flow, contents = remove_contents(Walk(StyleSheet(root), findings).read(root, Setting()))
    title = root.find("head/title")
    cover = _cover(findings.paragraphs, "" if title is None else words(title))
    mark_articles(flow)
    return Document(
        assemble(flow), cover, [], contents + findings.removed, counted(findings.problems), findings.pictures
    )


def _prominence(paragraph: Paragraph) -> float:
    """Bold and capitals stand in for larger type."""
    if paragraph.level == 1:
        return max(paragraph.size, HEADING_POINTS["h1"])
    return paragraph.size + paragraph.is_bold + paragraph.text.isupper()


def _cover(paragraphs: list[Paragraph], stated_title: str) -> Cover:
    """With no pages, the cover is what comes before the prose."""
    worded = [each for each in paragraphs if each.text and each.role != "contents"]
    top = list(takewhile(lambda each: len(each.text.split()) < PROSE_WORDS, worded[:COVER_PARAGRAPHS]))
    first = next((each for each in top if each.level), None)
    lines = [
        CoverLine(line, _prominence(each), 1)
        for each in top
        if not each.indent and not each.marker and (not each.level or each is first)
        for line in each.text.splitlines()
    ]
    cover = read_cover(lines)
    if first and first.level > 1 and first.text == cover.title:
        cover.title = ""  # it is only the first section
    is_alone = first is not None and sum(each.level == first.level for each in worded) == 1
    is_displayed = cover.title and (is_alone or len(cover.title.split()) > len(stated_title.split()) / 2 + 1)
    if stated_title and not is_displayed and not NO_TITLE.fullmatch(stated_title):
        cover.title = stated_title
    return cover
