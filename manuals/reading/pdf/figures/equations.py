"""Displayed equations. One that fits on a line stays text. Any other is shown as printed, with its number."""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from manuals.reading.blocks import Box
from manuals.reading.pdf.figures.boxes import gap, gap_across, gap_down, height, holds, union, width
from manuals.reading.pdf.figures.marks import Marks
from manuals.reading.pdf.figures.model import Equation
from manuals.reading.pdf.figures.phrases import Phrase, lines_of
from manuals.reading.pdf.model import Flow, Line, Passage, box_around
from manuals.reading.pdf.paragraphs import DEFINITION

RELATION = re.compile(r"[=≈≅≤≥]")
UNWRITABLE = re.compile("[∑∏∫√\ufffd⎛-⎳\u20d0-\u20ff]")  # these reach over or under their neighbours, or are unknown
ACCENT = re.compile("[ˆ˜¯‾˙]|^~$")  # set apart from its letter
OPERATOR = re.compile(r"[=≈≅≤≥<>+−×⋅·-]")
NUMBER = re.compile(
    r"(?:[(\[] ?(?i:eq\w*\.? ?)?|(?i:eq\w*\.? ?))[A-Z]?[-–.]?\d+[A-Z]?(?:[-–.‑]\d+)* ?[a-z]?(?: ?[)\]])?"
)
VALUE = re.compile(r"[\d,. ]{3,}")
MOST_VALUES = 3  # that stand alone. More are the cells of a table.
SIGN = re.compile(f"{RELATION.pattern}|{UNWRITABLE.pattern}")
HINT = re.compile(rf"{SIGN.pattern}|\((?:\d+[-–.])?\d\d?[a-z]?\)|\b[Ee]q")  # that a page may have equations
WORD = re.compile(r"[A-Za-z]{4,}")
LOWER_CASE_WORD = re.compile(r"[a-z]{4}|\b(?:and|or|so|the)\b|:$")
SMALL_WORD = re.compile(r"\b(?:is|are|and|the|of|to|with)\b")
SENTENCE = re.compile(r"[A-Z][a-z]+ [^=≈].*\b(?:is|are|for|and|when|if|at)\b.*\.$|[A-Z][a-z]+ (?:is|are|the) ")
MOST_WORDS = 2  # in an equation that stays text: "log", "max" and units are shorter

# In units of the type size.
REACH = 2.5  # between the pieces of one equation
NEAR = 0.35  # above or below an equation, for a piece without words
SCRIPT = 0.85
BAR_REACH = 0.9  # from a fraction's bar to its halves
UNDERLINE = 0.18  # a rule this close under a baseline is one
TALLEST = 10
THICKEST_BAR = 1.6  # points
HALF_HEIGHT = 14  # points from a bar to the baselines of its halves


class Part(NamedTuple):
    """A phrase, or the two halves of a fraction."""

    box: Box
    baseline: float
    phrases: list[Phrase]


def find_equations(phrases: list[Phrase], marks: Marks, rules: list[Box]) -> list[tuple[Equation, list[Phrase]]]:
    """Each equation that has to be shown as printed, and its phrases. These are at one angle, from top to bottom."""
    baselines = [phrase.baseline for phrase in phrases]
    bars = [box for box in rules if height(box) < THICKEST_BAR < width(box)]
    drawn = marks.shapes + [picture.box for picture in marks.pictures if picture.length]
    found: list[tuple[Equation, list[Phrase]]] = []
    taken: set[Phrase] = set()
    seeds = [phrase for phrase in phrases if phrase.role != "caption" and SIGN.search(phrase.text)]
    # The main sign comes first, since the limit under a sum has one too.
    for seed in sorted(seeds, key=lambda seed: ("=" not in seed.text, -round(seed.style.size / 2))):
        span = TALLEST * seed.style.size / 2
        near_bars = [bar for bar in bars if gap_down(bar, seed.box) < span]
        if seed in taken or (seed.role != "label" and not near_bars):
            continue
        near = phrases[bisect_left(baselines, seed.baseline - span) : bisect_left(baselines, seed.baseline + span)]
        near = [phrase for phrase in near if phrase not in taken and not _is_title(phrase)]
        parts = _gather(seed, near, [fraction for bar in near_bars if (fraction := _fraction(bar, near))])
        pieces = list(dict.fromkeys(phrase for part in parts for phrase in part.phrases))
        box = union(part.box for part in parts)
        strokes = _strokes(box, pieces, drawn, near_bars)
        has_fraction = any(len(part.phrases) > 1 for part in parts)
        is_wordy = sum(len(WORD.findall(piece.text)) for piece in pieces) > MOST_WORDS
        is_formula = seed.role == "label" and not seed.style.mono and _is_formula(pieces)
        is_drawn = any(not is_wordy or height(stroke) > THICKEST_BAR for stroke in strokes)
        if has_fraction or (is_formula and (is_drawn or _is_unwritable(pieces))):
            box = union([box, *strokes])
            pieces += rest_of_row(box, [phrase for phrase in near if phrase not in pieces])
            found.append(equation_of(union([box, *(piece.box for piece in pieces)]), pieces))
            taken.update(pieces)
    return found + _lone_fractions(bars, [phrase for phrase in phrases if phrase not in taken])


