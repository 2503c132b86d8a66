"""A table on a page."""

from dataclasses import dataclass, field

from manuals.reading.pdf.model import Inset, Line, Region


@dataclass(slots=True)
class Cell:
    lines: list[Line]
    column: int  # from 0; a row leaves out the columns that a cell from above covers
    columns: int = 1
    rows: int = 1
    indent: int = 0  # how many labels a row's label is set under

    def __reduce__(self) -> tuple[object, ...]:
        """The default way between processes is slow."""
        return Cell, (self.lines, self.column, self.columns, self.rows, self.indent)

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


Row = list[Cell]


@dataclass(slots=True)
class Table(Region):
    rows: list[Row]
    xs: list[float]  # the sides of its columns
    header: int = 0  # rows
    ys: list[float] = field(default_factory=list)  # the rules between its rows, if it has a full grid
    faithful: bool = True  # whether every value is surely under its own column
    continued: list[Inset] = field(default_factory=list)  # its parts on later pages, whose rows it has taken over

    @property
    def lines(self) -> list[Line]:
        return [line for row in self.rows for cell in row for line in cell.lines]

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)
