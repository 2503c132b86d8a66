"""What the stages hand to each other.

Positions are in points from the top left corner of the page, turned so that the text in question reads upright.
`angle` says how far that is, so a landscape table and the running header beside it can each be read as usual.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from manuals.reading.blocks import Box, Removal

ASCENT, DESCENT = 0.8, 0.2  # of the type size, above and below the baseline

Script = Literal["", "sup", "sub"]


class Style(NamedTuple):
    family: str
    size: float
    bold: bool
    italic: bool
    mono: bool
    colour: tuple[int, ...]


@dataclass(slots=True)
class Word:
    """Adjacent characters in one style on one baseline."""

    text: str
    left: float
    right: float
    baseline: float
    style: Style
    after_space: bool = False  # whether the file has a space character before it
    script: Script = ""


class Run(NamedTuple):
    text: str
    style: Style
    script: Script = ""


@dataclass(slots=True)
class Line:
    """Words on one baseline. On a fresh page a wide gap ends a line; in reading order a tab stands for it."""

    runs: list[Run]
    text: str
    left: float
    right: float
    baseline: float
    style: Style  # that of most of its characters
    angle: int = 0

    def __reduce__(self) -> tuple[object, ...]:
        """Lines are most of what passes between processes, and the default way is slow."""
        runs = list(map(tuple, self.runs))
        return _line, (runs, self.text, self.left, self.right, self.baseline, self.style, self.angle)

    @property
    def top(self) -> float:
        return self.baseline - ASCENT * self.style.size

    @property
    def bottom(self) -> float:
        return self.baseline + DESCENT * self.style.size


def _line(runs: list[tuple[str, Style, Script]], *rest: Any) -> Line:
    return Line(list(map(Run._make, runs)), *rest)


@dataclass(slots=True)
class Region:
    """A part of a page whose words are kept out of the running text."""

    left: float
    top: float
    right: float
    bottom: float
    angle: int


@dataclass(slots=True)
class Sidebar(Region):
    lines: list[Line]


@dataclass(frozen=True, slots=True)
class Sheet:
    """A page's place in the file's own coordinates, where y points up."""

    left: float
    bottom: float
    right: float
    top: float
    rotation: int  # how far it is turned for display; text at this angle is displayed upright

    def turn(self, angle: int) -> tuple[float, float, float, float]:
        """(cos, sin, dx, dy): the file's (x, y) is at (x cos + y sin - dx, x sin - y cos - dy) for this angle."""
        return _turned(self, angle)[:4]

    def place(self, points: Iterable[tuple[float, float]], angle: int) -> Box:
        """The box around points of the file, as text at this angle sees it."""
        cos, sin, dx, dy = self.turn(angle)
        across, down = zip(*((x * cos + y * sin - dx, x * sin - y * cos - dy) for x, y in points), strict=True)
        return min(across), min(down), max(across), max(down)

    def size(self, angle: int) -> tuple[float, float]:
        return _turned(self, angle)[4:]

    def displayed(self, box: Box, angle: int) -> Box:
        if angle != self.rotation:
            cos, sin, dx, dy = self.turn(angle)
            corners = [(x + dx, y + dy) for x in box[::2] for y in box[1::2]]
            box = self.place([(x * cos + y * sin, x * sin - y * cos) for x, y in corners], self.rotation)
        return round(box[0], 1), round(box[1], 1), round(box[2], 1), round(box[3], 1)


@lru_cache(maxsize=64)  # most pages of a file are alike
def _turned(sheet: Sheet, angle: int) -> tuple[float, float, float, float, float, float]:
    """Its turn and its size."""
    cos, sin = round(math.cos(math.radians(angle)), 9), round(math.sin(math.radians(angle)), 9)
    corners = [(x, y) for x in (sheet.left, sheet.right) for y in (sheet.bottom, sheet.top)]
    across, down = [x * cos + y * sin for x, y in corners], [x * sin - y * cos for x, y in corners]
    return cos, sin, min(across), min(down), max(across) - min(across), max(down) - min(down)


@dataclass(slots=True)
class Page:
    number: int  # from 1
    sheet: Sheet
    angle: int = 0  # that of most of its text
    lines: list[Line] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)
    low_rules: list[Box] = field(default_factory=list)  # in its lower half, where one may set off footnotes
    warnings: list[str] = field(default_factory=list)
    removed: list[Removal] = field(default_factory=list)  # by the stages that have no other way to say so
    marks: dict[int, tuple[float, float]] = field(default_factory=dict)  # tagged content: id -> the file's (x, y)
    label: str = ""
    scan: Literal["", "read", "unread"] = ""  # whether it is a picture of text, and what became of that
    struck: str = ""  # the words that were struck through, which are in no line


Role = Literal["paragraph", "heading", "item", "caption", "footnote", "code", "equation"]


@dataclass(slots=True)
class Passage:
    """A paragraph, or something set like one."""

    lines: list[Line]
    page: Page
    margins: tuple[float, float]  # of its column
    space_above: float  # from the previous baseline, in units of its type size; infinite at the top of a column
    role: Role = "paragraph"
    continuation: list[Line] = field(default_factory=list)  # its lines in later columns and pages
    number: str = ""  # a heading's
    title: str = ""
    level: int = 0

    @property
    def text(self) -> str:
        return " ".join([line.text for line in self.lines + self.continuation])

    @property
    def style(self) -> Style:
        longest = self.lines[0]
        for line in self.lines:  # asked for so often that `max` with a key is too slow
            if len(line.text) > len(longest.text):
                longest = line
        return longest.style


@dataclass(slots=True)
class Inset:
    """A region at its place in the reading order."""

    region: Region
    page: Page


Flow = list[Passage | Inset]

_sides = attrgetter("left", "top", "right", "bottom")


def box_around(parts: Iterable[Line | Region]) -> Box:
    lefts, tops, rights, bottoms = zip(*map(_sides, parts), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def named_pages(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    ranges = ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}–{run[-1]}" for run in runs)
    return f"page {ranges}" if len(numbers) == 1 else f"pages {ranges}"
