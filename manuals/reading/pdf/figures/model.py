"""A figure on a page."""

from dataclasses import dataclass

from manuals.reading.pdf.model import Line, Region


@dataclass(slots=True)
class Figure(Region):
    lines: list[Line]  # its labels
