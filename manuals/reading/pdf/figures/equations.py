"""Displayed equations. Their pieces lie on several baselines, and are kept together in one passage."""

import re

from manuals.reading.pdf.model import Flow, Passage
from manuals.reading.pdf.paragraphs import DEFINITION

RELATION = re.compile(r"[=≈≅]")
WORD = re.compile(r"[A-Za-z]{4,}")
MOST_WORDS = 2  # in a piece: "log", "max" and units are shorter
MOST_LINES = 9  # more is a table in small type
MOST_GAPS = 10  # as above, for one row
TOUCHING = 1.15  # times the type size between baselines: the halves of a fraction are closer than lines of text


def group_equations(flow: Flow) -> Flow:
    grouped: Flow = []
    pieces: list[Passage] = []
    for part in flow:
        is_piece = isinstance(part, Passage) and _is_piece(part)
        if pieces and not (is_piece and isinstance(part, Passage) and part.space_above < TOUCHING):
            grouped += _as_equation(pieces)
            pieces = []
        if is_piece and isinstance(part, Passage):
            pieces.append(part)
        else:
            grouped.append(part)
    return grouped + _as_equation(pieces)


def _is_piece(passage: Passage) -> bool:
    short = passage.text.count("\t") < MOST_GAPS
    return passage.role == "paragraph" and short and len(WORD.findall(passage.text)) <= MOST_WORDS


def _as_equation(pieces: list[Passage]) -> Flow:
    lines = [line for piece in pieces for line in piece.lines]
    defines = len(lines) == 1 and DEFINITION.match(lines[0].text) and WORD.search(lines[0].text)
    if defines or len(lines) > MOST_LINES or not any(RELATION.search(line.text) for line in lines):
        return [*pieces]
    pieces[0].lines, pieces[0].role = lines, "equation"
    return [pieces[0]]
