"""Equations that yield no text: pictures, outlines, or type that the file maps to no characters.

Only a number in the margin, a lone sign or a fraction's bar shows that something would be missing.
"""

from collections.abc import Callable

from manuals.reading.blocks import Box
from manuals.reading.pdf.figures.boxes import clusters, gap, gap_across, gap_down, height, holds, union, width
from manuals.reading.pdf.figures.equations import NUMBER, THICKEST_BAR, equation_of, rest_of_row
from manuals.reading.pdf.figures.marks import Marks
from manuals.reading.pdf.figures.model import Equation
from manuals.reading.pdf.figures.phrases import Phrase

# In points.
REACH = 9  # between the pieces of one equation
LOWEST, TALLEST = 5, 110
NARROWEST = 15
LONGEST_BAR = 200


def find_mute_equations(
    phrases: list[Phrase], marks: Marks, regions: list[Box], type_boxes: Callable[[], list[Box]]
) -> list[tuple[Equation, list[Phrase]]]:
    """`type_boxes` tells where type is set, whether or not it can be read. It is slow, and seldom needed."""
    clues = [
        phrase.box
        for phrase in phrases
        if (phrase.text == "=" or NUMBER.fullmatch(phrase.text)) and not _has_words_before(phrase, phrases)
    ]
    if not clues:
        return []
    spoken = [phrase.box for phrase in phrases] + regions
    mute = [box for box in type_boxes() if height(box) > 1 and not any(gap(box, other) < -1 for other in spoken)]
    mute += [box for box in marks.shapes + [picture.box for picture in marks.pictures] if height(box) < TALLEST]
    bars = [box for box in marks.plain if height(box) < THICKEST_BAR and width(box) < LONGEST_BAR]
    found = []
    for box in clusters(mute + bars, REACH):
        if not (LOWEST < height(box) < TALLEST and width(box) > NARROWEST) or any(gap(box, r) < 0 for r in regions):
            continue
        pieces = rest_of_row(box, phrases)
        is_shown = any(piece.box in clues for piece in pieces) and any(holds(box, mark) for mark in mute)
        if is_shown and not any(p.role != "label" and gap(p.box, box) < -2 for p in phrases):
            found.append(equation_of(union([box, *(piece.box for piece in pieces)]), pieces))
            phrases = [phrase for phrase in phrases if phrase not in pieces]
    return found


def _has_words_before(clue: Phrase, phrases: list[Phrase]) -> bool:
    """On its line. The prose of a neighbouring column does not count."""
    return any(
        gap_down(phrase.box, clue.box) < -2
        and phrase.box[0] < clue.box[0]
        and phrase.text != "="
        and (phrase.role == "label" or gap_across(phrase.box, clue.box) < NARROWEST)
        for phrase in phrases
    )
