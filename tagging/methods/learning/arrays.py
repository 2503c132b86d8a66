"""Sparse tables with a row for each text."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Table: TypeAlias = Any  # a csr_array: scipy has no types


def table(values: ArrayLike, rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> Table:
    """The values for one cell are added up."""
    at = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return sparse.csr_array((np.broadcast_to(np.asarray(values, np.float32), len(at[0])).copy(), at), shape=shape)


def table_of(columns: Sequence[Sequence[int]], width: int) -> Table:
    """Ones in the given columns of each row."""
    rows = np.repeat(np.arange(len(columns)), list(map(len, columns)))
    return table(1, rows, [it for row in columns for it in row], (len(columns), width))


def with_values(like: Table, values: ArrayLike) -> Table:
    return sparse.csr_array((np.asarray(values, np.float32), like.indices.copy(), like.indptr.copy()), shape=like.shape)


def present(values: Table) -> Table:
    return with_values(values, values.data != 0)


def rows_of(values: Table) -> Array:
    return np.repeat(np.arange(values.shape[0]), np.diff(values.indptr))


def cells(values: Table, rows: Array, columns: Array) -> Array:
    values.sum_duplicates()  # sorts each row, which is then searched by halves
    found: Array = values[rows, columns] if len(rows) else np.zeros(0, np.float32)
    return found


def ranks(rows: Array, values: Array) -> Array:
    """Of each value within its row, from 0 for the greatest. The rows are ascending."""
    order = np.argsort(rows * (2.0 * np.abs(values).max(initial=0) + 1) - values, kind="stable")
    found = np.empty(len(rows), np.int64)
    found[order] = np.arange(len(rows)) - np.searchsorted(rows, rows)
    return found


def greatest(values: Table, most: int) -> Table:
    """Only the greatest positive values of each row."""
    kept = values.data > 0
    for row in np.flatnonzero(np.diff(values.indptr) > most):
        start, end = values.indptr[row : row + 2]
        kept[start + np.argpartition(values.data[start:end], -most)[:-most]] = False
    found = with_values(values, values.data * kept)
    found.eliminate_zeros()
    return found


def unit_rows(values: Table, power: int = 2) -> Table:
    rows = rows_of(values)
    lengths = np.bincount(rows, np.abs(values.data) ** power, values.shape[0]) ** (1 / power)
    return with_values(values, values.data / np.maximum(lengths, 1e-9)[rows])


def places_in(ordered: Array, wanted: Array) -> Array:
    """Where each of the wanted values is, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    at = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[at] == wanted, at, -1)


def joined(parts: Sequence[Array], kind: type = np.int64) -> Array:
    return np.concatenate([np.zeros(0, kind), *parts])
