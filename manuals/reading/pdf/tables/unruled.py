"""Tables without a grid: stretches of a page whose words line up in columns."""

import re
from dataclasses import replace
from itertools import pairwise

from manuals.reading.blocks import Box
from manuals.reading.pdf.model import Word
from manuals.reading.pdf.paragraphs import CAPTION
from manuals.reading.pdf.tables.grid import Rule, level_rules
from manuals.reading.pdf.tables.headers import full_rules, is_underlined, starts_cell
from manuals.reading.pdf.tables.layout import MANY_COLUMNS, lay_out
from manuals.reading.pdf.tables.lookalikes import Signs, is_heading, is_table, is_tabular
from manuals.reading.pdf.tables.model import Table
from manuals.reading.pdf.tables.pieces import CELL_GAP, Strip, levels_of, strip_of
from manuals.reading.pdf.tables.rows import INTERLEAVED
from manuals.reading.pdf.tables.zones import find_zones

# In units of the type size.
WIDEST_ROW_GAP = 3.2
NEXT_LINE = 1.5
HEADING_SIZE = 1.12
CAPTION_REACH = 5
RULE_REACH = 2.2
SMALL_PRINT = 0.92

MARGIN = 0.09  # of the page's height: where running heads are
LEAST_ROWS = 2
MOST_BETWEEN = 12  # lines with one piece each, between two rows
PARAGRAPH_WORDS = 9
LONGEST_LINE_NUMBER = 4  # digits
NOTE = re.compile(r"(?i:notes?|sources?|where)\b|[*†]")


def find_unruled(boxes: list[Box], words: list[Word], angle: int, height: float) -> tuple[list[Table], list[Word]]:
    """The tables, and the words that are in none."""
    levels = _without_line_numbers(levels_of(words))
    gapped = [index for index, level in enumerate(levels) if _has_gap(level)]
    if len(gapped) < LEAST_ROWS or all(b - a > MOST_BETWEEN for a, b in pairwise(gapped)):
        return [], words
    found = {index: strip_of(levels[index]) for index in gapped}
    if sum(map(is_tabular, found.values())) < LEAST_ROWS:
        return [], words
    strips = [found.get(index) or strip_of(level) for index, level in enumerate(levels)]
    rules = sorted(level_rules(boxes) + level_rules([dash for strip in strips for dash in strip.dashes]))
    strips = [strip for strip in strips if strip.pieces]
    tables, taken = [], set()
    for zone in map(_with_centred_values, find_zones(strips, rules)):
        floor = 0
        for start, end in _stretches(zone, rules, height):
            first, last = _extent(zone, start, end, floor, rules)
            block = zone[first:last]
            table = lay_out(block, rules, angle)
            signs = Signs(_is_captioned(zone, first), _is_ruled(block, rules), is_underlined(block[0], rules))
            if table and is_table(table, block, signs):
                tables.append(table)
                taken |= {id(word) for strip in block for word in strip.words}
                floor = last
    return tables, [word for word in words if id(word) not in taken] if taken else words


def _without_line_numbers(levels: list[list[Word]]) -> list[list[Word]]:
    """A specification numbers every fifth or tenth line, to the left of all its text."""
    margin = min((level[0].left for level in levels if not level[0].text.isdecimal()), default=0)
    numbers = [level[0] for level in levels if level[0].right < margin and len(level[0].text) <= LONGEST_LINE_NUMBER]
    steps = {int(b.text) - int(a.text) for a, b in pairwise(numbers) if (a.text + b.text).isdecimal()}
    if steps not in ({5}, {10}) or len(numbers) * 3 > len(levels):
        return levels
    return [rest for level in levels if (rest := level[1:] if level[0].right < margin else level)]


def _has_gap(level: list[Word]) -> bool:
    right, gap = level[0].right, CELL_GAP * level[0].style.size
    for word in level:
        if word.left - right > gap or "..." in word.text or word.text == ".":
            return True
        right = word.right
    return False


def _with_centred_values(strips: list[Strip]) -> list[Strip]:
    """Values that are centred beside two lines of a label stand between those lines, and go with the first."""
    merged = strips[:1]
    for strip in strips[1:]:
        above = merged[-1]
        between = strip.baseline - above.baseline < INTERLEAVED * strip.size and strip.size == above.size
        first = strip.pieces[0]
        if between and first.left > above.pieces[-1].right + strip.size and (first.is_value or " = " in first.text):
            merged[-1] = replace(above, words=above.words + strip.words, pieces=above.pieces + strip.pieces)
        else:
            merged.append(strip)
    return merged


def _stretches(strips: list[Strip], rules: list[Rule], height: float) -> list[tuple[int, int]]:
    """From one row of several pieces to the last that follows it with nothing foreign between."""
    stretches: list[list[int]] = []
    for index, strip in enumerate(strips):
        if not is_tabular(strip):
            continue
        if (
            stretches
            and _follows(strips, stretches[-1], index, height)
            and not _heads_another(strips, stretches[-1], index, rules)
        ):
            stretches[-1].append(index)
        else:
            stretches.append([index])
    return [(rows[0], rows[-1] + 1) for rows in stretches if len(rows) >= LEAST_ROWS]


