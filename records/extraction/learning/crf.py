"""The CRF, which marks the words of values. Its file is CRFsuite's own: weights and names, with nothing to run."""

import re
import threading
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pycrfsuite

from records.extraction.kinds.name_words import FIRST_NAMES, NO_NAMES, ORGANISATION_WORDS
from records.extraction.page import Page
from records.extraction.proposing import Proposals
from records.extraction.values import Span

MOST_TOKENS = 20_000  # of a text
PIECE = 150  # tokens, after which a text is cut at the next line
LEAST = 0.02  # probability of a span that is worth proposing
LONGEST_SPAN = 20  # tokens
MOST_REPEATS = 6
HELPFUL_KINDS = ("person", "organisation", "state", "date")  # whatever the fields are
OUTSIDE = "O"
_TOKEN = re.compile(r"[^\W\d_]+|\d+|\S")
_SETTINGS = {"c1": 0.1, "c2": 0.02, "max_iterations": 80, "feature.minfreq": 0, "feature.possible_transitions": True}


@lru_cache(maxsize=100_000)
def shape_of(word: str) -> str:
    shape = "".join("X" if it.isupper() else "x" if it.isalpha() else "9" if it.isdigit() else it for it in word[:40])
    return re.sub(r"([Xx])\1+", r"\1\1", shape)


@lru_cache(maxsize=100_000)
def _of_word(word: str) -> tuple[str, ...]:
    small = word.lower()
    lists = {"first": FIRST_NAMES, "body": ORGANISATION_WORDS, "plain": NO_NAMES}
    parts = (f"p={small[:3]}", f"s={small[-3:]}", f"e={small[-2:]}") if len(word) > 3 else ()
    return ("", f"w={small}", f"h={shape_of(word)}", *parts, *(name for name, it in lists.items() if small in it))


class Tokens:
    def __init__(self, page: Page, proposals: Mapping[str, Proposals]) -> None:
        found = [it for it, _ in zip(_TOKEN.finditer(page.text), range(MOST_TOKENS), strict=False)]
        self.page, self.words = page, [it[0] for it in found]
        self.starts, self.ends = [it.start() for it in found], [it.end() for it in found]
        self.gaps = [
            "line" if "\n" in gap else "wide" if len(gap) > 1 else "space" if gap else "none"
            for gap in (page.text[end:start] for end, start in zip([0, *self.ends], self.starts, strict=False))
        ] + ["line"]
        self.marks: list[list[str]] = [[] for _ in found]
        for name, each in proposals.items():
            for it in each.candidates.values():
                self._mark(it.start, it.end, f"{name} {round(it.fit * 2)} {min(2, int(it.probability * 4))}")
        for kind in HELPFUL_KINDS:
            for thing in page.found(kind):
                self._mark(thing.start, thing.end, f"a {kind} {round(thing.fit * 3)}")

        self._share_among_repeats()

    def _mark(self, start: int, end: int, what: str) -> None:
        for at in (covered := self.within(start, end)):
            self.marks[at].append(f"{'begins' if at == covered[0] else 'in'} {what}")

    def _share_among_repeats(self) -> None:
        """A name or a number is told what stands before it, and was proposed for it, elsewhere in the text."""
        places: dict[str, list[int]] = defaultdict(list)
        for at, word in enumerate(self.words):
            if len(word) > 2 and not word.islower():
                places[word.lower()].append(at)
        for its in (it[:MOST_REPEATS] for it in places.values() if len(it) > 1):
            seen = [[*self.marks[at], f"-1={self.words[at - 1].lower()}", f"gap={self.gaps[at]}"] for at in its]
            for own, at in enumerate(its):
                others = {f"also {it}" for other, each in enumerate(seen) if other != own for it in each}
                self.marks[at] += sorted(others)

    def within(self, start: int, end: int) -> range:
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def pieces(self) -> Iterator[range]:
        start = 0
        for at, gap in enumerate(self.gaps):
            if at > start and (at == len(self.words) or at - start >= (PIECE if gap == "line" else 3 * PIECE)):
                yield range(start, at)
                start = at

    def features(self, piece: range) -> "pycrfsuite.ItemSequence":
        words, gaps = self.words, self.gaps
        small = [words[at].lower() if 0 <= at < len(words) else "" for at in range(piece.start - 3, piece.stop + 2)]
        shapes = [shape_of(words[at]) if 0 <= at < len(words) else "" for at in range(piece.start - 1, piece.stop + 1)]
        rows, opener = [], ""
        for own, at in enumerate(piece):
            third, second, before, word, after, further = small[own : own + 6]
            opener = word if gaps[at] == "line" else opener
            rows.append(
                [
                    *_of_word(words[at]),
                    *self.marks[at],
                    *(f"-1={before}", f"-2={second}", f"-3={third}", f"+1={after}", f"+2={further}"),
                    *(f"-21={second} {before}", f"+12={after} {further}", f"line={opener}", f"at={at.bit_length()}"),
                    *(
                        f"-h={shapes[own]} {gaps[at]} {shapes[own + 1]}",
                        f"+h={shapes[own + 1]} {gaps[at + 1]} {shapes[own + 2]}",
                    ),
                ]
            )
        return pycrfsuite.ItemSequence(rows)

    def labels(self, spans: Iterable[Span]) -> list[str]:
        labels = [OUTSIDE] * len(self.words)
        for span in spans:
            for at in (covered := self.within(span.start, span.end)):
                labels[at] = ("B" if at == covered[0] else "I") + span.field
        return labels


def train_crf(sequences: Iterable[tuple["pycrfsuite.ItemSequence", Sequence[str]]]) -> bytes:
    trainer = pycrfsuite.Trainer(params=_SETTINGS, verbose=False)
    for features, labels in sequences:
        trainer.append(features, labels)
    with TemporaryDirectory(prefix="milepost-") as folder:
        trainer.train(str(path := Path(folder, "crf")))
        return path.read_bytes()


class Crf:
    def __init__(self, data: bytes) -> None:
        self.data, self._tagger, self._lock = data, pycrfsuite.Tagger(), threading.Lock()  # it reads `data` in place
        self._tagger.open_inmemory(data)
        self._labels = set(self._tagger.labels())

    def mark(self, tokens: Tokens, proposals: Mapping[str, Proposals]) -> None:
        """Give each candidate its probability, and add those that only the CRF sees."""
        names = [name for name in proposals if f"B{name}" in self._labels]
        chances: dict[str, list[float]] = {f"{part}{name}": [] for name in names for part in "BI"}
        with self._lock:
            for piece in tokens.pieces():
                self._tagger.set(tokens.features(piece))
                for label, row in chances.items():
                    is_known = label in self._labels
                    row += [self._tagger.marginal(label, at) if is_known else 0 for at in range(len(piece))]
        for name in names:
            begins, goes_on = chances[f"B{name}"], [*chances[f"I{name}"], 0]
            for first in (at for at, chance in enumerate(begins) if chance >= LEAST):
                for last in range(first, min(first + LONGEST_SPAN, len(begins))):
                    inside = min([begins[first], *goes_on[first + 1 : last + 1]])
                    if inside < LEAST:
                        break
                    chance = inside - goes_on[last + 1]
                    if chance >= LEAST and (it := proposals[name].add(tokens.starts[first], tokens.ends[last], 0.01)):
                        it.tagged = chance
