"""Finding the header of a table whose column names are not known beforehand."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

Line = tuple[int, list[str]]  # its number, counted from 1, and its cells

_DIGIT = re.compile(r"\d")
_UNIT = re.compile(r"[(\[].*[)\]]")


@dataclass(frozen=True)
class Header:
    first: int  # lines
    last: int
    names: list[str]  # some may be empty or alike
    like_data: bool = False


def guess_header(top: Sequence[Line]) -> Header:
    """The first line that fills most of the table's width and is no note, with any second line of names."""
    width = sorted(_filled(cells) for _, cells in top)[len(top) * 3 // 4]
    fitting = [at for at, (_, cells) in enumerate(top) if _filled(cells) > width / 2 and not _is_note(cells)] or [0]
    # A wide line of notes, such as a report's date and author, stands apart from a fuller line.
    at = next((at for at, after in pairwise(fitting) if not _stands_apart(top[at], top[after])), fitting[-1])
    (number, cells), body = top[at], [cells for _, cells in top[at + 1 :]]
    if len(body) > 1 and top[at + 1][0] == number + 1 and _continues(cells, body[0], body[1:]):
        return Header(number, number + 1, joined(cells, body[0]))
    if at and top[at - 1][0] == number - 1 and any(top[at - 1][1][1:]):
        above = top[at - 1][1]
        names = [both if not own or cells.count(own) > 1 else own for own, both in _beside(cells, joined(above, cells))]
        if names != cells:
            return Header(number - 1, number, names)
    return Header(number, number, cells, _like_data(cells, body))


def joined(upper: list[str], lower: list[str]) -> list[str]:
    """The names of a header of two rows. A heading over several columns is added only to names that need it."""
    pairs, names, group = _beside(upper, lower), [], ""
    for (above, below), (next_above, next_below) in pairwise([*pairs, ("", "")]):
        group = above or group
        if not below or below == above:
            names.append(above)
        elif lower.count(below) > 1 or _UNIT.fullmatch(below) or (above and (next_above or not next_below)):
            names.append(f"{group} {below}".strip())
        else:
            names.append(below)
    return names


def distinct(names: list[str], used: set[int]) -> dict[str, int]:
    """A name of its own for each column that has a name or a value, with its position."""
    columns: dict[str, int] = {}
    seen = Counter[str]()
    for position, given in enumerate(names):
        name = plain = " ".join(given.split()) or (f"Column {position + 1}" if position in used else "")
        while name and seen[name.casefold()]:
            seen[plain.casefold()] += 1
            name = f"{plain} ({seen[plain.casefold()]})"
        if name:
            seen[name.casefold()] += 1
            columns[name] = position
    return columns


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _beside(upper: list[str], lower: list[str]) -> list[tuple[str, str]]:
    return list(zip(upper + [""] * (len(lower) - len(upper)), lower + [""] * (len(upper) - len(lower)), strict=True))


def _is_note(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    labelled = filled[0].endswith(":") and not all(cell.endswith(":") for cell in filled)
    return labelled or (filled[0].startswith("# ") and filled[0][2:3].isupper())


def _stands_apart(line: Line, after: Line) -> bool:
    fuller = _filled(after[1]) > _filled(line[1]) or _DIGIT.search("".join(line[1]))
    return bool(after[0] > line[0] + 1 and fuller and not _DIGIT.search("".join(after[1])))


def _values(body: Sequence[list[str]], column: int) -> list[str]:
    return [cells[column] for cells in body if column < len(cells) and cells[column]]


def _continues(header: list[str], below: list[str], body: Sequence[list[str]]) -> bool:
    """Whether a line holds more names or units, rather than the first values."""
    pairs = _beside(header, below)
    start = next(column for column, (above, _) in enumerate(pairs) if above)
    named = {column: cell for column, (above, cell) in enumerate(pairs) if cell and cell != above}
    if not named or any(cell in _values(body, column) for column, cell in named.items()):
        return False
    if all(_UNIT.fullmatch(cell) for cell in named.values()):
        return True
    over_numbers = [
        cell for column, cell in named.items() if (values := _values(body, column)) and all(map(_DIGIT.search, values))
    ]
    words_over_numbers = bool(over_numbers) and not any(map(_DIGIT.search, over_numbers))
    fills_gap = any(column > start and not pairs[column][0] for column in named)
    leaves_first = start not in named and len(_values(body, start)) == len(body)
    return words_over_numbers + fills_gap + leaves_first >= 2


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", cell))


def _like_data(cells: list[str], body: Sequence[list[str]]) -> bool:
    """Every column of codes or numbers has one more of them for a name."""
    columns = {cell: values for column, cell in enumerate(cells) if cell and (values := _values(body, column))}
    coded = {cell: values for cell, values in columns.items() if all(map(_DIGIT.search, values))}
    return bool(coded) and all(_shape(cell) in map(_shape, values) for cell, values in coded.items())
