"""The one tokeniser. Tagging, indexing, queries and snippets all see text through it, so they cannot disagree."""

import re
import threading
import unicodedata
from collections.abc import Callable
from functools import lru_cache

import Stemmer

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LETTERS = rf"[^\W_{_RAISED}]++(?:[\u0300-\u036f\xad]++[^\W_{_RAISED}]*+)*+"
# A decimal point or an apostrophe does not end a word. Raised digits are a word of their own, so that
# 10³ is not 103 and a footnote mark does not change the word before it.
WORD = re.compile(rf"({_LETTERS}(?:(?:(?<=\d)\.(?=\d)|['’](?=[^\W\d])){_LETTERS})*|[{_RAISED}]+)")
HYPHENS = "-‐‑‒–"

LONGEST_WORD = 60  # longer runs are encoded data, and search engines limit the length of a term
_REMEMBERED = 300_000  # forms; a library of manuals has fewer that recur

_IRREGULAR_PLURALS = {
    **{word[:-2] + "es": word for word in ("analysis", "axis", "hypothesis", "synthesis", "thesis", "diagnosis")},
    **{word[:-2] + "ices": word for word in ("appendix", "index", "matrix", "vertex", "vortex", "apex")},
    **{word[:-2] + "a": word for word in ("addendum", "memorandum", "stratum", "spectrum", "criterion", "phenomenon")},
    **{word[:-1] + "ves": word for word in ("half", "shelf", "wharf", "leaf")},
    **{word + "es": word for word in ("gas", "bus", "lens", "bias", "status", "census", "surplus", "apparatus")},
    **{word + "s": word for word in ("avalanche", "cache", "niche", "tranche", "prairie", "bayou", "menu", "plateau")},
    **{word: word for word in ("lens", "bias", "series", "species", "news", "means")},
    "radii": "radius",
    "moduli": "modulus",
    "formulae": "formula",
    "feet": "foot",
    "teeth": "tooth",
}


class Memo(dict[str, str]):
    """A function's results, looked up at the speed of a dict: this is the inner loop of tagging and indexing."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self.function = function

    def __missing__(self, key: str) -> str:
        if len(self) > _REMEMBERED:
            self.clear()
        value = self[key] = self.function(key)
        return value


def fold(word: str) -> str:
    """Without case, accents, ligatures or a possessive ending."""
    if word.isascii() and word.isalnum():
        return word.lower()[:LONGEST_WORD]
    plain = unicodedata.normalize("NFKD", word).casefold().replace("’", "'").removesuffix("'s")
    return "".join(char for char in plain if char.isalnum() or char == ".")[:LONGEST_WORD]


def _base_form(word: str) -> str:
    word = fold(word)
    if word in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[word]
    if len(word) <= 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()  # a stemmer keeps state between calls


def _stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(base_form(word)))


# Folded and singular. Tagging stops here, because stemming would confuse "bearing" with "bear".
base_form = Memo(_base_form).__getitem__
# What search compares. Words with one base form have one stem, so the index can find whatever a label would tag.
stem = Memo(_stem).__getitem__


def words(text: str) -> list[str]:
    return WORD.findall(text)


def stems(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(stem, words(text))))


@lru_cache(_REMEMBERED)
def key_of(text: str) -> str:
    """The same whatever the case, the spaces and hyphens, and the number of the last word."""
    *first, last = words(text) or [""]
    return "".join(map(fold, first)) + base_form(last) if last.isalpha() else ".".join(map(fold, [*first, last]))


_stems_of_chunk = Memo(lambda it: stem(it) if it.isascii() and it.isalpha() else " ".join(stems(it))).__getitem__


def stemmed(text: str) -> str:
    """The stems of a text with spaces between them, which is how both search engines receive it."""
    return " ".join(map(_stems_of_chunk, text.split()))
