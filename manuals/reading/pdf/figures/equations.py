"""Displayed equations. One that fits on a line stays text. Any other is shown as printed, with its number."""

import re
from bisect import bisect_left
from itertools import combinations

from manuals.reading.blocks import Box
from manuals.reading.pdf.figures.boxes import gap, gap_across, gap_down, height, holds, union, width
from manuals.reading.pdf.figures.marks import Marks
from manuals.reading.pdf.figures.model import Equation
from manuals.reading.pdf.figures.phrases import Phrase, lines_of
from manuals.reading.pdf.model import Flow, Passage
from manuals.reading.pdf.paragraphs import DEFINITION

RELATION = re.compile(r"[=≈≅≤≥]")
UNWRITABLE = re.compile("[∑∏∫√\ufffd⎛-⎳]")  # these reach over or under their neighbours, or are unknown
SIGN = re.compile(f"{RELATION.pattern}|{UNWRITABLE.pattern}")
OPERATOR = re.compile(r"[=≈≅≤≥<>+−×⋅·-]")
NUMBER = re.compile(r"(?:[(\[] ?(?i:eq\w*\.? ?)?|(?i:eq\w*\.? ?))[A-Z]?[-–.]?\d+(?:[-–.‑]\d+)* ?[a-z]?(?: ?[)\]])?")
WORD = re.compile(r"[A-Za-z]{4,}")
MOST_WORDS = 2  # in an equation that stays text: "log", "max" and units are shorter

# In units of the type size.
REACH = 2.5  # between the pieces of one equation
OVERLAP = 0.12  # pieces reach this far into each other's height, and lines of text don't
BAR_REACH = 0.75  # from a fraction's bar to its halves
TALLEST = 9
THICKEST_BAR = 1.6  # points


def find_equations(phrases: list[Phrase], marks: Marks, angle: int) -> list[tuple[Equation, list[Phrase]]]:
    """Each equation that has to be shown as printed, and its phrases. These are at `angle`, from top to bottom."""
    baselines = [phrase.baseline for phrase in phrases]
    bars = [box for box in marks.plain if height(box) < THICKEST_BAR < width(box)]
    found: list[tuple[Equation, list[Phrase]]] = []
    taken: set[Phrase] = set()
    for seed in phrases:
        if seed in taken or seed.role == "caption" or not SIGN.search(seed.text):
            continue
        span = TALLEST * seed.style.size / 2
        near = phrases[bisect_left(baselines, seed.baseline - span) : bisect_left(baselines, seed.baseline + span)]
        near = [phrase for phrase in near if phrase not in taken and phrase.role != "caption"]
        fractions = [halves for bar in bars if gap_down(bar, seed.box) < span and (halves := _fraction(bar, near))]
        pieces, box, has_fraction = _gather(seed, near, fractions)
        strokes = _strokes(box, marks, seed.style.size)
        if has_fraction or (seed.role == "label" and (strokes or _is_unwritable(pieces))):
            box = union([box, *strokes])
            pieces += _rest_of_row(box, [phrase for phrase in near if phrase not in pieces])
            box = union([box, *(piece.box for piece in pieces)])
            found.append((Equation(*box, angle, lines_of(pieces, " "), upright=angle), pieces))
            taken.update(pieces)
    return found


def _fraction(bar: Box, phrases: list[Phrase]) -> list[Phrase]:
    """What stands over and under the bar. An underline or a table's rule has nothing level with it at its side."""
    over, under, level = [], [], False
    for phrase in phrases:
        size = phrase.style.size
        if gap_down(bar, phrase.box) > BAR_REACH * size:
            continue
        if bar[0] - size / 3 < phrase.box[0] and phrase.box[2] < bar[2] + size / 3:
            (over if phrase.baseline < bar[3] + 0.1 * size else under).append(phrase)
        elif 0.1 * size < phrase.baseline - bar[1] < 0.55 * size and gap_across(bar, phrase.box) < REACH * size:
            level = True
    return over + under if over and under and level else []


