"""Finding the labels of concepts in text, as whole phrases."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from core.text.words import HYPHENS, WORD, base_form

# What may stand between the words of a phrase. Not a line break or a tab, which end a paragraph or a cell,
# and not a dash with a space on each side, which ends a clause.
_SPACE_OR_HYPHEN = re.compile(rf"[^\S\n\t]+|[{HYPHENS}] ?")
LONGEST_COMPOUND = 24  # letters
LONGEST_ACRONYM = 6  # a label in capitals with a longer word was typed that way: "CULVERT"
# An acronym that reads like a word of one syllable (ROW, LID) proves nothing in a line that is all in capitals.
_ONE_SYLLABLE = re.compile(r"[^AEIOU]{0,2}[AEIOU]{1,2}[^AEIOU]{1,2}E?")
_LINE_CONTEXT = 80  # characters on each side that show whether a line is in capitals


@dataclass(frozen=True, slots=True)
class Spelling:
    """One way to write a label."""

    words: tuple[str, ...]
    gaps: tuple[str, ...]  # between the words: "" for a space or a hyphen, or else the punctuation that must be there
    exact: tuple[bool, ...]  # whether each word must have its capitals


@dataclass(frozen=True, slots=True)
class Match:
    concept: int
    start: int
    end: int


@dataclass(slots=True)
class _Branch:
    onward: dict[str, "_Branch"] = field(default_factory=dict)
    endings: list[tuple[int, Spelling]] = field(default_factory=list)


def spellings(label: str) -> list[Spelling]:
    """The label as it is written, then with two neighbouring words closed up or its acronym in the plural."""
    pieces = WORD.split(label)
    words = tuple(pieces[1::2])
    if not words:
        return []
    gaps = tuple("" if _SPACE_OR_HYPHEN.fullmatch(gap) else gap.strip() for gap in pieces[2:-1:2])
    exact = _acronyms(label, words)
    found = [Spelling(words, gaps, exact)]
    for at, gap in enumerate(gaps):
        if not gap and may_close_up(words[at], words[at + 1]) and not exact[at] and not exact[at + 1]:
            closed = (*words[:at], words[at] + words[at + 1], *words[at + 2 :])
            found.append(Spelling(closed, gaps[:at] + gaps[at + 1 :], exact[:at] + exact[at + 1 :]))
    if exact[-1] and base_form(words[-1] + "s") != base_form(words[-1]):
        found.append(Spelling((*words[:-1], words[-1] + "s"), gaps, exact))
    return found


def may_close_up(first: str, second: str) -> bool:
    whole = first + second
    return whole.isalpha() and min(len(first), len(second)) > 1 and len(whole) <= LONGEST_COMPOUND


def reads_like_a_word(acronym: str) -> bool:
    return bool(_ONE_SYLLABLE.fullmatch(acronym))


def _acronyms(label: str, words: tuple[str, ...]) -> tuple[bool, ...]:
    long_words = sum(len(word) > 3 and word.isalpha() for word in words)
    if label.isupper() and (long_words > 1 or max(map(len, words)) > LONGEST_ACRONYM):
        return (False,) * len(words)
    initials = len(words) > 1 and label.isupper() and all(len(word) == 1 for word in words)  # R/W
    return tuple(initials or sum(map(str.isupper, word)) > 1 for word in words)


class PhraseMatcher:
    def __init__(self, labels: Iterable[tuple[int, str]]) -> None:
        self._root = _Branch()
        for concept, label in labels:
            for spelling in spellings(label):
                branch = self._root
                for word in map(base_form, spelling.words):
                    branch = branch.onward.get(word) or branch.onward.setdefault(word, _Branch())
                branch.endings.append((concept, spelling))

    def find(self, text: str) -> list[Match]:
        """In the order of the text. A match that overlaps a longer one is left out."""
        pieces = WORD.split(text)  # gap, word, gap, ..., gap
        forms = list(map(base_form, pieces[1::2]))
        closed = {  # "storm-water" also reads as "stormwater"
            at: base_form(pieces[2 * at + 1] + pieces[2 * at + 3])
            for at, gap in enumerate(pieces[2:-1:2])
            if gap != " " and len(gap) == 1 and gap in HYPHENS and may_close_up(pieces[2 * at + 1], pieces[2 * at + 3])
        }
        firsts = self._root.onward
        starts = {at for at, form in enumerate(forms) if form in firsts}
        starts.update(at for at, form in closed.items() if form in firsts)
        if not starts:
            return []
        offsets = list(accumulate(map(len, pieces)))

        spans: dict[tuple[int, int], dict[int, bool]] = {}
        for start in sorted(starts):
            for branch, steps in _walk(self._root, forms, closed, start, ()):
                begin, end = offsets[2 * start], offsets[2 * steps[-1][1] - 1]
                for concept, spelling in branch.endings:
                    if _fits(spelling, pieces, steps) and not _is_shouted_word(spelling, text, begin, end):
                        concepts = spans.setdefault((start, steps[-1][1]), {})
                        concepts[concept] = concepts.get(concept, False) or any(spelling.exact)
        return [
            Match(concept, offsets[2 * start], offsets[2 * stop - 1])
            for start, stop in _longest(spans)
            for concept, is_acronym in spans[start, stop].items()
            if is_acronym or not any(spans[start, stop].values())  # "LID" is the acronym rather than a lid
        ]


_Steps = tuple[tuple[int, int], ...]  # for each word of a spelling, the range of the text's words that it stands for


def _walk(
    branch: _Branch, forms: list[str], closed: dict[int, str], at: int, steps: _Steps
) -> Iterator[tuple[_Branch, _Steps]]:
    if at < len(forms):
        for form, after in ((forms[at], at + 1), (closed.get(at), at + 2)):
            if form and (onward := branch.onward.get(form)):
                taken = (*steps, (at, after))
                if onward.endings:
                    yield onward, taken
                if onward.onward:
                    yield from _walk(onward, forms, closed, after, taken)


def _fits(spelling: Spelling, pieces: list[str], steps: _Steps) -> bool:
    for index, (at, _) in enumerate(steps):
        if spelling.exact[index] and _bare(pieces[2 * at + 1]) != _bare(spelling.words[index]):
            return False
        if index:
            wanted, gap = spelling.gaps[index - 1], pieces[2 * at]
            if not (gap.strip(" ") == wanted if wanted else gap == " " or _SPACE_OR_HYPHEN.fullmatch(gap)):
                return False
    return True


def _bare(acronym: str) -> str:
    return acronym.removesuffix("s").rstrip("'’")


def _is_shouted_word(spelling: Spelling, text: str, start: int, end: int) -> bool:
    if spelling.exact != (True,) or not reads_like_a_word(spelling.words[0]):
        return False
    before = re.split(r"[\n\t]", text[max(0, start - _LINE_CONTEXT) : start])[-1]
    after = re.split(r"[\n\t]", text[end : end + _LINE_CONTEXT])[0]
    return (before + after).isupper() and len((before + after).split()) > 1 and not before.endswith("(")


def _longest(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Two of one length may overlap: "box culvert outlet" names both a box culvert and a culvert outlet."""
    taken: dict[int, int] = {}  # a word, and the length of the longest match that has it
    kept = []
    for start, stop in sorted(spans, key=lambda span: span[0] - span[1]):
        if all(taken.get(word, 0) <= stop - start for word in range(start, stop)):
            taken.update(dict.fromkeys(range(start, stop), stop - start))
            kept.append((start, stop))
    return sorted(kept)
