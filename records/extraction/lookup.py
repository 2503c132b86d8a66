"""Finds a register's values or a facet's labels in text, however they were typed or scanned."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import compress, count
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.text.words import Memo, fold
from records.extraction.kinds.persons import name_parts, same_person
from records.extraction.values import Entry

_RUN = re.compile(r"[^\W_]+")
_PART = re.compile(r"\d+|[^\W\d_]+")
_FORGIVEN = set(" \t\r\n\xa0\xad-‐‑‒–—−()[]{}")
WIDEST_GAP = 4  # characters between the parts of one value
LONGEST = 300
SHORTEST_TO_MISTYPE = 4
MOST_NEAR = 10


class Hit(NamedTuple):
    start: int
    end: int
    entries: tuple[Entry, ...]


def _squeezed(text: str) -> str:
    return "".join(map(fold, _RUN.findall(text)))


def _skeleton(text: str) -> str:
    """The same for all the forgiven ways to write a value, and for a few others, which `_spellings` tells apart."""
    return _squeezed(text).replace("0", "").replace("o", "")


_skeleton_of_run = Memo(_skeleton).__getitem__


@lru_cache(maxsize=20_000)
def _spellings(text: str) -> re.Pattern[str]:
    parts = [fold(it) for it in _PART.findall(text)]
    if not any(map(str.isdigit, parts)):
        return re.compile(re.escape("".join(parts)))
    return re.compile(
        "".join(
            "[0o]{0,8}" * it.isdigit() + re.sub("[0o]", "[0o]", re.escape(it.lstrip("0") or "0")) for it in parts if it
        )
    )


def _is_spelling(written: str, text: str) -> bool:
    if not _spellings(text).fullmatch(_squeezed(written)):
        return False
    marks = set(_RUN.sub("", written)) - _FORGIVEN - set(text)
    # 12.34 and 12/34 are not the number 1234, but "U.S. 89" is US 89.
    return not marks or (marks <= set(".,'’/_#") and not re.search(r"\d[.,/]\s?\d", written))


def _once_each(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    return tuple({entry.id: entry for entry in entries}.values())


class Lookup:
    def __init__(self, entries: Iterable[tuple[int | str, str]]) -> None:
        self._entries: dict[str, list[Entry]] = {}
        for id_, text in entries:
            if len(text) <= LONGEST and (skeleton := _skeleton(text)):
                self._entries.setdefault(skeleton, []).append(Entry(id_, text.strip()))
        self._skeletons = sorted(self._entries)
        self._opens = Memo(lambda run: run * self._begins_an_entry(_skeleton_of_run(run))).__getitem__

    def get(self, written: str) -> tuple[Entry, ...]:
        """The entries that this is a way to write. Those written exactly so come alone."""
        entries = self._entries.get(_skeleton(written), ())
        exact = [it for it in entries if it.text.casefold().split() == written.casefold().split()]
        return _once_each(exact or (it for it in entries if _is_spelling(written, it.text)))

    def near(self, written: str) -> tuple[Entry, ...]:
        """The entries that are one slip of the keyboard or the scanner away."""
        if len(squeezed := _squeezed(written)) < SHORTEST_TO_MISTYPE:
            return ()
        found = process.extract(_skeleton(written), self._skeletons, scorer=OSA.distance, score_cutoff=1, limit=None)
        entries = (entry for skeleton, _, _ in found for entry in self._entries[skeleton])
        near = (it for it in entries if OSA.distance(squeezed.lstrip("0"), _squeezed(it.text).lstrip("0")) <= 1)
        return _once_each(near)[:MOST_NEAR]

    def persons(self, name: str) -> tuple[Entry, ...]:
        """Everyone whom this name may mean: "Dr. Burns" is any Burns, and "J. Burns" is John or Jane."""
        namesakes = self._by_surname.get(name_parts(name).surname, ())
        return _once_each(it for it in namesakes if same_person(name, it.text))

    @cached_property
    def _by_surname(self) -> dict[str, list[Entry]]:
        index = defaultdict(list)
        for entries in self._entries.values():
            for entry in entries:
                index[name_parts(entry.text).surname].append(entry)
        return index

    def _begins_an_entry(self, skeleton: str) -> bool:
        at = bisect_left(self._skeletons, skeleton)
        return at < len(self._skeletons) and self._skeletons[at].startswith(skeleton)

    def scan(self, text: str) -> Iterator[Hit]:
        """The longest entry at each place, without those that lie inside another."""
        runs, reached = list(_RUN.finditer(text)), 0
        for first in compress(count(), map(self._opens, _RUN.findall(text))):
            if (hit := self._longest(text, runs, first)) and hit.end > reached:
                reached = hit.end
                yield hit

    def _longest(self, text: str, runs: list[re.Match[str]], first: int) -> Hit | None:
        skeleton, start, hit = "", runs[first].start(), None
        for at in range(first, len(runs)):
            skeleton, end = skeleton + _skeleton_of_run(runs[at][0]), runs[at].end()
            apart = at > first and runs[at].start() - runs[at - 1].end() > WIDEST_GAP
            if (
                apart
                or end - start > LONGEST
                or not self._begins_an_entry(skeleton)
                or (not skeleton and at > first + 2)
            ):
                break
            if skeleton in self._entries:
                end += text[end : end + 1] == ")" and text.count("(", start, end) > text.count(")", start, end)
                if entries := self.get(text[start:end]):
                    hit = Hit(start, end, entries)
        return hit