def _heads_another(strips: list[Strip], rows: list[int], index: int, rules: list[Rule]) -> bool:
    """After a space, headings start the next table if they are underlined like the first, or stand over a rule."""
    strip = strips[index]
    if len(rows) <= LEAST_ROWS or strip.baseline - strips[rows[-1]].baseline < NEXT_LINE * strip.size:
        return False
    if any(piece.is_value for piece in strip.pieces):
        return False
    if is_underlined(strip, rules) and is_underlined(strips[rows[0]], rules):
        return True
    heights = [rule.at - strip.baseline for rule in full_rules([strip], rules)]
    over, under = (any(0 < side * y < RULE_REACH * strip.size for y in heights) for side in (-1, 1))
    after_figures = any(all(piece.is_value for piece in strips[row].pieces) for row in rows[-2:])
    return len(strip.pieces) > 2 and after_figures and under and not over


def _follows(strips: list[Strip], rows: list[int], index: int, height: float) -> bool:
    above, strip, between = strips[rows[-1]], strips[index], strips[rows[-1] + 1 : index]
    steps = [(b.baseline - a.baseline) / min(a.size, b.size) for a, b in pairwise([above, *between, strip])]
    at_edge = above.baseline < MARGIN * height or strip.baseline > (1 - MARGIN) * height
    unlike = len(above.pieces) != len(strip.pieces) or above.size != strip.size
    alike = not unlike and all(abs(a.left - b.left) < 1 for a, b in zip(above.pieces, strip.pieces, strict=True))
    widest = RULE_REACH if at_edge and unlike else WIDEST_ROW_GAP + (alike and not strip.bold)
    if len(between) > MOST_BETWEEN or (max(steps) > widest and len(strip.pieces) < MANY_COLUMNS):
        return False
    if max(above.size, strip.size) > HEADING_SIZE**3 * min(above.size, strip.size):
        return False
    valued = any(piece.is_value for piece in above.pieces[1:])
    if valued and strip.size < SMALL_PRINT * above.size and not any(piece.is_value for piece in strip.pieces[1:]):
        return False
    new_header = strip.bold and not above.bold and not any(piece.is_value for piece in strip.pieces)
    if new_header and (between or valued) and max(steps) > NEXT_LINE:
        return False
    return not any(_is_foreign(other, above, strip) for other in between)


def _is_foreign(strip: Strip, above: Strip, below: Strip) -> bool:
    """Whether it is a caption, a heading or running text, rather than a label or the rest of a wrapped cell."""
    if CAPTION.match(strip.text) or strip.size > HEADING_SIZE * max(above.size, below.size):
        return True
    if is_heading(strip):
        return True
    if len(below.pieces) >= MANY_COLUMNS and above is not below:
        return False
    piece = strip.pieces[0]
    crossed = [
        piece.left < row.pieces[0].right and strip.pieces[-1].right > row.pieces[1].left for row in (above, below)
    ]
    return all(crossed) and (len(strip.words) >= PARAGRAPH_WORDS or piece.text.endswith("."))


def _extent(strips: list[Strip], start: int, end: int, floor: int, rules: list[Rule]) -> tuple[int, int]:
    """Widened by the headings above the first row, and by the rest of the last row."""
    block = strips[start:end]
    full = [rule.at for rule in full_rules(block, rules)]
    fullest = max(block, key=lambda strip: len(strip.pieces))
    left, right = min(strip.pieces[0].left for strip in block), max(strip.pieces[-1].right for strip in block)

    def belongs(strip: Strip, inner: Strip) -> bool:
        low, high = sorted((strip.baseline, inner.baseline))
        within = left - strip.size < strip.pieces[0].left and strip.pieces[-1].right < right + 2 * strip.size
        if not within or is_tabular(strip) or _is_foreign(strip, fullest, fullest) or NOTE.match(strip.text):
            return False
        return high - low < RULE_REACH * strip.size and not any(low < y < high for y in full)

    while start > floor and belongs(strip := strips[start - 1], strips[start]):
        ruled = any(0 < strip.baseline - y < RULE_REACH * strip.size for y in full)
        beside_labels = strip.pieces[0].left > max(fullest.pieces[0].right, strips[start].pieces[0].left)
        if (
            not ruled
            and not starts_cell(strip, strips[start])
            and not (beside_labels and strip.pieces[0].right - strip.pieces[0].left < (right - left) * 0.6)
        ):
            break
        start -= 1
    closing = next((y for y in full if y > block[-1].baseline), 0) if any(y < block[-1].baseline for y in full) else 0
    last = end
    while last < len(strips) and last - end < MOST_BETWEEN and belongs(strips[last], strips[last - 1]):
        last += 1
    if 0 < closing - strips[last - 1].baseline < RULE_REACH * fullest.size:
        return start, last
    while end < last and _is_rest(strips[end], strips[end - 1], fullest):
        end += 1
    return start, end


def _is_rest(strip: Strip, above: Strip, fullest: Strip) -> bool:
    piece = strip.pieces[0]
    if strip.baseline - above.baseline > NEXT_LINE * strip.size or strip.size != above.size:
        return False
    return piece.left > fullest.pieces[0].right or (
        piece.right < fullest.pieces[1].left and not piece.text[0].isupper()
    )


def _is_captioned(strips: list[Strip], first: int) -> bool:
    top = strips[first]
    near = [x for x in strips[max(0, first - 3) : first] if top.baseline - x.baseline < CAPTION_REACH * top.size]
    return any(CAPTION.match(strip.text) and strip.text.lower().startswith(("table", "exhibit")) for strip in near)


def _is_ruled(block: list[Strip], rules: list[Rule]) -> bool:
    top, bottom, reach = block[0].baseline, block[-1].baseline, RULE_REACH * block[0].size
    heights = [rule.at for rule in full_rules(block, rules)]
    return any(top < y < bottom for y in heights) and any(
        0 < top - y < reach or 0 < y - bottom < reach for y in heights
    )
