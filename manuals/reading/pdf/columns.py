"""A page's lines and regions in reading order.

Only prose beside prose makes columns. Anything else that stands side by side, such as a term and its definition or
the cells of a table without rules, is read across, so that each value stays in its row.
"""

import re
from operator import attrgetter

from manuals.reading.numbering import split_number
from manuals.reading.pdf.lines import join_across, rows_of
from manuals.reading.pdf.model import Line, Page, Region

PROSE_LENGTH = 22  # characters
PROSE = re.compile(r"[a-z]{2}[,.]? \S+ \S*[a-z]{2}")
COLUMN_LINES = 4  # of prose on each side
PROSE_SHARE = 0.3  # of the lines on each side: a table has prose in few of its cells
BALANCE = 0.55  # the narrower column against the wider: labels beside descriptions are narrower still

Part = Line | Region
Column = list[Part]


def is_prose(part: Part) -> bool:
    return isinstance(part, Line) and len(part.text) >= PROSE_LENGTH and bool(PROSE.search(part.text))


def reading_order(page: Page) -> list[Column]:
    """Stretches that are each read from top to bottom. Text at other angles, such as an axis title, comes last."""
    by_angle: dict[int, list[Line]] = {page.angle: []}
    for line in page.lines:
        by_angle.setdefault(line.angle, []).append(line)
    columns = _split([*_join_labels(by_angle.pop(page.angle)), *page.regions])
    columns += [[*lines] for lines in by_angle.values()]
    return [_top_down(column) for column in columns if column]


def _join_labels(lines: list[Line]) -> list[Line]:
    """A chapter's number may stand over the left column and its title over the right."""
    joined = []
    for row in rows_of(lines):
        if len(row) == 2 and row[0].style == row[1].style and " " in row[0].text and not split_number(row[0].text)[1]:
            joined.append(join_across(row, " "))
        else:
            joined += row
    return joined


def _split(parts: Column) -> list[Column]:
    prose = {id(part) for part in parts if is_prose(part)}
    if len(prose) < 2 * COLUMN_LINES:
        return [parts]
    first_end = min(part.right for part in parts if id(part) in prose)
    starts = sorted((part.left for part in parts if id(part) in prose), reverse=True)
    gutters = sorted({int(part.left) - 1 for part in parts if first_end < part.left <= starts[COLUMN_LINES - 1]})
    parts.sort(key=attrgetter("top"))

    def score(gutter: int) -> int:
        return sum(_strength(*_sides(band, gutter), prose) for band in _bands(parts, gutter))

    gutter = max(gutters, key=score, default=0)
    if not gutters or not score(gutter):
        return [parts]
    columns: list[Column] = [[]]
    for band in _bands(parts, gutter):
        left, right = _sides(band, gutter)
        if _strength(left, right, prose, least=2):
            columns += [*_split(left), *_split(right), []]
        else:
            columns[-1] += band
    return columns


def _bands(parts: Column, gutter: float) -> list[Column]:
    """Cut the page above and below whatever crosses the gutter."""
    bands: list[Column] = [[]]
    for part in parts:
        if part.left < gutter < part.right:
            bands += [[part], []]
        else:
            bands[-1].append(part)
    return bands


def _sides(band: Column, gutter: float) -> tuple[Column, Column]:
    return [part for part in band if part.left < gutter], [part for part in band if part.left >= gutter]


def _strength(left: Column, right: Column, prose: set[int], least: int = COLUMN_LINES) -> int:
    """The number of lines of prose on the side that has fewer, or 0 if the sides are not columns."""
    if min(len(left), len(right)) < least:
        return 0
    counts, widths = [], []
    for side in (left, right):
        lines = [part for part in side if id(part) in prose]
        if len(lines) < max(least, PROSE_SHARE * len({round(part.bottom) for part in side})):
            return 0
        counts.append(len(lines))
        widths.append(max(line.right - line.left for line in lines))
    return min(counts) if min(widths) >= BALANCE * max(widths) else 0


def _top_down(column: Column) -> Column:
    lines = [join_across(row) for row in rows_of([part for part in column if isinstance(part, Line)])]
    regions = [part for part in column if not isinstance(part, Line)]
    ordered: Column = [*lines, *regions]
    return sorted(ordered, key=lambda part: part.baseline if isinstance(part, Line) else part.top)