def _lone_fractions(bars: list[Box], phrases: list[Phrase]) -> list[tuple[Equation, list[Phrase]]]:
    """Displayed with no sign beside them: a bar as wide as a formula over it, and another under it."""
    baselines = [phrase.baseline for phrase in phrases]
    found: list[tuple[Equation, list[Phrase]]] = []
    for bar in bars:
        row = phrases[bisect_left(baselines, bar[1] - HALF_HEIGHT) : bisect_left(baselines, bar[1] + HALF_HEIGHT)]
        if len(row) < 2 or not row[0].baseline < bar[1] - 2 < row[-1].baseline - 4:
            continue
        halves = [phrase for phrase in row if not NUMBER.fullmatch(phrase.text)]
        if len(halves) < 2 or not all(gap_across(bar, half.box) < 0 for half in halves):
            continue
        box, text = union(half.box for half in halves), " ".join(half.text for half in halves)
        fits = abs(box[0] - bar[0]) + abs(box[2] - bar[2]) < halves[0].style.size
        if (
            fits
            and OPERATOR.search(text)
            and not WORD.search(text)
            and not any(gap(bar, box_around([e])) < 0 for e, _ in found)
        ):
            found.append(equation_of(union([bar, *(phrase.box for phrase in row)]), row))
    return found


def _is_title(phrase: Phrase) -> bool:
    is_bold = phrase.style.bold and len(phrase.words) > 1 and WORD.search(phrase.text) and not SIGN.search(phrase.text)
    return phrase.role in ("caption", "heading") or bool(is_bold)


def equation_of(box: Box, pieces: list[Phrase]) -> tuple[Equation, list[Phrase]]:
    return Equation(*box, pieces[0].angle, lines_of(pieces, " "), upright=pieces[0].angle), pieces


def _fraction(bar: Box, phrases: list[Phrase]) -> Part | None:
    """What stands over and under the bar. An underline or a table's rule has nothing level with it at its side."""
    over: list[Phrase] = []
    under: list[Phrase] = []
    level = None
    for phrase in phrases:
        size = phrase.style.size
        if gap_down(bar, phrase.box) > BAR_REACH * size:
            continue
        if bar[0] - size / 3 < phrase.box[0] and phrase.box[2] < bar[2] + size / 3:
            (over if phrase.baseline < bar[3] + 0.1 * size else under).append(phrase)
        elif 0.1 * size < phrase.baseline - bar[1] < 0.55 * size and gap_across(bar, phrase.box) < REACH * size:
            level = phrase
    is_underline = all(bar[1] - phrase.baseline < UNDERLINE * phrase.style.size for phrase in over)
    if is_underline or not (under and level):
        return None
    return Part(union([bar, *(half.box for half in over + under)]), level.baseline, over + under)


def _gather(seed: Phrase, near: list[Phrase], fractions: list[Part]) -> list[Part]:
    """What hangs together with the seed, and is not nearer to another equation or part of a line of prose."""
    size = seed.style.size
    apart = [phrase for phrase in near if abs(phrase.baseline - seed.baseline) > SCRIPT * size]
    rivals = [
        phrase.baseline
        for phrase in apart
        if "=" in phrase.text and phrase.style.size > SCRIPT * size and gap_across(phrase.box, seed.box) < REACH * size
    ]
    prose = [phrase for phrase in apart if phrase.role != "label" or len(WORD.findall(phrase.text)) > MOST_WORDS]
    waiting = fractions + [
        Part(phrase.box, phrase.baseline, [phrase])
        for phrase in near
        if (phrase.role == "label" or abs(phrase.baseline - seed.baseline) < size / 4)
        and not any(
            abs(line.baseline - phrase.baseline) < size / 2 and gap(line.box, phrase.box) < size for line in prose
        )
    ]
    waiting = [
        part for part in waiting if all(abs(part.baseline - seed.baseline) <= abs(part.baseline - y) for y in rivals)
    ]
    parts, box = [Part(seed.box, seed.baseline, [seed])], seed.box
    while joining := [part for part in waiting if _joins(part, box, size)]:
        waiting = [part for part in waiting if part not in joining]
        box = union([box, *(part.box for part in joining)])
        parts += joining
    return parts


