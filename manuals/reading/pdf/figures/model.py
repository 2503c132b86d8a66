"""Figures and equations on a page."""

from dataclasses import dataclass, field
from pathlib import Path

from manuals.reading.pdf.model import Line, Region


@dataclass(slots=True)
class Figure(Region):
    lines: list[Line]  # its labels
    caption: list[Line] = field(default_factory=list)
    caption_above: bool = False
    upright: int = 0  # the angle at which it is meant to be read
    likeness: tuple[int, ...] = ()  # equal for copies of one drawing
    file: Path | None = None  # where to find its pixels, if it has enough of them to hold text
    recognised: str | None = None  # the words in those pixels, once they have been read


@dataclass(slots=True)
class Equation(Figure):
    """One that cannot be written on a line."""
