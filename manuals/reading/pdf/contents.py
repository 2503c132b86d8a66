"""Printed contents, lists of figures and indexes. They are removed, but the contents name the headings."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from manuals.reading.blocks import Removal
from manuals.reading.numbering import split_number
from manuals.reading.pdf.lines import join_across, rows_of
from manuals.reading.pdf.model import Line, Page
from manuals.reading.pdf.paragraphs import CAPTION
from manuals.reading.pdf.source import Bookmark
from manuals.reading.pdf.tables.model import Table

LEAST_ENTRIES = 4  # on a page that neither has a title nor follows another page of contents
ENTRY_SHARE = 0.4  # of the rows from the first entry to the last; the rest are wrapped titles and chapter names
IN_ORDER = 0.8  # of the page numbers: the values in a table with dot leaders don't keep rising
FOUND_SHARE = 0.5  # of the entries under no title must point to something in the file
FRONT = 0.1  # of the pages: untitled contents come no later
FRONT_PAGES = 12
TITLE_ROWS = 5  # the first entry comes within this many of the title, or of the top of the page
OPENING = 16  # letters, by which an entry is known again
INDENT = 4.0  # points: entries that start closer together are at one level

TITLE = re.compile(
    r"(?:table of contents?|contents|(?:list|table|index) of (?:figures|tables|exhibits|illustrations|appendices"
    r"|equations|examples|listings)|figures|tables|exhibits)(?: ?[-–(,]* ?cont(?:inued|'d|\.)?\)?)?:?",
    re.I,
)
NAMES_SECTIONS = re.compile("content|appendices", re.I)
PAGE = re.compile(r"(?:\.\s?\.\s?|…\s?|\t|_{3}\s?)((?:[A-Z]{1,2}|\d{1,3}[A-Z]?)[-–.])?(\d{1,4}|[ivxl]{1,6})$")
LEADER = re.compile(r"\.\s?\.\s?\.|…|___")
VALUES = re.compile(r"(?:\t|\.\.\s?)[\d.]*\d\t")
INDEX_TITLE = re.compile(
    r"(?:(?:subject|alphabetical|general|topical|keyword|concept) )?index(?: of (?:terms|subjects|topics))?", re.I
)
INDEX_ENTRY = re.compile(r"(?:^|,|\. ?\.| {2}) ?(?:\w{1,3}[-–])?\d{1,4},?$")


@dataclass(slots=True)
class Entry:
    title: str
    label: str  # of the page that it points to; "" for a line that has none
    row: Line
    page: Page  # on which it is printed


def remove_contents(pages: list[Page]) -> tuple[list[Removal], list[Bookmark]]:
    """What was removed, and the sections that it listed."""
    removed: list[Removal] = []
    entries: list[Entry] = []
    targets = _Targets(pages)
    lists_sections = True
    for page in pages:
        follows = bool(removed) and removed[-1].page == page.number - 1
        early = page.number <= max(FRONT_PAGES, FRONT * len(pages))
        if not (follows or early or any(TITLE.fullmatch(line.text) for line in page.lines)):
            continue
        rows = [join_across(row) for row in rows_of([line for line in _lines(page) if line.angle == page.angle])]
        if listing := _listing(rows, page, follows, early, targets):
            targets.reached = targets.page(_entry(listing[-1], page))
            top, bottom = listing[0].top, listing[-1].bottom
            page.lines = [x for x in page.lines if x.angle != page.angle or not top <= x.baseline <= bottom]
            page.regions = [x for x in page.regions if not (isinstance(x, Table) and top <= _middle(x) <= bottom)]
            removed.append(Removal("printed contents", "\n".join(row.text for row in listing), page.number))
            for row in listing:
                if _is_title(row):
                    lists_sections = bool(NAMES_SECTIONS.search(row.text))
                elif lists_sections:
                    entries.append(_entry(row, page))
    return removed, _as_bookmarks([each for each in _unwrapped(entries) if not CAPTION.match(each.title)], targets)


def remove_index(pages: list[Page]) -> list[Removal]:
    """The page headed "Index" and those that continue it, if their lines end in page numbers."""
    removed: list[Removal] = []
    for page, after in pairwise([*pages, *pages[-1:]]):
        follows = bool(removed) and removed[-1].page == page.number - 1
        titled = any(INDEX_TITLE.fullmatch(split_number(line.text)[1]) for line in page.lines[:2])
        is_divider = titled and len(page.lines) <= 2 and _is_index(after, LEAST_ENTRIES)
        if is_divider or ((titled or follows) and _is_index(page, LEAST_ENTRIES if titled else 1)):
            removed.append(Removal("printed index", "\n".join(line.text for line in _lines(page)), page.number))
            page.lines, page.regions = [], [region for region in page.regions if not isinstance(region, Table)]
    return removed


def _is_index(page: Page, least: int) -> bool:
    lines = _lines(page)
    entries = [line.text for line in lines if INDEX_ENTRY.search(line.text)]
    return len(entries) >= max(least, ENTRY_SHARE * len(lines)) and not all(map(str.isdigit, entries))


def _lines(page: Page) -> list[Line]:
    """With those of its tables, since contents and indexes are set in columns too."""
    return page.lines + [line for region in page.regions if isinstance(region, Table) for line in region.lines]


def _middle(table: Table) -> float:
    return (table.top + table.bottom) / 2


class _Targets:
    """What an entry could point to."""

    def __init__(self, pages: list[Page]) -> None:
        self.pages = pages
        self.reached = 0  # the page that the last entry so far points to
        self.labelled: dict[str, list[int]] = defaultdict(list)
        for page in pages:
            self.labelled[page.label.replace("–", "-")].append(page.number)

    def page(self, entry: Entry) -> int:
        """0 if there is none. A chapter's first page may have no label, and is then known by the next one's."""
        following = re.sub(r"\d+$", lambda digits: str(int(digits[0]) + 1), entry.label)
        for label, back in ((entry.label, 0), (following, 1)):
            if numbers := self.labelled.get(label):
                return numbers[min(bisect_right(numbers, entry.page.number), len(numbers) - 1)] - back
        return int(entry.label) if entry.label.isdecimal() and int(entry.label) <= len(self.pages) else 0

    def has_title(self, entry: Entry) -> bool:
        return self._last_pages.get(_opening(entry.title), 0) > entry.page.number

    @cached_property
    def _last_pages(self) -> dict[str, int]:
        lines = ((line.text, page.number) for page in self.pages for line in page.lines)
        return {_opening(text): number for text, number in lines if not PAGE.search(text[-OPENING:])}


def _opening(text: str) -> str:
    return "".join(filter(str.isalpha, split_number(text)[1][: 2 * OPENING])).lower()[:OPENING]


def _is_title(row: Line) -> bool:
    return bool(TITLE.fullmatch(row.text.split("\t")[0])) and not PAGE.search(row.text)


def _listing(rows: list[Line], page: Page, follows: bool, early: bool, targets: _Targets) -> list[Line]:
    found = {i: match for i, row in enumerate(rows) if (match := PAGE.search(row.text[-14:])) and _is_entry(row.text)}
    if not found:
        return []
    first, last = min(found), max(found)
    title = next((i for i in range(max(0, first - TITLE_ROWS), first + 1) if _is_title(rows[i])), None)
    leaders = sum(bool(LEADER.search(rows[index].text)) for index in found)
    continues = follows and first <= TITLE_ROWS and (leaders or len(found) >= LEAST_ENTRIES)
    if title is None and not continues and not (early and leaders >= LEAST_ENTRIES):
        return []
    numbers = [(match[1], int(match[2])) for match in found.values() if match[2].isdigit()]
    rising = [before[0] != after[0] or before[1] <= after[1] for before, after in pairwise(numbers)]
    if len(found) < ENTRY_SHARE * (last - first + 1) * (1 if title is None else 0.6):
        return []
    if sum(rising) + (title is not None or bool(continues)) < IN_ORDER * len(rising):
        return []
    if title is not None:
        return rows[title : last + 1]
    entries = [_entry(rows[index], page) for index in found]
    pointing = sum(
        bool(continues and targets.page(entry) >= max(targets.reached, 1)) or targets.has_title(entry)
        for entry in entries
    )
    return rows[0 if continues else first : last + 1] if pointing >= FOUND_SHARE * len(entries) else []


def _is_entry(text: str) -> bool:
    return bool(re.search(r"[^\W\d]{3}", text)) and not VALUES.search(text)


def _entry(row: Line, page: Page) -> Entry:
    if reference := PAGE.search(row.text):
        label = (reference[1] or "").replace("–", "-") + reference[2]
        return Entry(row.text[: reference.start()].rstrip(". \t…_"), label, row, page)
    return Entry(row.text, "", row, page)


def _unwrapped(entries: list[Entry]) -> Iterator[Entry]:
    """A line without a page is the start of the next entry, or the name of a chapter that begins with it."""
    for before, entry in pairwise([*entries[:1], *entries]):
        if not entry.label:
            continue
        if before.label:
            yield entry
        elif before.row.style == entry.row.style and not all(split_number(entry.title)):
            yield Entry(f"{before.title} {entry.title}", entry.label, before.row, entry.page)
        else:
            yield from (Entry(before.title, entry.label, before.row, entry.page), entry)


def _as_bookmarks(entries: list[Entry], targets: _Targets) -> list[Bookmark]:
    """Each indent is a level. Facing pages have different margins, so indents are measured from the right."""
    margins: dict[int, float] = defaultdict(float)
    for entry in entries:
        margins[entry.page.number] = max(margins[entry.page.number], entry.row.right)
    indents = [entry.row.left - margins[entry.page.number] for entry in entries]
    starts = [after for before, after in pairwise(sorted(indents)) if after - before > INDENT]
    return [
        Bookmark(" ".join(entry.title.split()), bisect_right(starts, indent) + 1, targets.page(entry))
        for entry, indent in zip(entries, indents, strict=True)
    ]
