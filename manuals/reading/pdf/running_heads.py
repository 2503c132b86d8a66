"""Running headers and footers and page labels. They are known by repetition, not position."""

import math
import re
from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from typing import TypeGuard

from manuals.reading.blocks import Removal
from manuals.reading.numbering import roman_value, split_number
from manuals.reading.pdf.columns import is_prose
from manuals.reading.pdf.line_numbers import remove_line_numbers
from manuals.reading.pdf.lines import rows_of
from manuals.reading.pdf.model import Line, Page, Region, Style
from manuals.reading.pdf.tables.model import Table

MARGIN = 0.16  # of the page's height, at the top and at the bottom
MARGIN_ROWS = 4
DRIFT = 3.0  # points by which a running head may move between pages
NEARBY = 4  # pages: left and right heads alternate, and a full-page figure may have none
LEAST_PAGES = 3  # or two in a file of two or three, whose first page may have a letterhead instead
LARGEST_HEAD = 1.25  # times the body's size: larger type that repeats is, as a rule, the title of each chapter
SLOT_SHARE = 0.5  # of the rows at one height: where this many are running heads, so are the rest in that style
TEXT_STARTS = 0.08  # of the page's height: a sentence in the body's type that is further in than this is text
TABLE_PITCH = 2.6  # times the type size: the rows of a table are no further apart

LABEL = re.compile(
    r"(?<![\w.,/])(?:((?:[A-Z]{1,2}|\d{1,3}[A-Z]?)[-–]|[A-Z\d]{1,2} [-–] |[A-Z]\.)?(\d{1,4})"
    r"|([ivxl]{1,7}|[IVXL]{1,7}))(?![\w/]|[.,]\d)"
)
AFTER_PAGE = re.compile(rf"(?<=[Pp]age ){LABEL.pattern}")
NUMBERED_THING = re.compile(r"(?:chapter|section|part|step|item|example|appendix) $", re.I)
NOT_A_HEAD = re.compile(r"(?:table|figure|exhibit)\s+[A-Z]?[-\d]|.*\bcontinued\b|.*:$", re.I)
BLANK_PAGE = re.compile(r"\W*(?:this )?page (?:is |was |has been )?(?:intentionally|left)[a-z ]{0,25}\W*", re.I)


Row = list[Line | Table]


@dataclass(slots=True)
class Candidate:
    page: Page
    part: Line | Table
    reason: str
    distance: float  # from the page's edge
    row: int  # counted from that edge
    is_text: bool
    repeats: bool = False
    label: str = ""


def remove_running_heads(pages: list[Page], body: Style) -> list[Removal]:
    """Take them off the pages, and give each page its printed label."""
    least = LEAST_PAGES if len(pages) > LEAST_PAGES else 2
    edges = [edge for page, banners in _banners(pages, body, least) for edge in _edges(page, body, banners)]
    candidates = [candidate for edge in edges for candidate in edge if not candidate.is_text]
    _mark_labels(candidates, least)
    _mark_repeats(candidates, least)
    _unmark_in_text_area(edges)
    _mark_slots(candidates)
    removed = []
    for edge in edges:
        # A head lies outside the text: a repeated row further in, such as a table's header, stays.
        rows = {candidate.row for candidate in edge if candidate.repeats}
        depth = next(row for row in range(MARGIN_ROWS + 2) if row not in rows)
        for candidate in edge:
            if candidate.row < depth:
                page, part = candidate.page, candidate.part
                page.label = candidate.label or page.label
                page.lines = [line for line in page.lines if line is not part]
                page.regions = [region for region in page.regions if region is not part]
                removed.append(Removal(candidate.reason, part.text, page.number))
    for page in pages:
        removed += remove_line_numbers(page)
        if len(page.lines) == 1 and BLANK_PAGE.fullmatch(page.lines[0].text):
            removed.append(Removal("blank page notice", page.lines.pop().text, page.number))
    return removed


