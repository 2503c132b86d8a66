"""Which paragraphs are headings, where authors misuse heading styles or use none."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from manuals.reading.blocks import Block
from manuals.reading.lists import BULLET
from manuals.reading.numbering import Number, ordinals, parse_number, split_number
from manuals.reading.paragraphs import CAPTION, Flow, Paragraph
from manuals.reading.spans import plain_text

STYLED_WORDS = 30  # a longer paragraph is body text, whatever its style
SENTENCE_WORDS = 10  # a heading may end in a full stop, but then it is short
CLAUSE_WORDS = 4  # the same limit, for judging a whole level by its majority
UNSTYLED_WORDS = 14
LONGEST = 400  # characters: spares a closer look at most paragraphs
LARGER = 1.2  # type this much larger than the body's is a heading's even if it is not bold
SMALLER = 0.9  # bold type below this is a label's
ACRONYM_LETTERS = 6  # a longer word in capitals is a word
NO_HEADING = re.compile(
    r"(?:notes?|warning|caution|important|source|where|given|find|\w+ed (?:by|for|to))\s*:"
    r"|.*(?:=|://|page (?:is )?intentionally|\(cont(?:\.|inued|.d)\)$)"
    r"|\([^()]*(?:\([^()]*\)[^()]*)*\)(?: \(.*)?$|(?-i:[ivx]+)$",  # a credit or the units of a table; a page's number
    re.I,
)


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
    is_continued: bool = False  # by a later heading with a higher number


def mark_headings(flow: Flow) -> Flow:
    """Leave a `level` on just the paragraphs that are headings, and move their numbers from `text` to `number`."""
    body_size = _body_size(flow)
    flow = _join_stacked(flow, body_size)
    _clear_misused_styles(flow)
    unstyled = _unstyled_headings(flow, body_size)
    headings: list[Heading] = []
    for paragraph in flow:
        if isinstance(paragraph, Paragraph) and (paragraph.level or id(paragraph) in unstyled):
            paragraph.number, paragraph.text = _number_and_title(paragraph)
            if paragraph.marker and headings:
                _finish_number(paragraph, headings[-1].number)
            headings.append(Heading(paragraph, paragraph.level, _type(paragraph), _parsed(paragraph.number)))
    _note_series(headings)
    above: list[Heading] = []
    nested: set[tuple[str, str]] = set()
    for heading in headings:
        del above[_depth(heading, above, nested) :]
        if above and heading.number and above[-1].number:
            nested.add((above[-1].number.shape, heading.number.shape))
        above.append(heading)
        heading.paragraph.level = len(above)
    return flow


def _finish_number(paragraph: Paragraph, before: Number | None) -> None:
    """An author who cannot make Word count to 5.29 types a 9 after its 5.2."""
    typed, _, title = paragraph.text.partition(" ")
    whole = _parsed(paragraph.number + typed) if typed.isdecimal() and title else None
    if not whole or not before or whole.parts[:-1] != before.parts[:-1]:
        return
    if {place + 1 for place in ordinals(before.parts[-1])} & ordinals(whole.parts[-1]):
        paragraph.number, paragraph.text = paragraph.number + typed, title.strip()


def _note_series(headings: list[Heading]) -> None:
    """Settle whether "I." and "V." are letters or numerals, and which headings have a next in their series."""
    latest: dict[str, tuple[Heading, set[int]]] = {}
    for heading in headings:
        if not heading.number:
            continue
        shape, places = heading.number.shape, ordinals(heading.number.parts[-1])
        if len(places) > 1 and not heading.number.label and len(heading.number.parts) == 1:
            letter, numeral = shape.translate(str.maketrans("Ii", "Aa")), shape.translate(str.maketrans("Aa", "Ii"))
            place = ord(heading.number.parts[0].lower()) - ord("a") + 1
            is_letter = letter in latest and place - 1 in latest[letter][1]
            if is_letter or numeral in latest:
                shape, places = (letter, {place}) if is_letter else (numeral, places - {place})
                heading.number = replace(heading.number, shape=shape)
        if shape in latest and min(places, default=0) > min(latest[shape][1], default=0):
            latest[shape][0].is_continued = True
        latest[shape] = heading, places


def _number_and_title(paragraph: Paragraph) -> tuple[str, str]:
    """The title is without the marks of footnotes."""
    text = plain_text(span for span in paragraph.spans if not (span.html and span.look.script)).strip()
    if paragraph.marker in ("", BULLET):
        return split_number(text)
    return paragraph.marker.rstrip(" .:-–—"), text.lstrip(" \t:–—")


def _parsed(number: str) -> Number | None:
    return parse_number(number) if re.search(r"[0-9A-Za-z]\)?$", number) else None


def is_section_number(number: str) -> bool:
    """Numbers like "4.2" and "Chapter 4" are, while "4" may number a step."""
    parsed = _parsed(number)
    return parsed is not None and bool(parsed.label or len(parsed.parts) > 1)


def _type(paragraph: Paragraph) -> Type:
    upright = not all(look.italic for look in paragraph.looks)
    capitals = paragraph.text.isupper() and (" " in paragraph.text or len(paragraph.text) > ACRONYM_LETTERS)
    return Type(paragraph.size, paragraph.centred, capitals, paragraph.is_bold, upright)


def _body_size(flow: Flow) -> float:
    sizes: Counter[float] = Counter()
    for member in flow:
        if isinstance(member, Paragraph) and not member.level and not member.is_preformatted:
            sizes[member.size] += len(member.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def _join_stacked(flow: Flow, body_size: float) -> Flow:
    """A paragraph that says only "CHAPTER 3" and the title in the next are one heading."""
    joined: Flow = []
    for member in flow:
        label = joined[-1] if joined else None
        if isinstance(label, Paragraph) and isinstance(member, Paragraph) and _are_stacked(label, member, body_size):
            member.marker, member.page = _number_and_title(label)[0], label.page or member.page
            member.level = label.level or member.level
            joined.pop()
        joined.append(member)
    return joined


def _are_stacked(label: Paragraph, title: Paragraph, body_size: float) -> bool:
    if len(label.text.split(maxsplit=2)) > 2 or not (label.level or _is_displayed(label, body_size)):
        return False
    number, rest = _number_and_title(label)
    if rest or " " not in number or _number_and_title(title)[0] or not _may_be_heading(title, UNSTYLED_WORDS):
        return False
    return title.level <= (label.level or 1) and bool(title.level or _is_displayed(title, body_size))


def _may_be_heading(paragraph: Paragraph, most_words: int) -> bool:
    number, title = _number_and_title(paragraph)
    if not any(map(str.isalnum, number + title)) or CAPTION.match(f"{paragraph.marker} {paragraph.text}".strip()):
        return False
    is_row = len(re.findall(r"\S(?: *\t\s*| {4,})(?=\S)", title)) > 1 or (" = " in title and not number)
    return len(title.split()) <= most_words and not is_row and not _is_sentence(paragraph, SENTENCE_WORDS)


def _is_sentence(paragraph: Paragraph, words: int) -> bool:
    return len(paragraph.text.split()) > words and paragraph.text.endswith((".", ":", ";", ","))


def _clear_misused_styles(flow: Flow) -> None:
    """Authors use heading styles for the bold of a table's first row, and specifications for their numbered clauses."""
    levels: defaultdict[tuple[int, bool, bool], list[Paragraph]] = defaultdict(list)
    for member, following in pairwise([*flow, None]):
        if isinstance(member, Paragraph) and member.level:
            levels[member.level, member.is_bold, member.marker == BULLET].append(member)
            heads_columns = isinstance(following, Paragraph) and "\t" in following.text and not following.level
            number, title = _number_and_title(member)
            if not _may_be_heading(member, STYLED_WORDS) or (heads_columns and "\t" in title and not number):
                member.level = 0
    for (_, is_bold, is_bulleted), paragraphs in levels.items():
        clauses = [each for each in paragraphs if each.marker and _is_sentence(each, CLAUSE_WORDS)]
        if not is_bold and (is_bulleted or len(clauses) > max(len(paragraphs) / 2, 1)):
            for paragraph in paragraphs:
                paragraph.level = 0


