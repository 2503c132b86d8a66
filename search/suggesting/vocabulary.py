"""A list of words, and the one of them that a misspelt word most likely stands for."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from core.text.words import LONGEST_WORD, fold, stem, words

SHORTEST_CORRECTED = 4  # letters; a shorter word is one slip away from too many others
SHORTEST_WITH_TWO_SLIPS = 7
OTHER_START_ODDS = 0.1  # people seldom get the first letter wrong


def count_words(texts: Iterable[str]) -> Counter[str]:
    """Of those that are all letters, folded."""
    chunks = Counter[str]()
    for text in texts:
        chunks.update(text.split())
    counts = Counter[str]()
    for chunk, count in chunks.items():  # splitting each distinct chunk once is several times quicker
        bare = chunk.rstrip(".,").lower()
        for word in [bare[:LONGEST_WORD]] if bare.isascii() and bare.isalpha() else map(fold, words(chunk)):
            if word.isalpha():
                counts[word] += count
    return counts


class Vocabulary:
    def __init__(self, counts: Mapping[str, int]) -> None:
        self._counts = counts
        self._sorted = sorted(counts)
        self._by_length = defaultdict(list)
        for word in self._sorted:
            self._by_length[len(word)].append(word)

    def knows(self, word: str) -> bool:
        """In any form that a search for it would find."""
        root = stem(word)
        # A stem's last letter may not be the word's: "density" has the stem "densiti".
        return word in self._counts or any(stem(other) == root for other in self._starting_with(root[:-1] or root))

    def nearest(self, word: str) -> str | None:
        """The commonest of the words that are one slip away or else, for a long word, two."""
        if len(word) < SHORTEST_CORRECTED:
            return None
        lengths = range(len(word) - 1, len(word) + 2)
        near = [other for length in lengths for other in _within(1, word, self._by_length.get(length, []))]
        if not near and len(word) >= SHORTEST_WITH_TWO_SLIPS:
            near = _within(2, word, self._starting_with(word[0]))
        return max(near, key=lambda it: self._counts[it] * (1 if it[0] == word[0] else OTHER_START_ODDS), default=None)

    def _starting_with(self, start: str) -> list[str]:
        return self._sorted[bisect_left(self._sorted, start) : bisect_left(self._sorted, start + "\U0010ffff")]


def _within(slips: int, word: str, others: list[str]) -> list[str]:
    """A slip is a letter added, dropped or changed, or two letters swapped."""
    return [other for other, _, _ in extract(word, others, scorer=OSA.distance, score_cutoff=slips, limit=None)]
