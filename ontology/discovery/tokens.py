"""The words of many sections as arrays of numbers, in which phrases are counted without a string for each."""

import random
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from core.text.words import WORD, base_form, fold
from ontology.discovery.findings import Passage, Progress, Source, passage_of, unreported

Numbers = NDArray[np.integer]
Mask = NDArray[np.bool_]

_HYPHENS = "-‐‑"
# A word keeps the hyphen that follows it. Each other mark, line break and tab is a token, so no phrase runs over one.
_TOKEN = re.compile(rf"(?:{WORD.pattern[1:-1]})[{_HYPHENS}]?|[\S\n\t]")
_MARGIN = 8  # line breaks after the last section, so that looking ahead needs no check
PLAIN_SHARE = 0.1  # of its mentions, for a term to be named in lower case, in the singular, or without a hyphen
SPELLINGS_COMPARED = 200
MOST_SECTIONS = 20_000  # of more, a random sample has the same subjects and the same frequent phrases


def sample_of(sources: Sequence[Source]) -> Sequence[Source]:
    """Always the same one."""
    return random.Random(0).sample(sources, MOST_SECTIONS) if len(sources) > MOST_SECTIONS else sources


@dataclass(frozen=True)
class Grams:
    """The phrases of one length that recur, and every place where one of them stands."""

    length: int
    starts: Numbers  # ascending
    ids: Numbers  # of the phrase at each start
    counts: Numbers  # by phrase
    firsts: Numbers  # by phrase, where it first starts

    def tally(self, chosen: Mask) -> Numbers:
        """By phrase, how many of its places are chosen."""
        return np.bincount(self.ids[chosen], minlength=len(self.counts))

    def spread(self, groups: Numbers, chosen: Mask) -> Numbers:
        """By phrase, how many different groups its chosen places are in."""
        width = int(groups.max(initial=0)) + 1
        pairs = np.unique(self.ids[chosen].astype(np.int64) * width + groups[chosen])
        return np.bincount(pairs // width, minlength=len(self.counts))


class Tokens:
    """A spelling is a token as it is written. Its form is the same without case, plural or hyphen."""

    def __init__(self, sources: Sequence[Source], progress: Progress = unreported) -> None:
        self.sources = sources
        ids: dict[str, int] = defaultdict(count().__next__)
        written, starts, title_ends = array("i"), [], []
        for at, source in enumerate(sources):
            progress(at / len(sources), "Reading the words")
            starts.append(len(written))
            written.extend(map(ids.__getitem__, _TOKEN.findall(f"{source.title}\n")))
            title_ends.append(len(written))
            written.extend(map(ids.__getitem__, _TOKEN.findall(f"{source.text}\n")))
        written.extend([ids["\n"]] * _MARGIN)
        self.spellings = list(ids)
        self._form_ids: dict[str, int] = {}
        forms = [self._form_ids.setdefault(_form(it), len(self._form_ids)) for it in self.spellings]
        self.written: Numbers = np.frombuffer(written, np.intc)
        self.forms: Numbers = np.array(forms, np.int32)[self.written]
        self.form_counts: Numbers = np.bincount(self.forms)
        self._starts, self._title_ends = np.array(starts, int), np.array(title_ends, int)
        self.manuals: Numbers = np.array([source.manual for source in sources], int)

    def where(self, test: Callable[[str], bool]) -> Mask:
        """For each token, whether its spelling, without a hyphen, passes."""
        return np.array([test(it.rstrip(_HYPHENS) or it) for it in self.spellings], bool)[self.written]

    @cached_property
    def hyphenated(self) -> Mask:
        """Whether each is joined to the next."""
        return np.array([len(it) > 1 and it[-1] in _HYPHENS for it in self.spellings], bool)[self.written]

    def sections(self, places: Numbers) -> Numbers:
        """Indexes into `sources`."""
        return np.searchsorted(self._starts, places, "right") - 1

    def in_title(self, places: Numbers) -> Mask:
        return places < self._title_ends[self.sections(places)]

    def grams(self, opening: Mask, inner: Mask, longest: int, fewest: int) -> Iterator[Grams]:
        """From single words up. Only a phrase that recurs is extended, which keeps the work in step with the text."""
        starts: Numbers = np.flatnonzero(opening).astype(np.int32)
        ids: Numbers = np.zeros(len(starts), np.int32)
        for length in range(1, longest + 1):
            keys = ids.astype(np.int64) * len(self.form_counts) + self.forms[starts + length - 1]
            _, earliest, ids, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
            recurs = counts >= fewest
            firsts, kept = starts[earliest[recurs]], recurs[ids]
            starts, ids = starts[kept], (np.cumsum(recurs, dtype=np.int32) - 1)[ids[kept]]
            yield Grams(length, starts, ids, counts[recurs], firsts)
            goes_on = inner[starts + length]
            starts, ids = starts[goes_on], ids[goes_on]

    def text_at(self, start: int, length: int) -> str:
        written = (self.spellings[it] for it in self.written[start : start + length])
        return "".join(it if it[-1] in _HYPHENS else f"{it} " for it in written).rstrip(f" {_HYPHENS}")

    def find(self, phrase: str) -> list[tuple[Numbers, int]]:
        """Its starts and length, as it is and with each two neighbouring words closed up."""
        forms = [_form(it) for it in _TOKEN.findall(phrase)]
        closed = ([*forms[:at], forms[at] + forms[at + 1], *forms[at + 2 :]] for at in range(len(forms) - 1))
        return [(self._starts_of(it), len(it)) for it in (forms, *closed)]

    def find_acronym(self, acronym: str) -> tuple[Numbers, int]:
        """With its capitals, so that ROW is not a row."""
        starts, length = self.find(acronym)[0]
        ids, at = np.unique(self.written[starts], return_inverse=True)
        first = _TOKEN.findall(acronym)[0]
        return starts[np.array([self.spellings[it].startswith(first) for it in ids], bool)[at]], length

    def usual_spelling(self, starts: Numbers, length: int) -> str:
        """As running text has it: in the singular and in lower case, unless it is hardly ever written so."""
        seen = Counter(self.text_at(it, length) for it in starts[:: len(starts) // SPELLINGS_COMPARED + 1])
        for is_plain in (_is_in_lower_case, _is_singular, _is_no_adjective):
            plain = Counter({text: times for text, times in seen.items() if is_plain(text)})
            is_common_noun = is_plain is _is_singular and all(map(_is_in_lower_case, seen))  # which one use shows
            seen = plain if plain.total() > (0 if is_common_noun else PLAIN_SHARE * seen.total()) else seen
        return seen.most_common(1)[0][0]

    def passage(self, start: int, length: int) -> Passage:
        section = int(self.sections(np.array([start]))[0])
        source, skipped = self.sources[section], start - self._starts[section]
        text = f"{source.title}\n{source.text}\n"
        found = list(islice(_TOKEN.finditer(text), skipped, skipped + length))
        return passage_of(source.id, text, found[0].start(), found[-1].end())

    def _starts_of(self, forms: list[str]) -> Numbers:
        ids = [self._form_ids.get(form, -1) for form in forms]
        if not ids or -1 in ids:
            return np.zeros(0, int)
        order, ends = self._index
        offset, rarest = min(enumerate(ids), key=lambda pair: int(self.form_counts[pair[1]]))
        starts: Numbers = order[ends[rarest] - self.form_counts[rarest] : ends[rarest]] - offset
        for at, form in enumerate(ids):
            starts = starts[self.forms.take(starts + at, mode="wrap") == form]
        return starts

    @cached_property
    def _index(self) -> tuple[Numbers, Numbers]:
        return np.argsort(self.forms, kind="stable").astype(np.int32), np.cumsum(self.form_counts)


def _form(spelling: str) -> str:
    return base_form(spelling.rstrip(_HYPHENS)) or spelling


def _is_singular(text: str) -> bool:
    return all(base_form(word) == fold(word) for word in WORD.findall(text))


def _is_no_adjective(text: str) -> bool:
    """Two words take a hyphen before a noun: "a low-outlier test" is for a low outlier."""
    return " " in text or "-" not in text


def _is_in_lower_case(text: str) -> bool:
    """A name or an acronym may lead it: "Manning's equation"."""
    return bool(WORD.findall(text)[-1].islower())
