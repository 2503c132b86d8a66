"""A manual's title, short names, publisher and year, from the type on its first pages.

A file's metadata is no help here: it often names the template, or the document that this one was copied from.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, takewhile

from manuals.reading.blocks import Cover
from manuals.reading.capitals import title_case


@dataclass(slots=True)
class CoverLine:
    text: str
    size: float  # in points
    page: int


PROSE_WORDS = 12  # a line this long is a line of a paragraph
TEXT_WORDS = 70  # a page with this many in paragraphs is no cover, though a cover may carry a citation or a notice
FRONT_PAGES = 4  # a cover, a title page and their backs
LETTERHEAD_LINES = 8  # on a page of text, these may still name the document and its publisher
TITLE_WORDS = 25  # more than this is a paragraph in large type
SAME_SIZE = 0.04  # lines of one title differ by no more than rounding
SUBTITLE_SIZE = 0.5  # of the title's type: anything smaller is small print

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
YEAR = r"(?:19[2-9]\d|20\d\d)"
DATE = re.compile(
    rf"\b(?:\d\d? )?(?:{MONTH}|spring|summer|fall|winter),? (?:\d\d?(?:st|nd|rd|th)?,? )?({YEAR})\b"
    rf"|\b\d\d?[/.-]\d\d?[/.-]({YEAR})\b|\b({YEAR})-\d\d-\d\d\b|(?:©|copyright) ?({YEAR})\b"
    rf"|\b\d\d?/({YEAR})$|\b({YEAR}) edition\b|(?:^|: )({YEAR})$|(?:^|revised )\d\d?[/-]\d\d?[/-](\d\d)\)?$",
    re.I,
)
LAST_SHORT_YEAR = 50  # "03-21-11" is in 2011, and "03-21-98" in 1998
# What is left of a line of these words and a date says nothing of the manual's subject.
STATUS = re.compile(
    r"\b(?:final|draft|interim|report|revised|revision|rev|updated|issued|effective|version|edition|date|release"
    r"|first|second|third|fourth|fifth|\d+(?:st|nd|rd|th)|v?\d+|table of contents?|contents|page)\b",
    re.I,
)
CREDIT = re.compile(r"(?:prepared|submitted|published|developed|sponsored|produced) (?:for|by|to)\b:?|by$", re.I)
SUBJECT = re.compile(r"(?:subject|re):\s*(.{4,})", re.I)
CHAPTER = re.compile(r"(?:chapter|section|part|appendix)\s+[\dA-Z][\d.]*\b", re.I)
FIRST_SECTION = re.compile(
    r"\d\d?(?:[.-]\d+)*\.? .*|introduction|general|overview|purpose|scope|background|.*[a-z][.:]", re.I
)
KIND = r"(?:manual|guide|guidelines|guidance|handbook|plan|specifications|standards|report|documentation|memorandum)"
NAMES_A_KIND = re.compile(rf"\b{KIND}\b", re.I)
ONLY_A_KIND = re.compile(rf"(?:(?:user|technical|reference|installation|design)['’s]* )?{KIND}", re.I)

NAME = r"(?:[A-Z][A-Za-z.'’-]*)"
OF_NAME = rf"(?:the )?{NAME}(?: (?:and |& )?{NAME}){{0,3}}"
# Best first: a federal agency says more than its department, and a department more than one of its offices.
PUBLISHERS = [
    re.compile(pattern)
    for pattern in (
        rf"{NAME} (?:(?:and )?{NAME} ){{1,3}}(?:Administration|Agency|Authority|Commission|Cabinet|Board)\b",
        rf"(?:{NAME} ){{1,3}}(?:Geological Survey|(?:Conservation|Forest|Park|Weather|Wildlife) Service)\b",
        rf"(?:{NAME} ){{0,3}}(?:Corps of Engineers|Bureau of {OF_NAME})",
        rf"(?:{NAME} ){{1,3}}(?:Department|Ministry) (?:of|for) {OF_NAME}",
        rf"(?:City|County|Town|State|Commonwealth|Province) of (?!the ){OF_NAME}",
        rf"(?:{NAME} ){{0,3}}(?:Department|Ministry|Division|Association|University) of {OF_NAME}",
        rf"(?:{NAME} ){{2,4}}(?:Department|District|Institute|Council)\b",
    )
]
PARENT_DEPARTMENT = re.compile(r".*Department of (?:the )?\w+ (?=(?:\S+ ){2,}(?:Administration|Service|Survey)$)")
DOT = re.compile(r"\b[A-Z][A-Za-z]{0,2}DOT\b")  # all that a footer may say of an agency whose name is in its logo
LOGO_WORDS = 3  # the name beside a logo is stacked in lines of a word or two

SERIES = {
    "Hydraulic Design Series": "HDS",
    "Hydraulic Engineering Circular": "HEC",
    "Geotechnical Engineering Circular": "GEC",
    "Technical Release": "TR",
    "Technical Paper": "TP",
    "Techniques and Methods": "TM",
    "Engineer Manual": "EM",
    "NCHRP Report": "NCHRP",
}
SERIES_NUMBER = re.compile(rf"({'|'.join(SERIES)}),? (?:No\.? ?|Number )?(\d+(?:-[A-Z]?\d+)*)\b", re.I)
# "HEC-22" and "M 23-03" alone on a line or before a comma, but no piece of a report number ("FHWA-NHI-02-001").
SHORT_NAME = re.compile(r"(?:^|\()([A-Z]{2,5}[-–]\d{1,3}[A-Z]?|(?:HEC|HDS|TR) \d\d?|M \d\d-\d\d)(?=$|[,)])")


def read_cover(lines: list[CoverLine], running: Sequence[str] = ()) -> Cover:
    """`lines` are those of the first few pages in reading order, and `running` the texts of the running heads."""
    lines = [CoverLine(" ".join(line.text.split()), line.size, line.page) for line in lines if line.text.strip()]
    heads = list(dict.fromkeys(" ".join(piece.split()) for text in running for piece in text.split("\t")))
    pages = [list(page) for _, page in islice(groupby(lines, lambda line: line.page), FRONT_PAGES)] or [[]]
    # Running text cites other manuals, agencies and years, so only displayed lines speak for this one.
    if _is_text(pages[0]):
        title = _title_without_cover(pages[0], heads)
        displayed = [[line for line in pages[0][:LETTERHEAD_LINES] if not _is_prose(line.text)]]
    else:
        title = next(filter(None, map(_title, takewhile(lambda page: not _is_text(page), pages[:2]))), "")
        displayed = [[line for line in page if not _is_prose(line.text)] for page in pages]
    if subject := next(filter(None, (SUBJECT.match(line.text) for line in pages[0])), None):
        title = subject[1]  # a memorandum, whose largest type is the letterhead
    texts = [[*_stacked(page), *(line.text for line in page)] for page in displayed]
    return Cover(
        title=title_case(title or _title_in_heads(heads), " ".join(line.text for line in lines)),
        short_names=_short_names([*texts[0], *heads]),
        publisher=_publisher([*texts, heads]) or next((name for head in heads for name in DOT.findall(head)), ""),
        year=_year([texts[0], heads, *texts[1:]]),
    )


def _is_prose(text: str) -> bool:
    words = text.split()
    return len(words) >= PROSE_WORDS and sum(word.islower() for word in words) > len(words) / 2


def _is_text(page: list[CoverLine]) -> bool:
    return sum(len(line.text.split()) for line in page if _is_prose(line.text)) >= TEXT_WORDS


def _same_size(one: float, other: float) -> bool:
    return abs(one - other) <= SAME_SIZE * max(one, other)


def _largest(runs: list[CoverLine]) -> CoverLine | None:
    """None where that is the heading of a first section, as in a document that starts without a title."""
    largest = max(runs, key=lambda run: round(run.size), default=None)
    return None if largest is None or FIRST_SECTION.fullmatch(largest.text) else largest


def _title(page: list[CoverLine]) -> str:
    runs = _runs(page)
    best = _largest(runs)
    if best is None:
        return ""
    place = runs.index(best)
    before = [run.text for run in runs[:place][-1:] if run.size >= SUBTITLE_SIZE * best.size]
    after = [run.text for run in takewhile(lambda run: run.size >= SUBTITLE_SIZE * best.size, runs[place + 1 :])]
    if ONLY_A_KIND.fullmatch(best.text):  # "User's Guide" needs the line that says to what
        return " ".join([*before, best.text] if before else [best.text, *after[:1]])
    if NAMES_A_KIND.search(best.text):
        return best.text
    # And the name of a thing needs the "User's Guide" below it, even after a line that spells out its acronym.
    reach = 1 if " " in best.text else 2
    end = next((count for count, text in enumerate(after[:reach], 1) if ONLY_A_KIND.fullmatch(text)), 0)
    return " ".join([best.text, *after[:end]])


def _title_without_cover(page: list[CoverLine], heads: list[str]) -> str:
    """For a chapter or a short paper: the heading at its top, and the manual that its running heads name."""
    body_size = Counter(line.size for line in page if _is_prose(line.text)).most_common(1)[0][0]
    top = page[:LETTERHEAD_LINES]
    largest = _largest([run for run in _runs(top) if run.size > body_size and not _same_size(run.size, body_size)])
    manual = next(filter(NAMES_A_KIND.search, map(_without_page, heads)), "")
    if largest and NAMES_A_KIND.search(largest.text):
        return largest.text
    if largest and CHAPTER.match(largest.text):
        return f"{manual}: {largest.text}" if manual else largest.text
    capitals = _largest([line for line in top[:2] if line.text.isupper() and _may_be_title(line.text)])
    heading = largest or capitals
    return manual or (heading.text if heading else "")


def _without_page(head: str) -> str:
    return re.sub(r"\s[|•]\s.*|,? page\b.*", "", head, flags=re.I)


def _title_in_heads(heads: list[str]) -> str:
    titles = [text for text in map(_without_page, heads) if " " in text and _may_be_title(text)]
    return next(filter(NAMES_A_KIND.search, titles), titles[0] if titles else "")


def _may_be_title(text: str) -> bool:
    recased = title_case(text)
    if _is_prose(text) or CREDIT.match(text) or SHORT_NAME.fullmatch(text) or SERIES_NUMBER.match(text):
        return False
    if not NAMES_A_KIND.search(text) and any(pattern.fullmatch(recased) for pattern in PUBLISHERS):
        return False
    return bool(re.search(r"[^\W\d]{3}", STATUS.sub("", DATE.sub("", text))))


def _runs(page: list[CoverLine]) -> list[CoverLine]:
    """Lines that could be the title, with wrapped lines joined."""
    runs: list[CoverLine] = []
    wraps = False
    for line in page:
        if runs and wraps and line.size < SUBTITLE_SIZE * runs[-1].size and len(line.text.split()) <= LOGO_WORDS:
            continue  # a logo's lettering, beside the title
        if not _may_be_title(line.text):
            wraps = False
            continue
        if wraps and _same_size(line.size, runs[-1].size) and not _is_complete(runs[-1].text, line.text):
            runs[-1].text += line.text if re.search(r"\w-$", runs[-1].text) else f" {line.text}"
        else:
            runs.append(CoverLine(line.text, line.size, line.page))
        wraps = True
    return runs


def _is_complete(title: str, following: str) -> bool:
    return len(title.split()) + len(following.split()) > TITLE_WORDS


def _stacked(page: list[CoverLine]) -> list[str]:
    """Names set in several short lines of one size, as beside a logo, each joined into one line."""
    stacks = []
    for _, group in groupby(page, lambda line: (round(line.size), len(line.text.split()) <= LOGO_WORDS)):
        texts = [line.text for line in group]
        if len(texts) > 1 and len(texts[0].split()) <= LOGO_WORDS:
            stacks.append(" ".join(texts))
    return stacks


def _short_names(texts: list[str]) -> list[str]:
    names = []
    for text in texts:
        names += [re.sub(r"(?<=[A-Z]{2})[ –]", "-", name) for name in SHORT_NAME.findall(text)]
        for series, number in SERIES_NUMBER.findall(text):
            names += [f"{letters}-{number}" for name, letters in SERIES.items() if name.lower() == series.lower()]
    return list(dict.fromkeys(names))


def _publisher(pages: Iterable[list[str]]) -> str:
    for page in pages:
        texts = [PARENT_DEPARTMENT.sub("", CREDIT.sub("", title_case(text))) for text in page]
        for pattern in PUBLISHERS:
            if found := next(filter(None, map(pattern.search, texts)), None):
                return found[0].removeprefix("The ")
    return ""


def _year(pages: Iterable[list[str]]) -> int | None:
    """The latest date on the first page that has one, since a revised manual also prints its first date."""
    for page in pages:
        years = [int("".join(groups)) for text in page for groups in DATE.findall(text)]
        if years:
            return max(year if year > 99 else year + (2000 if year <= LAST_SHORT_YEAR else 1900) for year in years)
    return None