def _banners(pages: list[Page], body: Style, least: int) -> Iterator[tuple[Page, set[str]]]:
    """The large lines of each page that may be heads: on most pages, or a chapter's title after its first page."""
    large = [{line.text for line in page.lines if _is_large(line, body) and " " in line.text} for page in pages]
    counts = Counter(chain.from_iterable(large))
    usual = {text for text, count in counts.items() if count >= max(least, SLOT_SHARE * len(pages))}
    usual -= {text for text in usual if " " in split_number(text)[0]}
    for page, before in zip(pages, [set(), *large], strict=False):
        yield page, usual | before


def _edges(page: Page, body: Style, banners: set[str]) -> Iterator[list[Candidate]]:
    for angle in {line.angle for line in page.lines} & {0, page.angle, page.sheet.rotation}:
        height = page.sheet.size(angle)[1]
        lines = [x for x in page.lines if x.angle == angle and (not _is_large(x, body) or x.text in banners)]
        rows: list[Row] = [[*row] for row in rows_of(lines)]
        rows += [[region] for region in page.regions if _is_grid(region) and region.angle == angle]
        rows.sort(key=lambda row: row[0].bottom)
        for reason, inwards in (("running header", rows), ("running footer", rows[::-1])):
            edge = []
            for index, row in enumerate(inwards[:MARGIN_ROWS]):
                distance = row[0].bottom if inwards is rows else height - row[0].top
                if distance < MARGIN * height:
                    is_text = _is_text(inwards[index : index + 3], body, distance > TEXT_STARTS * height)
                    edge += [Candidate(page, part, reason, distance, index, is_text) for part in row]
            yield edge


def _is_grid(region: Region) -> TypeGuard[Table]:
    """Some templates draw their header as a small ruled table."""
    return isinstance(region, Table) and bool(region.ys)


def _is_large(line: Line, body: Style) -> bool:
    return line.style.size > LARGEST_HEAD * body.size and not line.text.isdigit()


def _is_text(rows: list[Row], body: Style, far_in: bool) -> bool:
    """Whether the first row belongs to the page however often it repeats: a caption, a sentence or a table's row."""
    first = rows[0][0]
    if any(NOT_A_HEAD.match(part.text) for part in rows[0]):
        return True
    if not isinstance(first, Line):
        return False
    if len(rows[0]) == 1:
        return far_in and first.style == body and is_prose(first) and not re.search(r"(?i)\bpage\b", first.text)
    if len(rows) < 3 or any(len(row) != len(rows[0]) or any(map(is_prose, row)) for row in rows[1:]):
        return False
    one, other = (abs(above[0].bottom - below[0].bottom) / first.style.size for above, below in pairwise(rows))
    in_columns = all(a.left < b.right and b.left < a.right for a, b in zip(rows[0], rows[1], strict=True))
    return in_columns and one < TABLE_PITCH and abs(one - other) < 0.5


def _neighbours(group: list[Candidate], index: int) -> Iterator[Candidate]:
    """The members of a group, which is in page order, that stand at the same height on nearby pages."""
    one = group[index]
    for other in group[max(0, index - 2 * NEARBY) : index + 2 * NEARBY + 1]:
        if 0 < abs(other.page.number - one.page.number) <= NEARBY and abs(other.distance - one.distance) <= DRIFT:
            yield other


def _mark_labels(candidates: list[Candidate], least: int) -> None:
    """A page label is a number that rises with the pages, among words that stay the same."""
    series: dict[tuple[str, str, int], list[tuple[Candidate, str]]] = defaultdict(list)
    for candidate in candidates:
        for match in _labels(candidate.part.text):
            value = int(match[2]) if match[2] else roman_value(match[3]) or 0
            key = (candidate.reason, match[1] or "", value - candidate.page.number)
            series[key].append((candidate, match[0]))
    for members in sorted(series.values(), key=len):  # the longest series has the last word
        group = [candidate for candidate, _ in members]
        for index, (candidate, label) in enumerate(members):
            words, others = _words(candidate), list(_neighbours(group, index))
            is_plain = (candidate.row == 0 and words in ("", label)) or "page" in words
            # Headings such as "1 Scope" and "2 Materials" may open successive pages.
            is_numbered_title = not is_plain and split_number(candidate.part.text)[0] == label
            if len(others) >= (1 if is_plain else least - 1) and (
                not is_numbered_title or any(_words(other) in (words, "") for other in others)
            ):
                candidate.label, candidate.repeats = label.replace(" ", ""), True


