"""A table on a page."""

from dataclasses import dataclass

from manuals.reading.pdf.model import Line, Region


@dataclass(slots=True)
class Cell:
    lines: list[Line]
    columns: int = 1
    rows: int = 1


@dataclass(slots=True)
class Table(Region):
    rows: list[list[Cell]]

    @property
    def text(self) -> str:
        return " ".join(line.text for row in self.rows for cell in row for line in cell.lines)
