"""Which row of a register's new file is which row of its earlier ones."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

Cells = Mapping[str, str]

MOST_REPEATS = 0.01  # real registers have the odd key twice, or missing
LONGEST_KEY = 60
_KEY_NAME = re.compile(r"(?:\b|_)(?:u?u?id|identifier|key|code|number|no|nr|num|pin|ref|item)(?:\b|_)|id$|#", re.I)
_COUNTER_NAME = re.compile(r"column \d+|unnamed.*|row.*|line.*|index|#", re.IGNORECASE)
_MEASURE = re.compile(r"-?\d+[.,]\d+|\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?:[ T]\d+:.*)?")


@dataclass(frozen=True, slots=True)
class Known:
    id: int
    key: str
    cells: Cells


def repeats(column: str, rows: Sequence[Cells]) -> int:
    """The rows that lack a value of their own in the column."""
    return len(rows) - len({cells[column] for cells in rows if column in cells})


def propose_key(columns: Sequence[str], rows: Sequence[Cells]) -> str:
    """A column that tells the rows apart, best one that is named like a key. Never a measure or a row counter."""

    def serves(column: str) -> bool:
        values = [cells.get(column, "") for cells in rows[:1000]]
        counts = all(value.isdecimal() and int(value[:9]) - at in (0, 1) for at, value in enumerate(values))
        unlike = all(map(_MEASURE.fullmatch, filter(None, values))) and not _KEY_NAME.search(column)
        if unlike or max(map(len, values)) > LONGEST_KEY or (counts and _COUNTER_NAME.fullmatch(column)):
            return False
        return repeats(column, rows) <= MOST_REPEATS * len(rows)

    named = [column for column in columns if _KEY_NAME.search(column)]
    return next(filter(serves, [*named, *columns[:2]]), "")


def carry_over(known: Sequence[Known], rows: Sequence[Cells], key_column: str, shared: Sequence[str]) -> dict[int, int]:
    """The known row's id for each position in `rows` that has one. `shared` are the columns that both files have.

    Where known rows are alike, the earlier in `known` is taken.
    """
    left, carried = {it.id: it for it in known}, dict[int, int]()

    def pair_by(mark: Callable[[str, Cells], Hashable], *, alone: bool) -> None:
        olds, news = defaultdict(list), defaultdict(list)
        for at, cells in enumerate(rows):
            if at not in carried:
                news[mark(cells.get(key_column, ""), cells)].append(at)
        for old in left.values() if news else ():
            # Its own key serves where the key column has been renamed.
            olds[mark(old.cells.get(key_column, "" if key_column in shared else old.key), old.cells)].append(old.id)
        for value, positions in news.items():
            if value and (not alone or len(positions) == len(olds[value]) == 1):
                for at, id_ in zip(positions, olds[value], strict=False):
                    carried[at] = left.pop(id_).id

    def content(key: str, cells: Cells) -> Hashable:
        values = tuple(cells.get(column, "").casefold() for column in shared)
        return values if any(values) else None

    if key_column:
        pair_by(lambda key, cells: key, alone=True)
        pair_by(lambda key, cells: key and (key, content(key, cells)), alone=False)
        pair_by(lambda key, cells: key, alone=True)  # the one of a repeated key's rows that has changed
        pair_by(lambda key, cells: loose_key(key), alone=True)
    pair_by(content, alone=False)
    return carried


def loose_key(key: str) -> str:
    """The same for a key that has been through a spreadsheet, which drops leading zeros, or has been typed again."""
    key = "".join(key.casefold().split())
    return key.lstrip("0") or key