def _unstyled_headings(flow: Flow, body_size: float) -> set[int]:
    """The ids of short paragraphs that stand out, and lead to text or to a lesser heading."""
    styled = {_number_and_title(each) for each in flow if isinstance(each, Paragraph) and each.level}
    candidates = {id(each) for each in flow if isinstance(each, Paragraph) and _stands_out(each, body_size, not styled)}
    found: set[int] = set()
    for following, member in pairwise(reversed(flow)):
        if id(member) not in candidates or isinstance(member, Block):
            continue
        number, title = _number_and_title(member)
        if number and (number, title) in styled:
            continue  # a list of the chapters
        if member.runs_in:
            leads = True
        elif isinstance(following, Block):
            is_table_title = member.centred or (styled and member.size <= body_size)
            leads = following.kind != "table" or is_section_number(number) or not is_table_title
        elif following.level or id(following) in found:
            leads = _type(member) > _type(following) or is_section_number(number) or (bool(number) and not styled)
        else:
            leads = id(following) not in candidates and following.role != "title" and not _are_steps(member, following)
            leads = leads and not (styled and following.is_bold and not number)  # the lines of a cover
        if leads:
            found.add(id(member))
    return found


def _are_steps(one: Paragraph, following: Paragraph) -> bool:
    """Whether they are neighbours in a list, of which the first happens to be bold."""
    if not one.marker or not following.marker or following.indent > one.indent:
        return False
    return is_section_number(_number_and_title(one)[0]) == is_section_number(_number_and_title(following)[0])


