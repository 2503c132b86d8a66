"""What a passage looks like: a title, a sentence, a numbered line."""

import re

from manuals.reading.numbering import parse_number
from manuals.reading.pdf.contents import TITLE as CONTENTS_TITLE
from manuals.reading.pdf.model import Passage, Style
from manuals.reading.pdf.titles import prominence

MOST_WORDS = 22
MOST_UNNUMBERED_WORDS = 14
MOST_PLAIN_WORDS = 11  # in the body's type, more is a numbered clause or step
MUCH_LARGER = 1.25  # times the body's size
SPACED = 1.3  # times the type size, from the line above

WORDS = re.compile(r"[^\W\d_]{3}")
NOT_A_TITLE = re.compile(
    r"^.{0,30}[=≤≥∑√]|^(?:notes?|sources?|where|warning|caution)\s*[:,]|^where$"
    r"|^(?:table|figure) \d|___|https?:|www\.|@|[,;]$|^by [A-Z]\w* [A-Z]\.|\(cont(?:inued|\.|.d)\)",
    re.I,
)


def has_title_shape(passage: Passage) -> bool:
    title = passage.title
    if passage.role in ("caption", "code") or passage.lines[0].angle != passage.page.angle:
        return False
    if not title:
        return " " in passage.number
    if ("\t" in title and not (" " in passage.number and passage.style.bold)) or is_contents_title(passage):
        return False
    starts_well = (
        title[0].isupper() or title[0].isdigit() or title[0] in '[“"' or (passage.style.bold and bool(passage.number))
    )
    return (
        starts_well and bool(WORDS.search(title)) and len(title.split()) <= MOST_WORDS and not NOT_A_TITLE.search(title)
    )


def has_outline_number(passage: Passage) -> bool:
    return " " in passage.number or (bool(passage.number) and len(parse_number(passage.number).parts) > 1)


def is_contents_title(passage: Passage) -> bool:
    return not passage.number and bool(CONTENTS_TITLE.fullmatch(passage.title))


def is_sentence(passage: Passage) -> bool:
    words = len(passage.title.split())
    if passage.title.endswith(":"):
        return words > MOST_PLAIN_WORDS / 2
    return passage.title.endswith(".") or (words > MOST_UNNUMBERED_WORDS and not passage.style.bold)


def is_uniform(passage: Passage, body: Style) -> bool:
    """Whether all of it stands out, unlike a sentence that opens with a bold term."""
    runs = [run for line in passage.lines for run in line.runs if WORDS.search(run.text) and not run.script]
    return all(prominence(run.style, body) >= prominence(passage.style, body) for run in runs)
