"""Running headers and footers, page labels and margin line numbers. They are known by repetition, not position."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from statistics import fmean

from manuals.reading.blocks import Removal
from manuals.reading.numbering import roman_value
from manuals.reading.pdf.lines import rows_of
from manuals.reading.pdf.model import Line, Page, Style
from manuals.reading.pdf.tables.model import Table

MARGIN = 0.16  # of the page's height, at the top and at the bottom
MARGIN_ROWS = 4
DRIFT = 3.0  # points by which a running head may move between pages
NEARBY = 4  # pages: left and right heads alternate, and a full-page figure may have none
LEAST_PAGES = 3
LARGEST_HEAD = 1.25  # times the body's size: larger type that repeats is the title of each chapter
SLOT_SHARE = 0.5  # of the rows at one height: where this many are running heads, so are the rest in that style
LINE_NUMBER_STEPS = (1, 5, 10)

LABEL = re.compile(
    r"(?<![\w.,/])(?:((?:[A-Z]{1,2}|\d{1,3}[A-Z]?)[-–]|[A-Z\d]{1,2} [-–] |[A-Z]\.)?(\d{1,4})"
    r"|([ivxl]{1,7}|[IVXL]{1,7}))(?![\w/]|[.,]\d)"
)
NOT_A_HEAD = re.compile(r"(?:table|figure|exhibit)\s+[A-Z]?[-\d]|.*\bcontinued\b", re.I)
BLANK_PAGE = re.compile(r"\W*(?:this )?page (?:is |was |has been )?(?:intentionally|left)[a-z ]{0,25}\W*", re.I)


@dataclass(slots=True)
class Candidate:
    page: Page
    part: Line | Table
    reason: str
    distance: float  # from the page's edge
    row: int  # counted from that edge
    repeats: bool = False
    label: str = ""


def remove_running_heads(pages: list[Page], body: Style) -> list[Removal]:
    """Take them off the pages, and give each page its printed label."""
    edges = [edge for page in pages for edge in _edges(page, body)]
    candidates = [candidate for edge in edges for candidate in edge]
    _mark_labels(candidates, len(pages))
    _mark_repeats(candidates, len(pages))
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
        removed += _remove_line_numbers(page)
        if len(page.lines) == 1 and BLANK_PAGE.fullmatch(page.lines[0].text):
            removed.append(Removal("blank page notice", page.lines.pop().text, page.number))
    return removed


def _edges(page: Page, body: Style) -> Iterator[list[Candidate]]:
    for angle in {line.angle for line in page.lines} & {0, page.angle, page.sheet.rotation}:
        height = page.sheet.size(angle)[1]
        rows: list[list[Line | Table]] = [[*row] for row in rows_of([x for x in page.lines if x.angle == angle])]
        rows = [kept for row in rows if (kept := [part for part in row if not _is_title(part, body)])]
        rows += [[region] for region in page.regions if isinstance(region, Table) and region.angle == angle]
        rows.sort(key=lambda row: row[0].bottom)
        top = [(row, row[0].bottom) for row in rows[:MARGIN_ROWS]]
        bottom = [(row, height - row[0].top) for row in rows[: -MARGIN_ROWS - 1 : -1]]
        for reason, near in (("running header", top), ("running footer", bottom)):
            yield [
                Candidate(page, part, reason, distance, index)
                for index, (row, distance) in enumerate(near)
                if distance < MARGIN * height and not any(NOT_A_HEAD.match(part.text) for part in row)
                for part in row
            ]


def _is_title(part: Line | Table, body: Style) -> bool:
    return isinstance(part, Line) and part.style.size > LARGEST_HEAD * body.size and not part.text.isdigit()


def _neighbours(group: list[Candidate], index: int) -> Iterator[Candidate]:
    """The members of a group, which is in page order, that stand at the same height on nearby pages."""
    one = group[index]
    for other in group[max(0, index - 2 * NEARBY) : index + 2 * NEARBY + 1]:
        if 0 < abs(other.page.number - one.page.number) <= NEARBY and abs(other.distance - one.distance) <= DRIFT:
            yield other


def _mark_labels(candidates: list[Candidate], page_count: int) -> None:
    """A page label is a number that rises with the pages."""
    series: dict[tuple[str, str, int], list[tuple[Candidate, str]]] = defaultdict(list)
    for candidate in candidates:
        text = candidate.part.text
        for match in LABEL.finditer(text):
            value = int(match[2]) if match[2] else roman_value(match[3])
            at_an_end = match.start() < 2 or match.end() > len(text) - 2 or "page" in text.lower().replace(" ", "")
            if value and at_an_end and not re.search(r"(?i:chapter|section|part|step|item) $", text[: match.start()]):
                key = (candidate.reason, match[1] or "", value - candidate.page.number)
                series[key].append((candidate, match[0].replace(" ", "")))
    for members in sorted(series.values(), key=len):  # the longest series has the last word
        group = [candidate for candidate, _ in members]
        for index, (candidate, label) in enumerate(members):
            alone = len(candidate.part.text.strip("-– ")) <= len(label) + 2 and candidate.row == 0
            wanted = 1 if alone or page_count < LEAST_PAGES else 2
            if len(list(_neighbours(group, index))) >= wanted:
                candidate.label, candidate.repeats = label, True


def _mark_repeats(candidates: list[Candidate], page_count: int) -> None:
    groups: dict[tuple[str, str], list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        # Figures must repeat exactly, or the last rows of tables on successive pages would look alike.
        text = candidate.part.text.replace(candidate.label or "\0", "")
        if re.search(r"[^\W\d]{2}|^[\d/-]{6,}$", text):
            groups[candidate.reason, "".join(text.split())].append(candidate)
    for group in groups.values():
        for index, candidate in enumerate(group):
            same_place = sum(abs(other.distance - candidate.distance) <= DRIFT for other in group[:200])
            if same_place >= min(LEAST_PAGES, page_count) and any(_neighbours(group, index)):
                candidate.repeats = True


def _unmark_in_text_area(edges: list[list[Candidate]]) -> None:
    """Where other pages have their first or last line of text, a repeated line such as "Example:" is text too."""
    heights: dict[tuple[str, int], dict[int, bool]] = defaultdict(dict)  # whether each page has a repeat there
    for candidate in chain.from_iterable(edges):
        for height in range(round(candidate.distance - DRIFT), round(candidate.distance + DRIFT) + 1):
            pages = heights[candidate.reason, height]
            pages[candidate.page.number] = pages.get(candidate.page.number, False) or candidate.repeats
    shares = {key: fmean(pages.values()) for key, pages in heights.items()}
    for edge in edges:
        for candidate in edge:
            key, page = (candidate.reason, round(candidate.distance)), candidate.page.number
            if candidate.repeats and shares[key] < SLOT_SHARE:
                # An appendix may have margins of its own.
                near = [heights[key][n] for n in range(page - NEARBY, page + NEARBY + 1) if n in heights[key]]
                whole_row = all(other.repeats for other in edge if other.row == candidate.row)
                candidate.repeats = len(near) >= LEAST_PAGES and all(near) and (whole_row or bool(candidate.label))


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
                if LABEL.fullmatch(candidate.part.text):
                    candidate.label = candidate.part.text


def _remove_line_numbers(page: Page) -> list[Removal]:
    """Specifications number every line, or every fifth or tenth, to the left of all their text."""
    lines = [line for line in page.lines if line.angle == page.angle]
    words = [line for line in lines if not line.text.isdecimal()]
    edge = min((line.left for line in words), default=0)
    numbers = [line for line in lines if line.text.isdecimal() and line.right < edge]
    steps = {int(after.text) - int(before.text) for before, after in pairwise(numbers)}
    if len(steps) != 1 or (step := steps.pop()) not in LINE_NUMBER_STEPS or int(numbers[0].text) % step:
        return []
    # The first column of a table counts too, but it does not run down the margin with prose beside it.
    apart = (numbers[-1].baseline - numbers[0].baseline) / (len(numbers) - 1) / numbers[0].style.size
    in_margin = numbers[0].right < 0.125 * page.sheet.size(page.angle)[0] and len(numbers) > len(words) / 2
    if not (in_margin and len(numbers) >= 10 if step == 1 else apart > 0.9 * step):
        return []
    taken = set(map(id, numbers))
    page.lines = [line for line in page.lines if id(line) not in taken]
    return [Removal("line numbers", " ".join(line.text for line in numbers), page.number)]