def _joins(part: Part, box: Box, size: float) -> bool:
    down, phrase = gap_down(part.box, box), part.phrases[0]
    if down > size or gap_across(part.box, box) > (REACH if phrase.role == "label" else 1) * size:
        return False
    if len(part.phrases) > 1 or down < -size / 2:
        return True
    is_total = down > 0 and phrase.style.size == size and VALUE.fullmatch(phrase.text)  # under a column of sums
    return down < NEAR * size and not (is_total or LOWER_CASE_WORD.search(phrase.text) or NUMBER.fullmatch(phrase.text))


def _strokes(box: Box, pieces: list[Phrase], drawn: list[Box], bars: list[Box]) -> list[Box]:
    """Drawn radicals and brackets, symbols that are pictures, and the bar that makes a letter a mean."""
    size = pieces[0].style.size
    around = (box[0] - size, box[1] - size, box[2] + size, box[3] + size)
    marks = [mark for mark in drawn if holds(around, mark) and mark[0] > box[0] and gap_down(mark, box) < -size / 4]
    return [mark for mark in marks if height(mark) > size / 3] + [
        bar
        for bar in bars
        if width(bar) < 0.8 * width(box) and holds(around, bar, 0) and any(_is_over(bar, piece) for piece in pieces)
    ]


def _is_over(bar: Box, phrase: Phrase) -> bool:
    return 0.5 < (phrase.baseline - bar[1]) / phrase.style.size < 1.1 and gap_across(bar, phrase.box) < -2


def _is_formula(pieces: list[Phrase]) -> bool:
    """Not a sentence with symbols in it, a list of definitions or a column of ranges."""
    text = " ".join(piece.text for piece in pieces)
    is_sentence = len(SMALL_WORD.findall(text)) > 1
    return not is_sentence and bool("=" in text or "≈" in text or UNWRITABLE.search(text))


def _is_unwritable(pieces: list[Phrase]) -> bool:
    if len(pieces) == 1 and not RELATION.search(pieces[0].text):
        return False
    if any(UNWRITABLE.search(piece.text) or ACCENT.search(piece.text) for piece in pieces):
        return any(OPERATOR.search(piece.text) for piece in pieces)
    if (
        sum(bool(VALUE.fullmatch(piece.text)) for piece in pieces if piece.style.size >= pieces[0].style.size)
        > MOST_VALUES
    ):
        return False
    if len(pieces) == 1 or sum(len(WORD.findall(piece.text)) for piece in pieces) > 2 * MOST_WORDS:
        return False
    is_definition = any(piece.text.startswith("=") and LOWER_CASE_WORD.search(piece.text) for piece in pieces)
    return not is_definition and not _is_wrapped(lines_of(pieces))


def _is_wrapped(lines: list[Line]) -> bool:
    """Whether it is one line, or simply goes on in the next ones, as in a narrow cell of a table."""
    size = lines[0].style.size
    evenly = all(b.baseline - a.baseline > size and b.style.size == size for a, b in pairwise(lines))
    return len(lines) == 1 or (
        evenly and "=" in lines[0].text + lines[-1].text and not any(map(_has_tall_bracket, lines))
    )


def _has_tall_bracket(line: Line) -> bool:
    return "{" in line.text or any(run.style.size > line.style.size for run in line.runs)


def rest_of_row(box: Box, phrases: list[Phrase]) -> list[Phrase]:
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
            if ("=" in text or "≈" in text) and not part.lines[0].style.mono and len(SMALL_WORD.findall(text)) < 2:
                words = len(WORD.findall(text))
                if words <= MOST_WORDS and not (words and DEFINITION.match(text)) and not SENTENCE.match(text):
                    part.role = "equation"
    return flow
