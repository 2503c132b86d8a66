"""The parts of a page in which tables are looked for. Each column of a two-column page is one."""

from itertools import groupby

from manuals.reading.pdf.tables.grid import Rule
from manuals.reading.pdf.tables.pieces import Piece, Strip, levels_of, strip_of

PROSE_WORDS = 5
PROSE_LINES = 4
COLUMN_WIDTHS = (0.33, 0.53)  # of the text's width
OFF_MIDDLE = 0.07
COLUMN_GAP = 5  # of the type size: room for a heading between two paragraphs
WIDE_ROWS = 3  # fewer are a table in one column with a heading beside it
GUTTER = 3  # points, at least

Prose = list[tuple[Strip, Piece]]  # lines under each other


def find_zones(strips: list[Strip], rules: list[Rule]) -> list[list[Strip]]:
    pieces = [(strip, piece) for strip in strips for piece in strip.pieces]
    left, right = min(piece.left for _, piece in pieces), max(piece.right for _, piece in pieces)
    columns = [run for run in _prose(pieces, right - left) if _is_page_column(run, left, right, rules)]
    if not columns:
        return [strips]
    middle = (left + right) / 2
    starts = [piece.left - GUTTER for run in columns for _, piece in run if piece.right > middle + (right - left) / 4]
    gutter = min(starts, default=max(middle, *(piece.right for run in columns for _, piece in run)))
    beside = {id(strip) for run in columns for strip, _ in run}
    crossing = [rule.at for rule in rules if rule.start < gutter - GUTTER and rule.end > gutter + 2 * GUTTER]

    wide = {id(strip) for strip in strips if id(strip) not in beside and _is_wide_row(strip, gutter)}
    if len(wide) < WIDE_ROWS:
        wide.clear()

    def band(strip: Strip) -> tuple[bool, int]:
        across = any(piece.left < gutter < piece.right for piece in strip.pieces)
        return across or id(strip) in wide, sum(y < strip.baseline for y in crossing)

    zones: list[list[Strip]] = [[]]
    for _, group in groupby(strips, band):
        part = list(group)
        if beside.isdisjoint(map(id, part)):
            zones[-1] += part
            continue
        words = [word for strip in part for word in strip.words]
        for side in ([word for word in words if word.left < gutter], [word for word in words if word.left >= gutter]):
            zones.append([strip for strip in map(strip_of, levels_of(side)) if strip.pieces])
        zones.append([])
    return zones


def _is_wide_row(strip: Strip, gutter: float) -> bool:
    """A row of a table that is as wide as the page, or its header."""
    before = sum(piece.left < gutter for piece in strip.pieces)
    short = all(len(piece.words) < PROSE_WORDS and "=" not in piece.text for piece in strip.pieces)
    return short and 1 < before < len(strip.pieces)


def _prose(pieces: Prose, width: float) -> list[Prose]:
    least, most = (share * width for share in COLUMN_WIDTHS)
    runs: list[Prose] = []
    for strip, piece in pieces:
        if len(piece.words) >= PROSE_WORDS and least < piece.right - piece.left < most and not piece.led:
            for run in runs:
                above, line = run[-1]
                if max(abs(line.left - piece.left), strip.baseline - above.baseline) < COLUMN_GAP * strip.size:
                    run.append((strip, piece))
                    break
            else:
                runs.append([(strip, piece)])
    return runs


def _is_page_column(run: Prose, left: float, right: float, rules: list[Rule]) -> bool:
    """A table may have a column of long labels or descriptions, but then its cells start beside each other."""
    if len(run) < PROSE_LINES or sum(piece.text[0].islower() for _, piece in run) * 2.5 < len(run):
        return False
    start, end = min(piece.left for _, piece in run), max(piece.right for _, piece in run)
    middle, slack = (left + right) / 2, OFF_MIDDLE * (right - left)
    beside = [(strip, piece) for strip, piece in run if len(strip.pieces) > 1]
    if start > middle - slack:
        return start < middle + slack and (not beside or sum(x.text[0].islower() for _, x in beside) * 3 > len(beside))
    top = run[0][0]
    ruled = any(
        0 < top.baseline - x.at < 3 * top.size and x.start < start + slack and x.end > right - slack for x in rules
    )
    valued = sum(strip.pieces[-1].is_value for strip, _ in beside) * 2 > len(run)
    return start < left + slack and end < middle + slack and not (ruled and valued)