def _labels(text: str) -> Iterator[re.Match[str]]:
    for match in LABEL.finditer(text):
        at_an_end = match.start() < 2 or match.end() > len(text) - 2 or "page" in text.lower().replace(" ", "")
        is_number = int(match[2]) if match[2] else roman_value(match[3])
        if is_number and at_an_end and not NUMBERED_THING.search(text[: match.start()]):
            yield match


def _words(candidate: Candidate) -> str:
    return "".join(filter(str.isalpha, candidate.part.text)).lower()


def _mark_repeats(candidates: list[Candidate], least: int) -> None:
    groups: dict[tuple[str, str], list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        # Figures must repeat exactly, or the last rows of tables on successive pages would look alike.
        text = candidate.part.text.replace(candidate.label or "\0", "")
        if re.search(r"[^\W\d]{2}|^[\d/-]{6,}$", text):
            groups[candidate.reason, "".join(text.split())].append(candidate)
    for group in groups.values():
        distances = sorted(candidate.distance for candidate in group)
        for index, one in enumerate(group):
            if _count_at(distances, one.distance) >= least and any(_neighbours(group, index)):
                one.repeats = True


def _unmark_in_text_area(edges: list[list[Candidate]]) -> None:
    """Where other pages have text as near to the edge, a repeated line such as "Example" is text too."""
    heads, text_starts = _by_page(edges)
    all_heads: dict[str, list[float]] = defaultdict(list)
    all_text: dict[str, list[float]] = defaultdict(list)
    for distance, reason in sorted((each, reason) for (reason, _), found in heads.items() for each in found):
        all_heads[reason].append(distance)
    for distance, reason in sorted((each, reason) for (reason, _), each in text_starts.items()):
        all_text[reason].append(distance)
    for one in (candidate for edge in edges for candidate in edge if candidate.repeats):
        if bisect_right(all_text[one.reason], one.distance + DRIFT) > _count_at(all_heads[one.reason], one.distance):
            # An appendix may have margins of its own.
            near = [(one.reason, number) for number in range(one.page.number - NEARBY, one.page.number + NEARBY + 1)]
            alike = sum(bool(_count_at(heads.get(key, []), one.distance)) for key in near)
            crowded = any(text_starts.get(key, math.inf) <= one.distance + DRIFT for key in near)
            if crowded or alike < LEAST_PAGES:
                one.repeats, one.label = False, ""


def _by_page(edges: list[list[Candidate]]) -> tuple[dict[tuple[str, int], list[float]], dict[tuple[str, int], float]]:
    """For the top and the foot of each page: how far in the repeated rows are, and the first of the others."""
    heads: dict[tuple[str, int], list[float]] = defaultdict(list)
    text_starts: dict[tuple[str, int], float] = {}
    for edge in edges:
        for _, members in groupby(edge, lambda candidate: candidate.row):
            row = list(members)
            key = (row[0].reason, row[0].page.number)
            if any(candidate.repeats for candidate in row):
                insort(heads[key], row[0].distance)
            else:
                text_starts.setdefault(key, row[0].distance)
    return heads, text_starts


def _count_at(distances: list[float], distance: float) -> int:
    """`distances` are sorted."""
    return bisect_right(distances, distance + DRIFT) - bisect_left(distances, distance - DRIFT)


def _mark_slots(candidates: list[Candidate]) -> None:
    """The head of a section that fills one page is printed once, where the other pages have theirs."""
    slots: dict[tuple[str, int, Style], list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        if isinstance(candidate.part, Line):
            slots[candidate.reason, round(candidate.distance), candidate.part.style].append(candidate)
    for slot in slots.values():
        if sum(candidate.repeats for candidate in slot) >= max(LEAST_PAGES, SLOT_SHARE * len(slot)):
            for candidate in slot:
                candidate.repeats = True
                if alone := LABEL.fullmatch(candidate.part.text) or AFTER_PAGE.search(candidate.part.text):
                    candidate.label = candidate.label or alone[0]