def _is_displayed(paragraph: Paragraph, body_size: float) -> bool:
    smallest = min((look.size for look in paragraph.looks), default=0)
    return smallest >= LARGER * body_size > 0 or (paragraph.is_bold and paragraph.size >= SMALLER * body_size)


def _stands_out(paragraph: Paragraph, body_size: float, number_is_enough: bool) -> bool:
    if paragraph.level or paragraph.marker == BULLET or len(paragraph.text) > LONGEST or paragraph.is_code:
        return False
    is_displayed = _is_displayed(paragraph, body_size)
    if not is_displayed and not number_is_enough:
        return False
    number, title = _number_and_title(paragraph)
    if paragraph.role not in ("", "quote") and not (paragraph.role == "title" and " " in number):
        return False
    if not is_displayed and not (is_section_number(number) and title[:1].isupper() and not title.endswith(":")):
        return False
    if paragraph.role == "quote" and not (number and is_displayed):
        return False  # converters write any indented line as a quotation
    if NO_HEADING.match(title) or "\t" in title or not _is_worded(title or number):
        return False
    if title.endswith((",", ";", "!")) or (title.endswith(".") and not (is_displayed and is_section_number(number))):
        return False
    return _may_be_heading(paragraph, UNSTYLED_WORDS)


def _is_worded(title: str) -> bool:
    """The bold labels of a chart are mostly figures and signs."""
    return bool(re.search(r"[^\W\d]{2}", title)) and 3 * sum(map(str.isalpha, title)) > len(title)


def _depth(heading: Heading, above: list[Heading], nested: set[tuple[str, str]]) -> int:
    """How many of the open headings it belongs to. Numbers outrank styles, and styles outrank type.

    `nested` has the shapes of the numbers that have been parent and child so far.
    """
    least = 0
    for depth, other in reversed(list(enumerate(above))):
        if not heading.number or not other.number:
            continue
        if heading.number.is_under(other.number):
            least = depth + 1
            break
        if heading.number.shape == other.number.shape and _are_siblings(heading, other):
            return depth
    depth = len(above)
    while depth > least and not _is_under(heading, above[depth - 1], bool(least)):
        depth -= 1
    if heading.number and not heading.style_level:
        for higher, other in enumerate(above[least:depth], least):
            if other.number and not other.style_level and (heading.number.shape, other.number.shape) in nested:
                return higher
    return depth


def _are_siblings(heading: Heading, other: Heading) -> bool:
    """For two with numbers of one shape. A bare "1." is used at any depth."""
    if is_section_number(heading.paragraph.number):
        return True
    return heading.style_level == other.style_level and bool(heading.style_level or _are_alike(heading, other))


def _are_alike(heading: Heading, other: Heading) -> bool:
    return heading.type == other.type or (other.is_continued and heading.type.size == other.type.size)


def _is_under(heading: Heading, other: Heading, has_parent: bool) -> bool:
    """`has_parent` is whether its number extends that of a heading further up."""
    if has_parent and not other.style_level:
        return False
    if heading.style_level and other.style_level:
        return heading.style_level > other.style_level and not (has_parent and other.number)
    if heading.style_level:
        return other.number is not None and other.type.size > heading.type.size
    if other.style_level:
        return heading.type.size <= other.type.size and not (has_parent and other.number)
    if other.number and heading.type.size <= other.type.size and not (heading.number and heading.number.label):
        # Nothing comes between two of one series, and "1." after "A." starts a lesser one.
        is_lesser = heading.number is None or not is_section_number(heading.paragraph.number)
        if is_lesser and (other.is_continued or heading.type == other.type):
            return True
    return heading.type < other.type
