"""The words that learning sees in a text."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.text.words import stem
from ontology.discovery.english import FUNCTION_WORDS
from tagging.methods.evidence import Finding
from tagging.methods.learning.arrays import Array
from tagging.methods.learning.examples import Text
from tagging.methods.scanning import Scan
from tagging.methods.spellings import SPACE_OR_HYPHEN
from tagging.methods.tagger import Tagger, scan_of

MOST_WORDS = 100_000  # of one text. Phrases and rules read all of it.
LONGEST_HEADING = 10  # words
REMEMBERED = 300_000
_BRITISH = [
    (re.compile(r"(?<=\w{3}[iy])s(?=(?:e|ed|er|ing|ation|ational|able)$)"), "z"),
    (re.compile(r"(?<=\w{3})our(?=(?:al|ed|ing|hood)?$)"), "or"),
    (re.compile(r"(?<=\w{2}[tb])re$"), "er"),
]


@dataclass(frozen=True)
class Reading:
    """A text's words, and what phrases and rules found in it."""

    forms: list[str]
    clauses: Array  # for each word, how many marks of punctuation are before it
    in_heading: Array  # for each word, whether its line is short
    capitalised: Array
    title_words: int
    findings: list[Finding]
    title_length: int


def read(tagger: Tagger, text: Text) -> tuple[Reading, Scan]:
    scan = scan_of(text.title, text.text)
    forms, gaps = scan.forms[:MOST_WORDS], scan.pieces[0 : 2 * min(len(scan.forms), MOST_WORDS) : 2]
    breaks = np.fromiter(map(_break_in, gaps), np.int8, len(gaps))
    clauses, lines = np.cumsum(breaks > 0, dtype=np.int32), np.cumsum(breaks > 1)
    in_heading = np.bincount(lines)[lines] <= LONGEST_HEADING
    capitalised = ~np.fromiter(map(str.islower, scan.pieces[1::2]), bool, len(forms))
    findings = tagger.find_in(scan, len(text.title), text.places)
    title_words = scan.words_at(0, len(text.title))[1] if text.title else 0
    return Reading(forms, clauses, in_heading, capitalised, title_words, findings, len(text.title)), scan


@lru_cache(10_000)
def _break_in(gap: str) -> int:
    """1 for the end of a clause, and 2 for that of a line."""
    return 0 if SPACE_OR_HYPHEN.fullmatch(gap) else 1 + ("\n" in gap)


@lru_cache(REMEMBERED)
def lemma(form: str) -> str:
    """The stem of a word's American spelling. Empty for a word that says nothing of a subject."""
    if form in FUNCTION_WORDS:
        return ""
    for british, american in _BRITISH:
        form = british.sub(american, form)
    return stem(form)
