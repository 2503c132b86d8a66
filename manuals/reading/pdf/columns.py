"""A page's lines and regions in reading order.

Prose makes columns beside other prose, a figure or a whole table. Anything else that stands side by side, such as a
term and its definition or the cells of a table without rules, is read across, so that each value stays in its row.
"""

import re
from operator import attrgetter

from manuals.reading.numbering import split_number
from manuals.reading.pdf.lines import join_across, rows_of
from manuals.reading.pdf.model import Line, Page, Region, box_around

PROSE_LENGTH = 22  # characters
PROSE = re.compile(r"[a-z]{2}[,.]? \S+ \S*[a-z]{2}")
COLUMN_LINES = 4  # of prose on each side
PROSE_SHARE = 0.3  # of the lines on each side: a table has prose in few of its cells
BALANCE = 0.55  # the narrower column against the wider: labels beside descriptions are narrower still
WIDEST_COLUMN = 0.66  # of the width of the page's text
LEVEL_SHARE = 0.5  # of the rows of one table share their baselines, at least
MOST_GUTTERS = 40  # places that are tried
SAME_EDGE = 1  # points
WIDEST_LEADING = 1.6  # of the type size
MARKER_GAP = 3.5  # of the type size
LONE_MARKER = re.compile(r"[^\w)\]]|o|\(?\w{1,3}[.)]")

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
            joined += _with_markers(row)
    return joined


def _with_markers(row: list[Line]) -> list[Line]:
    """No gutter runs between an item's bullet or number and its words."""
    joined = row[:1]
    for line in row[1:]:
        if line.left - joined[-1].right < MARKER_GAP * line.style.size and LONE_MARKER.fullmatch(joined[-1].text):
            joined[-1] = join_across([joined[-1], line])
        else:
            joined.append(line)
    return joined


def _split(parts: Column) -> list[Column]:
    prose = {id(part) for part in parts if is_prose(part)}
    if len(prose) < COLUMN_LINES:
        return [parts]
    widest = WIDEST_COLUMN * (max(part.right for part in parts) - min(part.left for part in parts))
    narrow = [part for part in parts if id(part) in prose and part.right - part.left < widest]
    if len(narrow) < COLUMN_LINES:
        return [parts]
    first_end, last_start = min(part.right for part in narrow), max(part.left for part in narrow)
    gutters = {int(part.left) - 1 for part in parts if part.left > first_end}
    gutters |= {int(part.left) - 1 for part in narrow if part.left > last_start - widest / 2}
    parts.sort(key=attrgetter("top"))

    def score(gutter: int) -> int:
        return sum(_strength(*_sides(band, gutter), prose) for band in _bands(parts, gutter))

    gutter = max(sorted(gutters)[:MOST_GUTTERS], key=score, default=0)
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
    """How well the sides make columns, in lines of prose, or 0 if they are none."""
    if not left or not right:
        return 0
    texts = [_text_of(side, prose, least) for side in (left, right)]
    if all(texts):
        widths = [max(line.right - line.left for line in lines) for lines in texts]
        return 2 * min(map(len, texts)) if min(widths) >= BALANCE * max(widths) else 0
    text, other = (texts[0], right) if texts[0] else (texts[1], left)
    if len(text) < COLUMN_LINES or not _stands_apart(other, text):
        return 0
    return len(text)


def _text_of(side: Column, prose: set[int], least: int) -> Column:
    """Its lines of prose, if they are enough to make it running text."""
    lines = [part for part in side if id(part) in prose]
    enough = len(lines) >= least and len(lines) >= PROSE_SHARE * len({round(part.bottom) for part in side})
    return lines if enough else []


def _stands_apart(side: Column, text: Column) -> bool:
    """Whether it is a table or figure that fills the next column, and not the other cells of the text's own rows."""
    left, _, right, _ = box_around(side)
    width = max(line.right - line.left for line in text)
    if not BALANCE * width < right - left < width / BALANCE:
        return False
    rows = {round(part.baseline) for part in side if isinstance(part, Line)}
    if len(rows) < 2 * COLUMN_LINES:
        return any(part.right - part.left > BALANCE * width for part in side if not isinstance(part, Line))
    wrapped = sum(line.text[0].islower() for line in text if isinstance(line, Line))
    level = rows & {round(line.baseline) for line in text if isinstance(line, Line)}
    return wrapped >= 2 * COLUMN_LINES and len(level) < LEVEL_SHARE * min(len(rows), len(text))


def _top_down(column: Column) -> Column:
    lines = [join_across(row) for row in rows_of([part for part in column if isinstance(part, Line)])]
    for index, line in enumerate(lines):
        if "\t" in line.text and _is_stretched(line, lines[max(index - 1, 0)], lines[min(index + 1, len(lines) - 1)]):
            line.runs = [run._replace(text=run.text.replace("\t", " ")) for run in line.runs]
            line.text = line.text.replace("\t", " ")
    regions = [part for part in column if not isinstance(part, Line)]
    ordered: Column = [*lines, *regions]
    return sorted(ordered, key=lambda part: part.baseline if isinstance(part, Line) else part.top)


def _is_stretched(line: Line, above: Line, below: Line) -> bool:
    """In a narrow justified column, a line of few words has gaps like a table's, but the edges of its paragraph."""

    def matches(other: Line) -> bool:
        edges = max(abs(other.left - line.left), abs(other.right - line.right))
        near = abs(other.baseline - line.baseline) < WIDEST_LEADING * line.style.size
        return edges < SAME_EDGE and near and "\t" not in other.text and is_prose(other)

    if LONE_MARKER.fullmatch(line.text.partition("\t")[0]) and not line.text[0].isalpha():
        return False
    return (matches(above) and above.text[-1] not in ".:") or (line.text[0].islower() and matches(below))
