"""Texts as tf-idf vectors of their words and pairs of words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

import numpy as np

from tagging.methods.learning.arrays import Array, Table, greatest, joined, places_in, table, unit_rows, with_values
from tagging.methods.learning.texts import REMEMBERED, Reading, lemma

MOST_TERMS = 100_000
MOST_IN_A_TEXT = 1000
TITLE_WEIGHT = 2
PAIR_WEIGHT = 0.5
_FIRST_OF_PAIR = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(REMEMBERED)
def code_of(stem: str) -> int:
    """0 for none."""
    return int.from_bytes(blake2b(stem.encode(), digest_size=8).digest()) if stem else 0


@lru_cache(REMEMBERED)
def _code_of_form(form: str) -> int:
    """A number or a single letter is no term."""
    return code_of(lemma(form)) if len(form) > 1 and any(map(str.isalpha, form)) else 0


def terms_in(reading: Reading) -> tuple[Array, Array, Array]:
    """The code of each term, its first word, and its number of words."""
    codes = np.fromiter(map(_code_of_form, reading.forms), np.uint64, len(reading.forms))
    words = np.flatnonzero(codes)
    pairs = words[:-1][(np.diff(words) == 1) & (np.diff(reading.clauses[words]) == 0)]
    return (
        np.concatenate([codes[words], codes[pairs] * _FIRST_OF_PAIR + codes[pairs + 1]]),
        np.concatenate([words, pairs]),
        np.repeat([1, 2], [len(words), len(pairs)]),
    )


@dataclass(frozen=True)
class Terms:
    codes: Array  # ascending
    rarity: Array
    names: list[str]  # as each is most often written

    @classmethod
    def of(cls, readings: Sequence[Reading]) -> "Terms":
        codes, starts, lengths, texts = [], [], [], []
        for at, reading in enumerate(readings):
            in_text = terms_in(reading)
            distinct, first = np.unique(in_text[0], return_index=True)
            codes.append(distinct)
            starts.append(in_text[1][first])
            lengths.append(in_text[2][first])
            texts.append(np.full(len(distinct), at))
        distinct, first, counts = np.unique(joined(codes, np.uint64), return_index=True, return_counts=True)
        text, start, length = (joined(it)[first] for it in (texts, starts, lengths))
        useful = np.flatnonzero(counts >= length)  # a pair must recur
        kept = np.sort(useful[np.argsort(-counts[useful], kind="stable")[:MOST_TERMS]])
        written = Counter(form for reading in readings for form in reading.forms)
        usual = {lemma(form): form for form, _ in reversed(written.most_common())}
        phrases = (readings[text[it]].forms[start[it] : start[it] + length[it]] for it in kept)
        rarity = np.log((len(readings) + 1) / counts[kept]) + 0.5
        return cls(
            distinct[kept],
            (rarity * np.where(length[kept] == 2, PAIR_WEIGHT, 1)).astype(np.float32),
            [usual[lemma(it[0])] if len(it) == 1 else " ".join(it) for it in phrases],
        )

    def vectors(self, readings: Sequence[Reading]) -> Table:
        rows, columns, weights = [], [], []
        for at, reading in enumerate(readings):
            codes, starts, _ = terms_in(reading)
            terms = places_in(self.codes, codes)
            columns.append(terms[terms >= 0])
            rows.append(np.full(len(columns[-1]), at))
            weights.append(np.where(starts[terms >= 0] < reading.title_words, TITLE_WEIGHT, 1))
        counts = table(joined(weights), joined(rows), joined(columns), (len(readings), len(self.codes) + 1))
        weighted = with_values(counts, (1 + np.log(counts.data)) * self.rarity[counts.indices])
        return unit_rows(greatest(weighted, MOST_IN_A_TEXT))