def _gather(seed: Phrase, near: list[Phrase], fractions: list[list[Phrase]]) -> tuple[list[Phrase], Box, bool]:
    """The pieces that hang together with the seed, their box, and whether there is a fraction among them."""
    size = seed.style.size
    groups = [(union(half.box for half in halves), halves, True) for halves in fractions]
    groups += [
        (phrase.box, [phrase], False)
        for phrase in near
        if phrase.role == "label" or abs(phrase.baseline - seed.baseline) < size / 4
    ]
    pieces, box, has_fraction = {seed: None}, seed.box, False
    while joining := [group for group in groups if _joins(group[0], group[1][0], box, pieces, size)]:
        groups = [group for group in groups if group not in joining]
        box = union([box, *(group[0] for group in joining)])
        pieces |= {phrase: None for group in joining for phrase in group[1]}
        has_fraction |= any(group[2] for group in joining)
    return list(pieces), box, has_fraction


def _joins(other: Box, phrase: Phrase, box: Box, pieces: dict[Phrase, None], size: float) -> bool:
    down = gap_down(other, box)
    if down > size / 2 or gap_across(other, box) > (REACH if phrase.role == "label" else 1) * size:
        return False
    if down < -OVERLAP * size:
        return down < -size / 2 or not (WORD.search(phrase.text) and DEFINITION.match(phrase.text + " "))
    is_limit = phrase.style.size < 0.85 * size  # of a sum or an integral
    return is_limit and any(UNWRITABLE.search(piece.text) and gap_across(piece.box, other) < 0 for piece in pieces)


def _strokes(box: Box, marks: Marks, size: float) -> list[Box]:
    """Radicals and brackets that are drawn, and symbols that are pictures."""
    drawn = marks.shapes + [picture.box for picture in marks.pictures if picture.length]
    around = (box[0] - size, box[1] - size, box[2] + size, box[3] + size)
    return [
        mark
        for mark in drawn
        if holds(around, mark) and mark[0] > box[0] and gap_down(mark, box) < -size / 4 and height(mark) > size / 3
    ]


def _is_unwritable(pieces: list[Phrase]) -> bool:
    if len(pieces) == 1 and not RELATION.search(pieces[0].text):
        return False
    if any(UNWRITABLE.search(piece.text) for piece in pieces):
        return any(OPERATOR.search(piece.text) for piece in pieces)
    if len(pieces) == 1 or sum(len(WORD.findall(piece.text)) for piece in pieces) > 2 * MOST_WORDS:
        return False
    stacked = any(
        gap_across(a.box, b.box) < -2 and abs(a.baseline - b.baseline) > 0.7 * max(a.style.size, b.style.size)
        for a, b in combinations(pieces, 2)
    )
    return stacked and len(lines_of(pieces)) > 1


def _rest_of_row(box: Box, phrases: list[Phrase]) -> list[Phrase]:
    """The equation's number, and any units or conditions, up to the prose of a neighbouring column."""
    row = [phrase for phrase in phrases if gap_down(phrase.box, box) < -phrase.style.size / 3]
    rest = [phrase for phrase in row if gap(phrase.box, box) < 0 and holds(box, phrase.box)]
    right = box[2]
    for phrase in sorted((phrase for phrase in row if phrase not in rest), key=lambda phrase: phrase.box[0]):
        if phrase.box[2] < box[2]:
            continue
        if NUMBER.fullmatch(phrase.text):
            return [*rest, phrase]
        if phrase.role != "label" or phrase.box[0] - right > 2 * REACH * phrase.style.size:
            break
        rest.append(phrase)
        right = max(right, phrase.box[2])
    return rest


def mark_equations(flow: Flow) -> Flow:
    """Give their role to the equations that fit on a line."""
    for part in flow:
        if isinstance(part, Passage) and part.role == "paragraph" and len(part.lines) == 1:
            text = part.lines[0].text
            if "=" in text or "≈" in text:
                words = len(WORD.findall(text))
                if words <= MOST_WORDS and not (words and DEFINITION.match(text)):
                    part.role = "equation"
    return flow
