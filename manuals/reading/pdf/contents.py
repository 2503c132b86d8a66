"""Printed contents, lists of figures and indexes. They are removed, but the contents name the headings."""

import re
from itertools import pairwise

from manuals.reading.blocks import Removal
from manuals.reading.pdf.lines import join_across, rows_of
from manuals.reading.pdf.model import Line, Page

LEAST_ENTRIES = 4  # on a page that neither has a title nor follows another page of contents
ENTRY_SHARE = 0.4  # of the rows from the first entry to the last; the rest are wrapped titles and chapter names
IN_ORDER = 0.8  # of the page numbers: the values in a table with dot leaders don't keep rising
FRONT = 0.1  # of the pages: untitled contents come no later
FRONT_PAGES = 12

TITLE = re.compile(
    r"(?:(?:table of )?contents|(?:list|table|index) of (?:figures|tables|exhibits|illustrations|appendices|equations"
    r"|examples)|figures|tables|exhibits)(?: ?[-–(,]* ?cont(?:inued|'d|\.)?\)?)?:?",
    re.I,
)
PAGE = re.compile(r"(?:\.\s?\.\s?|…\s?|\t|_{3}\s?)((?:[A-Z]{1,2}|\d{1,3}[A-Z]?)[-–.])?(\d{1,4}|[ivxl]{1,6})$")
LEADER = re.compile(r"\.\s?\.\s?\.|…|___")
VALUES = re.compile(r"(?:\t|\.\.\s?)[\d.]*\d\t")
INDEX_TITLE = re.compile(r"(?:subject |alphabetical )?index", re.I)
INDEX_ENTRY = re.compile(r"(?:,|\.\.) ?(?:\w{1,3}[-–])?\d{1,4},?$")


def remove_contents(pages: list[Page]) -> tuple[list[Removal], list[str]]:
    """What was removed, and the titles that it listed."""
    removed: list[Removal] = []
    titles: list[str] = []
    for page in pages:
        rows = [join_across(row) for row in rows_of([line for line in page.lines if line.angle == page.angle])]
        follows = bool(removed) and removed[-1].page == page.number - 1
        early = page.number <= max(FRONT_PAGES, FRONT * len(pages))
        if listing := _listing(rows, follows, early):
            top, bottom = listing[0].top, listing[-1].bottom
            page.lines = [x for x in page.lines if x.angle != page.angle or not top <= x.baseline <= bottom]
            removed.append(Removal("printed contents", "\n".join(row.text for row in listing), page.number))
            titles += _titles(listing)
    return removed, titles


def remove_index(pages: list[Page]) -> list[Removal]:
    """The page headed "Index" and those that continue it, if their lines end in page numbers."""
    removed: list[Removal] = []
    for page in pages:
        follows = bool(removed) and removed[-1].page == page.number - 1
        if page.lines and (follows or any(INDEX_TITLE.fullmatch(line.text) for line in page.lines[:2])):
            entries = sum(bool(INDEX_ENTRY.search(line.text)) for line in page.lines)
            if entries >= max(LEAST_ENTRIES, ENTRY_SHARE * len(page.lines)):
                removed.append(Removal("printed index", "\n".join(line.text for line in page.lines), page.number))
                page.lines = []
    return removed


def _listing(rows: list[Line], follows: bool, early: bool) -> list[Line]:
    entries = {
        index: match for index, row in enumerate(rows) if (match := PAGE.search(row.text[-14:])) and _is_entry(row.text)
    }
    if not entries:
        return []
    first, last = min(entries), max(entries)
    title = next((i for i in range(max(0, first - 5), first + 1) if TITLE.fullmatch(rows[i].text.split("\t")[0])), None)
    leaders = sum(bool(LEADER.search(rows[index].text)) for index in entries)
    continues = follows and first <= 5 and (leaders or len(entries) >= LEAST_ENTRIES)
    if title is None and not continues and not (early and leaders >= LEAST_ENTRIES):
        return []
    numbers = [(match[1], int(match[2])) for match in entries.values() if match[2].isdigit()]
    rising = [before[0] != after[0] or before[1] <= after[1] for before, after in pairwise(numbers)]
    if len(entries) < ENTRY_SHARE * (last - first + 1) * (1 if title is None else 0.6):
        return []
    if sum(rising) + (title is not None or bool(continues)) < IN_ORDER * len(rising):
        return []
    return rows[title if title is not None else 0 if continues else first : last + 1]


def _is_entry(text: str) -> bool:
    return bool(re.search(r"[^\W\d]{3}", text)) and not VALUES.search(text)


def _titles(listing: list[Line]) -> list[str]:
    titles, wrapped = [], ""
    for row in listing:
        page = PAGE.search(row.text)
        title = row.text[: page.start()].rstrip(". \t…_") if page else row.text
        titles += [title, f"{wrapped} {title}"] if wrapped else [title]
        wrapped = "" if page else title
    return titles
