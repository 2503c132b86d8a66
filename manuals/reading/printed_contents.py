"""Printed tables of contents among paragraphs. Left in, they would match every search that a heading matches."""

import re
from collections.abc import Iterable
from functools import cache

from manuals.reading.blocks import Block, Removal
from manuals.reading.paragraphs import Flow, Paragraph

TITLE = re.compile(
    r"(?:(?:table of )?contents?|(?:list|table) of (?:figures|tables|exhibits|appendices)|index)(?: \(cont[\w.'’]*\))?",
    re.I,
)
AMBIGUOUS_TITLES = ("contents", "content", "index")  # of a mix or a soil, perhaps, above a table of values
COLUMN_HEADS = re.compile(r"(?:(?:section|chapter|figure|table|title|no\.|page)\s*)+", re.I)
PAGE_REFERENCE = re.compile(r"(?:\t|\.\.|…|\. \.) ?(?:\w{1,3}[-–])?(?:\d{1,4}|[ivx]{1,5})$")
BARE_PAGE = re.compile(r"\D[ .](?:\d{1,3}|[ivx]{1,5})$")
FEWEST_BARE_ENTRIES = 5
LONGEST_GAP = 3  # lines without a page between entries: a chapter's title, a wrapped line, the page's own number
GAP_WORDS = 15
ENDING = 16  # characters: enough to hold a page reference


def remove_contents(flow: Flow) -> tuple[Flow, list[Removal]]:
    """Entries that were typed need a title above them, since a table of values may have dot leaders too."""
    _mark_bare_entries(flow)
    kept: Flow = []
    removed: list[Paragraph] = []
    waiting: list[Paragraph] = []  # a title, until an entry follows it
    in_contents = False
    targets = cache(lambda: _targets(flow))
    for member in flow:
        paragraph = member if isinstance(member, Paragraph) else None
        text = paragraph.text if paragraph else ""
        if paragraph and (TITLE.fullmatch(text) or ((waiting or in_contents) and COLUMN_HEADS.fullmatch(text))):
            waiting.append(paragraph)
            continue
        is_typed_entry = bool(
            paragraph and not paragraph.level and (waiting or in_contents) and PAGE_REFERENCE.search(text[-ENDING:])
        )
        if is_typed_entry and waiting and waiting[0].text.lower() in AMBIGUOUS_TITLES:
            is_typed_entry = _letters(text[:-ENDING] + PAGE_REFERENCE.sub("", text[-ENDING:])) in targets()
        in_contents = paragraph is not None and (paragraph.role == "contents" or is_typed_entry)
        if paragraph and in_contents:
            removed += [*waiting, paragraph]
        else:
            kept += [*waiting, member]
        waiting = []
    return [*kept, *waiting], [Removal("printed contents", each.text, each.page) for each in removed]


def _mark_bare_entries(flow: Flow) -> None:
    """Converters drop the tab before an entry's page, so that only its place under a title tells it from text."""
    for index, title in enumerate(flow):
        if isinstance(title, Paragraph) and TITLE.fullmatch(title.text) and title.text.lower() not in AMBIGUOUS_TITLES:
            lines = _bare_entries(flow[later] for later in range(index + 1, len(flow)))
            if len(lines) >= FEWEST_BARE_ENTRIES:
                for line in lines:
                    line.role = "contents"


def _bare_entries(following: Iterable[Paragraph | Block]) -> list[Paragraph]:
    lines: list[Paragraph] = []
    listed: set[str] = set()
    end = 0
    for line in following:
        if isinstance(line, Block) or line.level or line.is_bold or len(lines) - end > LONGEST_GAP:
            break
        letters = _letters(line.text)
        if BARE_PAGE.search(line.text[-ENDING:]):
            end = len(lines) + 1
        elif letters in listed or line.text.endswith((".", ":")) or len(line.text.split()) > GAP_WORDS:
            break  # the text has begun
        listed.add(letters)
        lines.append(line)
    return lines[:end]


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _targets(flow: Flow) -> set[str]:
    """The letters of each paragraph that an entry could point to."""
    paragraphs = (
        each for each in flow if isinstance(each, Paragraph) and not PAGE_REFERENCE.search(each.text[-ENDING:])
    )
    return {_letters(text) for each in paragraphs for text in (each.text, each.marker + each.text)}
