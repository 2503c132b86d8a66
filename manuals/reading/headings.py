"""Which paragraphs are headings, where authors misuse heading styles or use none."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from manuals.reading.lists import BULLET
from manuals.reading.numbering import Number, parse_number, split_number
from manuals.reading.paragraphs import CAPTION, Flow, Paragraph
from manuals.reading.spans import plain_text

STYLED_WORDS = 30  # a longer paragraph is body text, whatever its style
SENTENCE_WORDS = 10  # a heading may end in a full stop, but then it is short
BOLD_WORDS = 14
LARGER = 1.2  # type this much larger than the body's is a heading's even if it is not bold
TYPED_REST = re.compile(r"(\d{1,2}(?:\.\d+)*)\.?(?: *\t| {2})\s*")  # of a number whose start is automatic: "1." and "0"
NO_HEADING = re.compile(r"(?i:notes?|warning|caution|important|source|where|example)\s*:|.*(?:=|://|intentionally)")


class Type(NamedTuple):
    """How a heading is set. The greater of two stands above the other."""

    size: float
    centred: bool
    capitals: bool
    bold: bool
    upright: bool


@dataclass(slots=True)
class Heading:
    paragraph: Paragraph
    style_level: int  # 0 where it only looks like a heading
    type: Type
    number: Number | None


def mark_headings(flow: Flow) -> None:
    """Leave a `level` on just the paragraphs that are headings, and move their numbers from `text` to `number`."""
    paragraphs = [member for member in flow if isinstance(member, Paragraph)]
    for paragraph in paragraphs:
        if paragraph.level and not _may_be_heading(paragraph, STYLED_WORDS):
            paragraph.level = 0
    unstyled = _unstyled_headings(flow, _body_size(paragraphs))
    headings = []
    for paragraph in paragraphs:
        if paragraph.level or id(paragraph) in unstyled:
            _take_number(paragraph)
            number = parse_number(paragraph.number) if re.search(r"[0-9A-Za-z]\)?$", paragraph.number) else None
            headings.append(Heading(paragraph, paragraph.level, _type(paragraph), number))
    _assign_levels(headings)


def _title(paragraph: Paragraph) -> str:
    """Its text without the marks of footnotes."""
    return plain_text(span for span in paragraph.spans if not (span.html and span.look.script)).strip()


def _may_be_heading(paragraph: Paragraph, most_words: int) -> bool:
    text = _title(paragraph)
    title = split_number(text)[1]
    words = len(title.split())
    if not any(map(str.isalnum, text)) or CAPTION.match(f"{paragraph.marker} {text}".strip()):
        return False
    is_row = len(re.findall(r"\S(?: *\t\s*| {4,})(?=\S)", title)) > 1
    is_sentence = words > SENTENCE_WORDS and title.endswith((".", ":", ";"))
    return words <= most_words and not is_row and not is_sentence


def _body_size(paragraphs: list[Paragraph]) -> float:
    sizes: Counter[float] = Counter()
    for paragraph in paragraphs:
        sizes[paragraph.size] += len(paragraph.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def _unstyled_headings(flow: Flow, body_size: float) -> set[int]:
    """The ids of short paragraphs that stand out, and lead to text or to a lesser heading."""
    found: set[int] = set()
    following = None
    for member in reversed(flow):
        if isinstance(member, Paragraph) and _stands_out(member, body_size) and following is not None:
            if not isinstance(following, Paragraph):
                leads = following.kind != "table" or not member.centred  # or else it is the table's title
            elif following.level or id(following) in found:
                leads = _type(member) > _type(following) or bool(split_number(member.text)[0])
            else:
                leads = not _stands_out(following, body_size) and following.role != "title"
            if leads:
                found.add(id(member))
        following = member
    return found


def _stands_out(paragraph: Paragraph, body_size: float) -> bool:
    if paragraph.level or paragraph.role or paragraph.marker == BULLET or len(paragraph.text) > 20 * BOLD_WORDS:
        return False
    smallest = min((look.size for look in paragraph.looks), default=0)
    if not (paragraph.is_bold and paragraph.size >= body_size - 1) and not smallest >= LARGER * body_size > 0:
        return False
    title = split_number(_title(paragraph))[1] or paragraph.text
    if NO_HEADING.match(title) or title.endswith((".", ",", ";", "!")) or "\t" in title or paragraph.is_code:
        return False
    return _may_be_heading(paragraph, BOLD_WORDS) and any(map(str.isalpha, title))


def _type(paragraph: Paragraph) -> Type:
    upright = not all(look.italic for look in paragraph.looks)
    capitals = paragraph.text.isupper() and " " in paragraph.text  # one word may be an acronym
    return Type(paragraph.size, paragraph.centred, capitals, paragraph.is_bold, upright)


def _take_number(heading: Paragraph) -> None:
    title = _title(heading)
    marker = "" if heading.marker == BULLET else heading.marker
    if not marker:
        number, title = split_number(title)
    elif marker[-1] in ".-" and (typed := TYPED_REST.match(title)):
        number, title = marker + typed[1], title[typed.end() :]
    else:
        number = marker
    heading.number, heading.text = number.rstrip(" .:-–—"), title.lstrip(" \t:–—")


def _assign_levels(headings: list[Heading]) -> None:
    above: list[Heading] = []
    for heading in headings:
        del above[_depth(heading, above) :]
        above.append(heading)
        heading.paragraph.level = len(above)


def _depth(heading: Heading, above: list[Heading]) -> int:
    """How many of the open headings it belongs to. Numbers outrank styles, and styles outrank type."""
    least = 0
    if number := heading.number:
        for depth, other in reversed(list(enumerate(above))):
            if other.number and number.is_under(other.number) and (other.style_level or not heading.style_level):
                if len(number.parts) == len(other.number.parts) + 1 and len(number.parts) > 2:
                    return depth + 1
                least = depth + 1
                break
            if other.number and number.shape == other.number.shape and _are_siblings(heading, other):
                return depth
    depth = len(above)
    while depth > least and not _is_under(heading, above[depth - 1]):
        depth -= 1
    return depth


def _are_siblings(heading: Heading, other: Heading) -> bool:
    """For two with numbers of one shape. A bare "1." is used at any depth."""
    if heading.style_level and other.style_level and heading.style_level == other.style_level:
        return True
    return (heading.type == other.type and not other.style_level) or bool(
        heading.number and (heading.number.label or len(heading.number.parts) > 1)
    )


def _is_under(heading: Heading, other: Heading) -> bool:
    if heading.style_level and other.style_level:
        return heading.style_level > other.style_level
    if heading.style_level:
        return other.number is not None and other.type.size > heading.type.size
    if other.style_level:
        return heading.type.size <= other.type.size
    return heading.type < other.type or (heading.type == other.type and bool(other.number) and not heading.number)
