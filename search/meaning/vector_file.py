"""The embedded deployment's nearest-neighbour search, in two files that processes share by mmap.

An item has the same slot in both. `entries` has 64 bytes for it, with the sign of each of its numbers, and is scanned
whole for a shortlist. `numbers` is read only for that shortlist. A change writes just the slots of its items.
"""

import mmap
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from search.meaning.packing import DIMENSIONS, as_rows

WORDS = DIMENSIONS // 64
ENTRY = np.dtype([("signs", "<u8", WORDS), ("item", "<i8"), ("collection", "<i4"), ("scale", "<f4")])
NUMBERS = np.dtype((np.int8, DIMENSIONS))
FREE = 0  # as the item and the collection of a slot
SHORTLIST = 4000  # vectors that are compared in full. With no more than these, the search is exact
CHUNK = 8192  # entries, which stay in the processor's cache while their signs are compared


class Row(NamedTuple):
    item: int
    collection: int
    numbers: bytes | memoryview


class VectorFile:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def items(self) -> NDArray[np.int64]:
        items = self._slots()[0]["item"]
        return np.asarray(items[items != FREE])

    def nearest(self, vector: NDArray[np.float32], collections: Sequence[int], most: int) -> list[tuple[int, float]]:
        entries, numbers = self._slots()
        slots = _shortlist(entries, vector, collections, max(SHORTLIST, most))
        # Not `@`, for which BLAS would start threads that cost more than they save.
        similarity = np.einsum("ij,j->i", numbers[slots].astype(np.float32), vector) * entries["scale"][slots]
        items = entries["item"][slots]
        best = np.lexsort((items, -similarity))[:most]
        return list(zip(items[best].tolist(), similarity[best].tolist(), strict=True))

    def write(self, rows: Sequence[Row], removed: Collection[int] = ()) -> None:
        """Add or replace some items and remove others."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / "lock"):
            held = self._slots()[0]["item"]
            if len(held) < len(_mapped(self.folder / "entries", ENTRY)):  # their numbers were lost
                (self.folder / "entries").unlink()
                held = held[:0]
            own = np.flatnonzero(np.isin(held, [*(row.item for row in rows), *removed]))
            vacant = np.concatenate([own, np.flatnonzero(held == FREE), len(held) + np.arange(len(rows))])
            slots, numbers = vacant[: len(rows)], as_rows(row.numbers for row in rows)
            # In this order, so that a writer which is killed leaves no entry with another item's numbers.
            self._put("entries", own, np.zeros(len(own), ENTRY))
            self._put("numbers", slots, numbers)
            self._put("entries", slots, _entries(rows, numbers))

    def _put(self, name: str, slots: NDArray[np.intp], values: NDArray[Any]) -> None:
        (self.folder / name).touch()
        with (self.folder / name).open("r+b") as file:
            runs = np.flatnonzero(np.diff(slots) != 1) + 1
            for run, part in zip(np.split(slots, runs), np.split(values, runs), strict=True):
                if len(run):
                    file.seek(int(run[0]) * part[:1].nbytes)
                    file.write(part.tobytes())

    def _slots(self) -> tuple[NDArray[Any], NDArray[np.int8]]:
        entries, numbers = _mapped(self.folder / "entries", ENTRY), _mapped(self.folder / "numbers", NUMBERS)
        return entries[: len(numbers)], numbers


def _mapped(path: Path, kind: np.dtype[Any]) -> NDArray[Any]:
    try:
        status = path.stat()
        if count := status.st_size // kind.itemsize:
            return _map(path, status.st_ino, count, kind)
    except FileNotFoundError:
        pass
    return np.zeros(0, kind)


@lru_cache(maxsize=2)
def _map(path: Path, inode: int, count: int, kind: np.dtype[Any]) -> NDArray[Any]:
    """Mapped again only when the file has grown or is another. What is written in place shows by itself."""
    with path.open("rb") as file:
        return np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), kind, count)


def _signs(vectors: NDArray[Any]) -> NDArray[np.uint64]:
    return np.packbits(vectors > 0, axis=-1).view("<u8")


def _entries(rows: Sequence[Row], numbers: NDArray[np.int8]) -> NDArray[Any]:
    entries = np.zeros(len(rows), ENTRY)
    entries["signs"] = _signs(numbers)
    entries["item"] = [row.item for row in rows]
    entries["collection"] = [row.collection for row in rows]
    entries["scale"] = 1 / np.linalg.norm(numbers.astype(np.float32), axis=1)
    return entries


def _shortlist(
    entries: NDArray[Any], vector: NDArray[np.float32], collections: Sequence[int], size: int
) -> NDArray[np.intp]:
    """The slots in those collections whose signs differ least from the vector's."""
    slots = np.flatnonzero(np.isin(entries["collection"], collections))
    if len(slots) <= size:
        return slots
    signs, differences = _signs(vector), np.zeros(len(entries), np.uint16)
    for start in range(0, len(entries), CHUNK):
        chunk = entries["signs"][start : start + CHUNK]
        for word in range(WORDS):
            differences[start : start + CHUNK] += np.bitwise_count(chunk[:, word] ^ signs[word])
    return np.sort(slots[np.argpartition(differences[slots], size)[:size]])
