"""Headings that share a paragraph with their text: "4.2.1 Grates. Clean each grate ..."."""

import re
from dataclasses import replace
from itertools import takewhile

from manuals.reading.capitals import SMALL_WORDS
from manuals.reading.headings import NO_HEADING, is_section_number
from manuals.reading.lists import BULLET
from manuals.reading.numbering import split_number
from manuals.reading.paragraphs import CAPTION, Flow, Paragraph
from manuals.reading.spans import Span, after, plain_text

TITLE_WORDS = 10
CLAUSE_WORDS = 25  # under a bare "1.", less text than this is an item of a list
STYLED_BODY_WORDS = 6
ENDINGS = ".:–—"
JOINT = re.compile(rf"[\s{ENDINGS}]*?(?:\s|$)|[{ENDINGS}](?=[A-Z])")


def split_run_in_headings(flow: Flow) -> Flow:
    has_styles = any(isinstance(each, Paragraph) and each.level for each in flow)
    return [part for each in flow for part in (_split(each, has_styles) if isinstance(each, Paragraph) else [each])]


def _split(paragraph: Paragraph, has_styles: bool) -> list[Paragraph]:
    if paragraph.role not in ("", "quote") or paragraph.marker == BULLET:
        return [paragraph]
    lead = _lead(paragraph.spans)
    if not lead or len(lead) == len(paragraph.spans):
        return [paragraph]
    typed, rest = "".join(span.text for span in lead), "".join(span.text for span in paragraph.spans[len(lead) :])
    joint = match[0] if (match := JOINT.match(rest)) else ""
    body, label = rest[len(joint) :].lstrip(), plain_text(lead).strip()
    is_closed = label.endswith(tuple(ENDINGS)) or joint.strip() or "\n" in joint + typed[-1:]
    if not is_closed or not body[:1].isupper() or not _is_heading(paragraph, label, len(body.split()), has_styles):
        return [paragraph]
    title = Span(label.rstrip(ENDINGS + " "), lead[-1].look._replace(bold=True))
    text = after(paragraph.spans[len(lead) :], len(rest) - len(body))
    level = paragraph.level or paragraph.lead_level
    return [replace(paragraph, spans=[title], level=level, role="", runs_in=True), Paragraph(text, paragraph.page)]


def _lead(spans: list[Span]) -> list[Span]:
    """The bold or underlined words at the start, with a plain number before them."""
    start = len(list(takewhile(lambda span: not span.html and not any(map(str.isalpha, span.text)), spans)))
    marked = list(takewhile(_is_marked, spans[start:]))
    while marked and not marked[-1].text.strip():
        marked.pop()
    return spans[:start] + marked if marked else []


def _is_marked(span: Span) -> bool:
    return not span.html and not span.link and (span.look.bold or span.look.underlined or span.text.isspace())


def _is_heading(paragraph: Paragraph, label: str, body_words: int, has_styles: bool) -> bool:
    number, title = (paragraph.marker.rstrip("."), label) if paragraph.marker else split_number(label)
    words = title.split()
    if not 0 < len(words) <= TITLE_WORDS or not title[0].isupper() or NO_HEADING.match(title) or CAPTION.match(label):
        return False
    if paragraph.lead_level:
        return True
    if paragraph.level:
        return body_words >= STYLED_BODY_WORDS
    if is_section_number(number):
        return True
    # Steps have bold openings too, but as sentences, and in a manual that has headings of its own.
    is_title = all(word in SMALL_WORDS or not word[0].islower() for word in words)
    return bool(number) and is_title and not has_styles and body_words >= CLAUSE_WORDS
