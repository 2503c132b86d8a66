"""A text taken apart into words once, for all the methods that look at it."""

from bisect import bisect_left, bisect_right
from functools import cached_property, lru_cache
from itertools import accumulate

from core.text.words import HYPHENS, WORD, base_form, words
from tagging.methods.spellings import may_close_up

NEAR = 10  # words on either side: about a sentence in all
_HYPHENS = frozenset(HYPHENS)


class Scan:
    def __init__(self, text: str, joins_lines: bool = False) -> None:
        """`joins_lines` is for text whose lines may end in the middle of a phrase."""
        self.text = text
        self.pieces = pieces = WORD.split(text.replace("\n", " ") if joins_lines else text)  # gap, word, gap, ..., gap
        self.forms = list(map(base_form, pieces[1::2]))
        gaps = pieces[2:-1:2]
        self.closed = {  # "storm-water" also reads as "stormwater"
            at: base_form(pieces[2 * at + 1] + pieces[2 * at + 3])
            for at, gap in enumerate(() if _HYPHENS.isdisjoint(gaps) else gaps)
            if gap in _HYPHENS and may_close_up(pieces[2 * at + 1], pieces[2 * at + 3])
        }

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, self.pieces)))

    def characters(self, start: int, stop: int) -> tuple[int, int]:
        """Where a range of words is in the text."""
        return self._ends[2 * start], self._ends[2 * stop - 1]

    def words_at(self, begin: int, end: int) -> tuple[int, int]:
        """The range of words that a stretch of the text touches."""
        return bisect_right(self._ends, begin) // 2, (bisect_left(self._ends, end) + 1) // 2

    def near(self, phrases: tuple[str, ...], start: int, stop: int) -> str:
        """The first of the phrases that is in or near a range of words, or nothing."""
        around = f" {' '.join(self.forms[max(0, start - NEAR) : stop + NEAR])} "
        return next((phrase for phrase in phrases if _as_forms(phrase) in around), "")


@lru_cache(maxsize=10_000)
def _as_forms(phrase: str) -> str:
    return f" {' '.join(map(base_form, words(phrase)))} "
