"""Choosing and marking the passage that shows why a result matched. The same for every backend."""

import re
from collections.abc import Iterator
from html import escape
from itertools import islice

from core.text.words import WORD, stem
from search.query.tree import Node, wanted_phrases

LENGTH = 260  # characters: about two lines
LEAD_IN = 70  # characters before the first match, unless its sentence starts nearer
MOST_MATCHES = 60  # of each phrase that are weighed; a long section's later ones add little

_Match = tuple[int, int, int]  # start, end and which phrase
_BARE_BREAK = re.compile(r"(?<![.,;:?!\s]) ?[\t\n]\s*")  # between cells or after a caption, which must not read as one
_SENTENCE_START = re.compile(r"[.?!:] |\n")


class Highlighter:
    def __init__(self, query: Node) -> None:
        self._phrases = list(dict.fromkeys(phrase.stems for phrase in wanted_phrases(query)))

    def marked(self, text: str) -> str:
        """HTML of the whole text."""
        return _html(text, self._matches(text), 0, len(text))

    def snippet(self, text: str) -> str:
        """HTML of the passage that has the most of the query, or of the opening."""
        matches = self._matches(text)
        anchor = max(matches, key=lambda match: _worth(matches, match[0]))[0] if matches else 0
        start = _opening(text, anchor)
        end = start + LENGTH
        if end < len(text):
            end = max(text.rfind(" ", start, end), start + LENGTH // 2)
        cut_before = start > 0 and not _SENTENCE_START.search(text, max(0, start - 2), start)
        passage = " ".join(_BARE_BREAK.sub(" · ", _html(text, matches, start, end).strip()).split())
        return "… " * cut_before + passage + " …" * (end < len(text))

    def _matches(self, text: str) -> list[_Match]:
        lowered = text.lower()
        found = [
            (start, end, which)
            for which, stems in enumerate(self._phrases)
            for start, end in islice(_occurrences(text, lowered, stems), MOST_MATCHES)
        ]
        return sorted(found, key=lambda match: (match[0], -match[1]))


def _occurrences(text: str, lowered: str, stems: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    for word in _candidates(text, lowered, stems[0]):
        if stem(word[0]) == stems[0]:
            rest = list(islice(WORD.finditer(text, word.end()), len(stems) - 1))
            if tuple(stem(other[0]) for other in rest) == stems[1:]:
                yield word.start(), (rest[-1] if rest else word).end()


def _candidates(text: str, lowered: str, wanted: str) -> Iterator[re.Match[str]]:
    """Words that begin as the stem does, which is far quicker to find than the stem of every word."""
    if len(lowered) != len(text):
        yield from WORD.finditer(text)
        return
    beginning = wanted[:-2] if len(wanted) > 4 else wanted[:3]  # stemming can change the last letters
    at = lowered.find(beginning)
    while at >= 0:
        if (at == 0 or not text[at - 1].isalnum()) and (word := WORD.match(text, at)):
            yield word
        at = lowered.find(beginning, at + 1)


def _worth(matches: list[_Match], anchor: int) -> tuple[int, int]:
    near = [which for start, end, which in matches if anchor <= start and end <= anchor + LENGTH - LEAD_IN]
    return len(set(near)), min(len(near), 2)


def _opening(text: str, anchor: int) -> int:
    earliest = max(0, anchor - LEAD_IN)
    if breaks := list(_SENTENCE_START.finditer(text, earliest, anchor)):
        return breaks[-1].end()
    return earliest and (text.find(" ", earliest, anchor) + 1 or anchor)


def _html(text: str, matches: list[_Match], start: int, end: int) -> str:
    pieces = []
    for match_start, match_end, _ in matches:
        if start <= match_start and match_end <= end:
            pieces += [escape(text[start:match_start]), "<mark>", escape(text[match_start:match_end]), "</mark>"]
            start = match_end
    return "".join(pieces) + escape(text[start:end])
