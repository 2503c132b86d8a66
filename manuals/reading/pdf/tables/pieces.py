"""Words -> strips across the page, each in pieces that could be the lines of cells."""

import re
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter

from manuals.reading.blocks import Box
from manuals.reading.pdf.lines import find_lines, join_across, rows_of
from manuals.reading.pdf.model import Line, Run, Word

# In units of the type size.
SAME_STRIP = 0.48  # reaches superscripts, but not a cell that is centred beside two lines
CELL_GAP = 0.8  # wider than a typewriter's space
VALUE_GAP = 0.4  # enough between two numbers
LOOSEST_SPACE = 2
SCRIPT_SIZE = 0.85
FURTHEST_SCRIPT = 0.62  # above or below its line
SCRIPT_GAP = 0.2

VALUE = re.compile(r"[-–−+±<>≤≥~$(]*\s?\.?\d[\d.,/:%)*\s–-]*(?:[eE][-+]?\d+)?|[-–—]+|[Nn]/?[Aa]")
# Dots lead the eye along a row, and typed dashes do the work of rules. A dot before a digit is a decimal point.
FILLER = re.compile(r"(\.{4,}|…{2,}\.*|[-–_=]{5,}|—{3,})")
SPACED_DOTS = 3  # in a row, at least

_left = attrgetter("left")
_baseline = attrgetter("baseline")


@dataclass(slots=True)
class Piece:
    words: list[Word]
    left: float
    right: float
    text: str  # without superscripts, so that a value with a footnote is still a value
    led: bool = False  # whether dots follow it
    first: int = 0  # the columns that it covers
    last: int = 0

    @classmethod
    def of(cls, words: list[Word]) -> "Piece":
        if len(words) == 1:
            return cls(words, words[0].left, words[0].right, words[0].text)
        least = SCRIPT_SIZE * max([word.style.size for word in words])
        text = " ".join([word.text for word in words if word.style.size >= least])
        return cls(words, words[0].left, max([word.right for word in words]), text)

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def is_value(self) -> bool:
        return bool(VALUE.fullmatch(self.text))


@dataclass(slots=True)
class Strip:
    """The words on one baseline, with their superscripts and subscripts."""

    words: list[Word]  # as the page has them, with the dots and dashes that are in no piece
    baseline: float
    size: float
    pieces: list[Piece]
    dashes: list[Box]

    @property
    def bold(self) -> bool:
        return sum([word.style.bold for piece in self.pieces for word in piece.words]) * 2 > sum(
            [len(piece.words) for piece in self.pieces]
        )

    @property
    def text(self) -> str:
        return " ".join([piece.text for piece in self.pieces])


def levels_of(words: list[Word]) -> list[list[Word]]:
    """Words that stand side by side, from top to bottom."""
    levels: list[list[Word]] = []
    baseline = size = 0.0
    close = []  # the levels that may share scripts with the one before
    for y, group in groupby(sorted(words, key=_baseline), _baseline):
        row = list(group)
        own = row[0].style.size
        if levels and y - baseline < SAME_STRIP * max(size, own):
            if own > size or (own == size and len(row) > len(levels[-1])):
                baseline, size = y, own
            levels[-1] += row
        else:
            if levels and y - baseline < max(size, own):
                close.append(len(levels))
            levels.append(row)
            baseline, size = y, own
    for index in close:
        _move_scripts(levels[index - 1], levels[index])
        _move_scripts(levels[index], levels[index - 1])
    for level in levels:
        level.sort(key=_left)
    return [level for level in levels if level] if close else levels


def _move_scripts(source: list[Word], level: list[Word]) -> None:
    """A high exponent or a low subscript goes with the word that it follows, though another line is nearer."""
    largest = SCRIPT_SIZE * max([word.style.size for word in level], default=0)
    small = [word for word in source if word.style.size < largest]
    moved: list[Word] = []
    for word in sorted(small, key=_left):
        goes_on = moved and word.baseline == moved[-1].baseline and word.left - moved[-1].right < word.style.size / 2
        if goes_on or (_is_script(word, level) and not _is_script(word, source)):
            moved.append(word)
    if moved:
        gone = set(map(id, moved))
        source[:] = [word for word in source if id(word) not in gone]
        level += moved


def _is_script(word: Word, level: list[Word]) -> bool:
    return any(
        abs(word.left - other.right) < SCRIPT_GAP * other.style.size
        and word.style.size < SCRIPT_SIZE * other.style.size
        and abs(word.baseline - other.baseline) < FURTHEST_SCRIPT * other.style.size
        for other in level
    )


def strip_of(level: list[Word]) -> Strip:
    main = max(level, key=lambda word: (word.text[0].isalnum(), word.style.size))
    strip = Strip(level, main.baseline, main.style.size, [], [])
    if len(level) > SPACED_DOTS * 3 and not any(word.text.strip("-+=_ ") for word in level):
        strip.dashes.append((level[0].left, strip.baseline, level[-1].right, strip.baseline))
        return strip
    held: list[Word] = []
    right = 0.0
    for word, filler in _marked(level):
        gap = (word.left - right) / strip.size
        parted = (
            gap > VALUE_GAP and held and (not _is_loose(held, word, gap) if gap > CELL_GAP else _two_values(held, word))
        )
        if held and (filler or parted):
            strip.pieces.append(Piece.of(held))
            held = []
        if not filler:
            right = max(right, word.right) if held else word.right
            held.append(word)
        elif word.text[0] not in ".…":
            strip.dashes.append((word.left, word.baseline, word.right, word.baseline))
        elif strip.pieces:
            strip.pieces[-1].led = True
    if held:
        strip.pieces.append(Piece.of(held))
    return strip


def _is_loose(held: list[Word], word: Word, gap: float) -> bool:
    """Whether the gap is only a space of justified text, or the two spaces after a sentence."""
    if gap > LOOSEST_SPACE or len(held) < 3 or word.style.mono or not word.text[0].isalpha():
        return False
    before = (held[-1].left - held[-2].right) / word.style.size
    return gap < 1.3 * before or (held[-1].text.endswith(".") and gap < 2.6 * before)


def _two_values(held: list[Word], word: Word) -> bool:
    return (
        len(held) == 1
        and held[0].text[-1].isdigit()
        and bool(VALUE.fullmatch(held[0].text))
        and (word.text[-1].isdigit() and bool(VALUE.fullmatch(word.text)) and "/" not in word.text)
    )


def _marked(level: list[Word]) -> list[tuple[Word, bool]]:
    """Each word, and whether it is only dots or dashes. Those that run into text are parted from it."""
    text = " ".join([word.text for word in level])
    if ". " * SPACED_DOTS not in text and not FILLER.search(text):
        return [(word, False) for word in level]
    marked = []
    for word in level:
        step, start = (word.right - word.left) / len(word.text), 0
        for index, part in enumerate(FILLER.split(word.text)):
            if part:
                left = word.left + start * step
                start += len(part)
                filler = bool(index % 2) or not part.strip(".")
                marked.append((replace(word, text=part, left=left, right=word.left + start * step), filler))
    return marked


def cell_lines(words: list[Word], angle: int) -> list[Line]:
    if len(words) == 1:
        word = words[0]
        return [Line([Run(word.text, word.style)], word.text, word.left, word.right, word.baseline, word.style, angle)]
    lines = find_lines(words, angle) if words else []
    return lines if len(lines) < 2 else [join_across(row, " ") for row in rows_of(lines)]
