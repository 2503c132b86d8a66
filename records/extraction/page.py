"""A text with what all fields need of it, each worked out once."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

from ontology.checking import compiled
from records.extraction.kinds import FINDERS
from records.extraction.kinds.found import Found

LONGEST_TEXT = 500_000  # characters are read, from the start
MOST_MATCHES = 5000  # of one pattern
TITLE, ONE_PAGE = 300, 3000  # characters

Span = tuple[int, int]
_WORD = re.compile(r"[^\W_]+")


class Page:
    def __init__(self, text: str) -> None:
        self.text = text[:LONGEST_TEXT]
        self._found: dict[str, list[Found]] = {}
        self._matches: dict[str, list[Span]] = {}

    def found(self, kind: str) -> list[Found]:
        if kind not in self._found:
            self._found[kind] = list(FINDERS[kind](self.text))
        return self._found[kind]

    def matches(self, pattern: str) -> list[Span]:
        if pattern not in self._matches:
            self._matches[pattern] = [it.span() for it in islice(compiled(pattern).finditer(self.text), MOST_MATCHES)]
        return self._matches[pattern]

    def labelled(self, label: str) -> Iterator[tuple[int, bool]]:
        """Where what follows the label starts, and whether a mark such as a colon or a tab stands between."""
        return ((it.end(), bool(it["mark"])) for it in _after_label(label).finditer(self.text))

    def words_between(self, start: int, end: int) -> int:
        return bisect_left(self._word_starts, end) - bisect_left(self._word_starts, start)

    def is_in(self, place: str, start: int) -> bool:
        limits = {"title": start < TITLE, "start": start < ONE_PAGE, "end": start >= len(self.text) - ONE_PAGE}
        return limits.get(place, True)

    def line_at(self, at: int) -> Span:
        number = bisect_right(self._line_starts, at)
        return self._line_starts[number - 1], self._line_starts[number] - 1

    def trimmed(self, start: int, end: int) -> Span:
        written = self.text[start:end]
        start += len(written) - len(written.lstrip())
        return start, start + len(written.strip().rstrip(",;"))

    @cached_property
    def columns(self) -> list[list[Span]]:
        """Of every table, which is a run of lines with tabs. Each has its header first."""
        columns: list[list[Span]] = []
        for table in re.finditer(r"(?m)(?:^[^\n\t]*+\t.*+\n?){2,}", self.text) if "\t" in self.text else ():
            first, at = len(columns), table.start()
            for line in table[0].split("\n"):
                for number, cell in enumerate(line.split("\t"), first):
                    columns += [[]] * (number == len(columns))
                    columns[number].append(self.trimmed(at, at + len(cell)))
                    at += len(cell) + 1
        return columns

    @cached_property
    def _word_starts(self) -> list[int]:
        return [it.start() for it in _WORD.finditer(self.text)]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(it.end() for it in re.finditer("\n", self.text)), len(self.text) + 1]


@lru_cache(maxsize=1000)
def _after_label(label: str) -> re.Pattern[str]:
    """Also "PIN No." for "PIN", and "Project #" for "Project number"."""
    words = re.sub(r"(?i)(?<=\w) (?:number|no\.?)$", "", label.rstrip(": ")).split()
    name, number = r"\s{1,3}".join(map(re.escape, words)), r"(?: ?(?:numbers?|nos?|id)\b\.?)?"
    mark = r"(?P<mark> {0,3}(?:[:#=\t][ \t:#]{0,40}(?:\n(?=\S))?))"
    return re.compile(rf"(?<!\w){name}(?!\w){number}(?:{mark}|\s{{0,3}}(?:is )?)", re.IGNORECASE)
