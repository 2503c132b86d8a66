"""Sidebars: prose in a box or on a shaded panel, and notes in the margin."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from manuals.reading.blocks import Box
from manuals.reading.pdf.columns import BALANCE, is_prose
from manuals.reading.pdf.drawings import PANEL_HEIGHT, PANEL_WIDTH, THICKEST_RULE, Drawing
from manuals.reading.pdf.lines import rows_of
from manuals.reading.pdf.model import Line, Page, Sidebar, Style, box_around
from manuals.reading.pdf.paragraphs import CAPTION, MARKER, SECTION_NUMBER, SENTENCE_END

LEAST_LINES = 2  # of prose, in the sidebar and in the running text
OVERHANG = 2  # points
TALLEST_BOX = 0.5  # of the page's height: a taller one frames the page, a form or a worked example
SIDE_SHARE = 0.8  # of a frame's height is drawn on each side
BODY_LENGTH = 40  # characters: a line of running text has more, and a line of a margin note fewer
NOTE_WORDS = 8  # a heading in the margin has fewer
NOTE_LEADING = 1.8  # of the type size, at most
STEP = re.compile(r"Step [A-Z]?\d")  # of a procedure, which is running text however it is shaded


def find_sidebars(page: Page, drawing: Drawing, lines: list[Line]) -> tuple[list[Sidebar], list[Line]]:
    """The sidebars, and the lines that are in none."""
    sidebars = []
    panels = drawing.panels + _frames(drawing.rules)
    for panel in panels:
        if inside := _on_panel(panel, panels, lines, page):
            sidebars.append(Sidebar(*panel, page.angle, inside))
            lines = _without(lines, inside)
    for note in _margin_notes(lines):
        sidebars.append(Sidebar(*box_around(note), page.angle, note))
        lines = _without(lines, note)
    return sidebars, lines


def _without(lines: list[Line], taken: list[Line]) -> list[Line]:
    gone = set(map(id, taken))
    return [line for line in lines if id(line) not in gone]


def _frames(rules: list[Box]) -> list[Box]:
    """Boxes whose sides are drawn one by one, as a word processor draws a paragraph's border."""
    level: dict[tuple[int, int], list[Box]] = defaultdict(list)
    sides: dict[int, list[Box]] = defaultdict(list)
    for rule in rules:
        if rule[2] - rule[0] > PANEL_WIDTH:
            level[round(rule[0]), round(rule[2])].append(rule)
        elif rule[2] - rule[0] <= THICKEST_RULE:
            sides[round(rule[0])].append(rule)

    def is_drawn(x: int, top: float, bottom: float) -> bool:
        near = [rule for offset in range(-2 * OVERHANG, OVERHANG + 1) for rule in sides.get(x + offset, ())]
        return sum(max(0, min(rule[3], bottom) - max(rule[1], top)) for rule in near) > SIDE_SHARE * (bottom - top)

    return [
        (left, top, right, bottom)
        for (left, right), alike in level.items()
        for top, bottom in pairwise(sorted(rule[1] for rule in alike))
        if bottom - top > PANEL_HEIGHT and is_drawn(left, top, bottom) and is_drawn(right, top, bottom)
    ]


def _on_panel(panel: Box, panels: list[Box], lines: list[Line], page: Page) -> list[Line]:
    """The panel's lines, if they are a sidebar."""
    left, top, right, bottom = panel
    level = [line for line in lines if top < line.baseline < bottom]
    inside = [line for line in level if line.left > left - OVERHANG and line.right < right + OVERHANG]
    if not (prose := sum(map(is_prose, inside))):
        return []
    beside = [line for line in level if line.right < left or line.left > right]
    if min(prose, sum(map(is_prose, beside))) >= LEAST_LINES:
        return inside
    if beside or bottom - top > TALLEST_BOX * page.sheet.size(page.angle)[1] or not _is_remark(inside):
        return []
    widths = [line.right - line.left for line in _without(lines, inside) if is_prose(line)]
    if len(widths) < LEAST_LINES or any(_adjoins(panel, other) for other in panels):
        return []
    return inside if inside[0].style.bold or right - left > BALANCE * max(widths) else []


def _adjoins(panel: Box, other: Box) -> bool:
    """The steps of a worked example and the rows of a table are shaded one below another."""
    aligned = abs(panel[0] - other[0]) < OVERHANG > abs(panel[2] - other[2])
    return aligned and min(abs(panel[1] - other[3]), abs(panel[3] - other[1])) < OVERHANG


def _is_remark(lines: list[Line]) -> bool:
    """Across the page, a box may also hold a heading, a listing, a table or a figure. A remark is in sentences."""
    rows = rows_of(lines)
    first = " ".join(line.text for line in rows[0])
    if len(rows) < LEAST_LINES or CAPTION.match(first) or SECTION_NUMBER.search(first) or STEP.match(first):
        return False
    if any(len(row) > 1 + bool(MARKER.match(f"{row[0].text} x")) for row in rows):
        return False
    if any(line.style.mono for line in lines):
        return False
    plain = [line for line in lines if not line.style.bold]
    return any(map(is_prose, plain)) and any(SENTENCE_END.search(line.text) for line in plain)


def _margin_notes(lines: list[Line]) -> list[list[Line]]:
    """Narrow sentences in a type of their own, with the running text to one side of them."""
    styles = Counter([line.style for line in lines if len(line.text) > BODY_LENGTH])
    if not styles:
        return []
    body = styles.most_common(1)[0][0]
    others = [line for line in lines if line.style != body and len(line.text) <= BODY_LENGTH and not line.style.mono]
    if not any(line.text[0].islower() and " " in line.text for line in others):
        return []
    return [stack for stack in _stacks(others) if _is_note(stack, lines, body)]


def _stacks(lines: list[Line]) -> list[list[Line]]:
    """Lines that follow one another at the same left or right edge."""
    stacks: list[list[Line]] = []
    growing: list[list[Line]] = []
    for line in lines:
        growing = [it for it in growing if line.baseline - it[-1].baseline < NOTE_LEADING * it[-1].style.size]
        for stack in growing:
            if min(abs(line.left - stack[-1].left), abs(line.right - stack[-1].right)) < OVERHANG:
                stack.append(line)
                break
        else:
            stacks.append([line])
            growing.append(stacks[-1])
    return stacks


def _is_note(stack: list[Line], lines: list[Line], body: Style) -> bool:
    if len(stack) < LEAST_LINES or sum(len(line.text.split()) for line in stack) < NOTE_WORDS:
        return False
    if not any(line.text[0].islower() for line in stack) or not SENTENCE_END.search(stack[-1].text):
        return False
    if any(line.text.endswith(":") for line in stack[1:]):  # terms, each beside its definition
        return False
    if CAPTION.match(stack[0].text) or (stack[-1].style.bold and stack[-1].style.size >= body.size):
        return False
    left, top, right, bottom = box_around(stack)
    beside = [line for line in lines if line.style == body and line.bottom > top and line.top < bottom]
    if sum(map(is_prose, beside)) < LEAST_LINES:
        return False
    start, _, end, _ = box_around(beside)
    return (right < start or left > end) and right - left < BALANCE * (end - start)
