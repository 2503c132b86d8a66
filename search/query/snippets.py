"""Choosing and marking the passage that shows why a result matched. The same for every backend."""

import re
from collections.abc import Iterator
from html import escape
from itertools import islice

from core.text.words import WORD, stem
from search.query.tree import Node, Phrase, Prefix, wanted_words

LENGTH = 260  # characters: about two lines
LEAD_IN = 70  # characters before the first match, unless its sentence starts nearer
MOST_MATCHES = 60  # of each phrase that are weighed; a long section's later ones add little

_Match = tuple[int, int, int]  # start, end and which phrase
_BARE_BREAK = re.compile(r"(?<![.,;:?!\s]) ?[\t\n]\s*")  # between cells or after a caption, which must not read as one
_SENTENCE_START = re.compile(r"[.?!:] |\n")


class Highlighter:
    def __init__(self, query: Node) -> None:
        self._wanted = [(it, _beginning(it), _sign(it)) for it in dict.fromkeys(wanted_words(query))]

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
        passage = _html(text, matches, start, end).strip()
        if "\n" in passage or "\t" in passage:
            passage = " ".join(_BARE_BREAK.sub(" · ", passage).split())
        return "… " * cut_before + passage + " …" * (end < len(text))

    def _matches(self, text: str) -> list[_Match]:
        lowered = text.lower()
        found = [
            (start, end, which)
            for which, (wanted, beginning, sign) in enumerate(self._wanted)
            if sign in lowered and beginning in lowered
            for start, end in islice(_occurrences(text, lowered, wanted, beginning), MOST_MATCHES)
        ]
        return sorted(found, key=lambda match: (match[0], -match[1])) if len(found) > 1 else found


def _beginning(wanted: Phrase | Prefix) -> str:
    """What its first word must start with. Stemming can change the last letters."""
    if isinstance(wanted, Prefix):
        return wanted.start
    return wanted.stems[0][:-1] if len(wanted.stems[0]) > 3 else wanted.stems[0]


def _sign(wanted: Phrase | Prefix) -> str:
    """Letters of its last word, without which a text need not be looked through."""
    is_long = isinstance(wanted, Phrase) and len(wanted.stems) > 1 and wanted.stems[-1].isalpha()
    return _beginning(Phrase(wanted.stems[-1:])) if is_long else ""  # type: ignore[union-attr]


def _occurrences(text: str, lowered: str, wanted: Phrase | Prefix, beginning: str) -> Iterator[tuple[int, int]]:
    if isinstance(wanted, Prefix):
        yield from (word.span() for word in _candidates(text, lowered, beginning))
        return
    first, *others = wanted.stems
    for word in _candidates(text, lowered, beginning):
        if stem(word[0]) == first:
            rest = list(islice(WORD.finditer(text, word.end()), len(others))) if others else []
            if [stem(other[0]) for other in rest] == others:
                yield word.start(), (rest[-1] if rest else word).end()


def _candidates(text: str, lowered: str, beginning: str) -> Iterator[re.Match[str]]:
    """Words that begin so, which are far quicker to find than the stem of every word."""
    if len(lowered) != len(text):
        yield from (word for word in WORD.finditer(text) if word[0].lower().startswith(beginning))
        return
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
