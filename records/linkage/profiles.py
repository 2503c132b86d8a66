"""Two registers as sparse tables of their terms, so that a million pairs of rows can be compared at once."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from records.linkage.parts import Kind, amount, parts_of, plain
from tagging.methods.learning.arrays import Array, Table, present, table

Columns = Mapping[str, Sequence[str]]  # a register's cells, by column

GRAM = 3
MOSTLY = 0.9  # of a column's filled cells are numbers, for it to be compared by difference


@dataclass(frozen=True)
class Column:
    """Each distinct value is read once."""

    at: Array  # each row's value
    texts: Array
    rests: Array
    terms: Table  # by value

    @cached_property
    def filled(self) -> Array:
        found: Array = (self.texts != "")[self.at]
        return found

    @cached_property
    def amounts(self) -> Array | None:
        """By row, if it is a column of numbers."""
        some = self.texts[self.at[self.filled][:1000]]
        if not len(some) or np.isfinite([amount(it) for it in some]).mean() < MOSTLY:
            return None
        found: Array = np.array([amount(it) for it in self.texts])[self.at]
        return found


class Profiles:
    def __init__(self, left: Columns, right: Columns) -> None:
        numbers: list[dict[str, int]] = [{} for _ in Kind]
        self.names: list[str] = []
        self.sizes = [len(next(iter(side.values()))) for side in (left, right)]
        kinds = array("b")

        def read(cells: Sequence[str]) -> Column:
            values: dict[str, int] = {}
            at = np.array([values.setdefault(cell, len(values)) for cell in cells], np.int32)
            texts, rests, terms, ends = list(map(plain, values)), [], array("i"), array("i", [0])
            for parts in map(parts_of, texts):
                for kind, term in dict.fromkeys(parts.terms):
                    if (number := numbers[kind].get(term)) is None:
                        number = numbers[kind][term] = len(kinds)
                        kinds.append(kind)
                        self.names.append(term)
                    terms.append(number)
                ends.append(len(terms))
                rests.append(parts.rest)
            found = sparse.csr_array((np.ones(len(terms), np.float32), terms, ends), shape=(len(texts), len(kinds) + 1))
            found.sort_indices()
            return Column(at, np.array(texts, object), np.array(rests, object), found)

        self.sides = [{name: read(cells) for name, cells in side.items()} for side in (left, right)]
        self.kinds = np.array([*kinds, Kind.WORD])  # and one unused, as a table needs a column
        for side in self.sides:
            for column in side.values():
                column.terms.resize(len(column.texts), len(self.kinds))
        self.rarity = rarity([self.terms(at, list(side)) for at, side in enumerate(self.sides)])
        self.grams = self._grams()
        self.gram_rarity = rarity([self.grams_of(self.terms(at, list(side))) for at, side in enumerate(self.sides)])

    def terms(self, side: int, columns: Sequence[str]) -> Table:
        """Which terms each row has in any of these columns."""
        found = table(0, [], [], (self.sizes[side], len(self.kinds)))
        for column in map(self.sides[side].__getitem__, columns):
            found += column.terms[column.at]
        return present(found)

    def grams_of(self, terms: Table) -> Table:
        found = present(terms @ self.grams)
        found.sort_indices()
        return found

    def _grams(self) -> Table:
        """The runs of three characters in each word and code, which survive a typing error."""
        numbers: dict[str, int] = {}
        rows, columns = array("i"), array("i")
        for term in np.flatnonzero(np.isin(self.kinds[:-1], [Kind.CODE, Kind.LETTERS, Kind.NUMBER])).tolist():
            name = f" {self.names[term]} "
            grams = [numbers.setdefault(name[at : at + GRAM], len(numbers)) for at in range(len(name) - GRAM + 1)]
            columns.extend(grams)
            rows.extend([term] * len(grams))
        return table(1, rows, columns, (len(self.kinds), len(numbers) + 1))


def occurrences(terms: Table) -> Array:
    return np.bincount(terms.indices, minlength=terms.shape[1])


def rarity(sides: Sequence[Table]) -> Array:
    """From nearly 0 for a term of every row to 1 for a term of one row, whatever the registers' size."""
    rows = sum(side.shape[0] for side in sides) + 1
    counts = np.maximum(sum(map(occurrences, sides)), 1)
    found: Array = (np.log(rows / counts) / np.log(rows)).astype(np.float32)
    return found


def shared(left: Table, right: Table, lefts: Array, rights: Array) -> Table:
    """For each pair, the product of its two rows."""
    return left[lefts].multiply(right[rights])
