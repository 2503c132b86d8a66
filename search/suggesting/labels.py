"""Finding the labels that someone has begun to type."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, islice

from core.text.words import base_form, fold, words

MOST_WEIGHED = 200  # of the labels that fit; the rest are longer, and would seldom be shown


class LabelFinder:
    """The labels lie in one string, the shortest first. Scanning it is as quick as a trie, and it is soon built."""

    def __init__(self, labels: Iterable[tuple[int, str]]) -> None:
        folded = cache(fold)
        self._labels = sorted(labels, key=lambda pair: len(pair[1]))
        self._lines = [f" {' '.join(map(folded, words(label)))} " for _, label in self._labels]
        encoded = [line.encode() for line in self._lines]
        self._text = b"".join(encoded)
        self._ends = list(accumulate(map(len, encoded)))

    def starting(self, typed: str) -> list[tuple[int, str]]:
        """The concepts, each with its best label, in which every word typed starts a word. The best come first."""
        parts = [(f" {fold(word)}", f" {base_form(word)} ") for word in dict.fromkeys(words(typed)) if fold(word)]
        if not parts:
            return []
        whole = "".join(start for start, _ in parts)
        fitting = (
            index
            for index in self._holding(max((_shared_start(*part) for part in parts), key=len))
            if all(start in self._lines[index] or singular in self._lines[index] for start, singular in parts)
        )

        def rank(index: int) -> tuple[bool, bool]:
            return not self._lines[index].startswith(whole), whole not in self._lines[index]

        best: dict[int, str] = {}
        for index in sorted(islice(fitting, MOST_WEIGHED), key=rank):
            best.setdefault(*self._labels[index])
        return list(best.items())

    def _holding(self, text: str) -> Iterator[int]:
        needle, start = text.encode(), 0
        while (at := self._text.find(needle, start)) >= 0:
            index = bisect_right(self._ends, at)
            start = self._ends[index]
            yield index


def _shared_start(one: str, other: str) -> str:
    return one if other.startswith(one) else _shared_start(one[:-1], other)
