"""The ways in which a label may be written."""

import re
from dataclasses import dataclass

from core.text.words import HYPHENS, WORD, base_form

# What may stand between the words of a phrase. Not a line break or a tab, which end a paragraph or a cell,
# and not a dash with a space on each side, which ends a clause.
SPACE_OR_HYPHEN = re.compile(rf"[^\S\n\t]+|[{HYPHENS}] ?")
LONGEST_COMPOUND = 24  # letters
LONGEST_ACRONYM = 6  # a label in capitals with a longer word was typed that way: "CULVERT"
# An acronym that reads like a word of one syllable (ROW, LID) proves nothing in a line that is all in capitals.
_ONE_SYLLABLE = re.compile(r"[^AEIOU]{0,2}[AEIOU]{1,2}[^AEIOU]{1,2}E?")


@dataclass(frozen=True, slots=True)
class Spelling:
    """One way to write a label."""

    words: tuple[str, ...]
    gaps: tuple[str, ...]  # between the words: "" for a space or a hyphen, or else the punctuation that must be there
    exact: tuple[bool, ...]  # whether each word must have its capitals


def spellings(label: str) -> list[Spelling]:
    """The label as it is written, then with two neighbouring words closed up or its acronym in the plural."""
    pieces = WORD.split(label)
    words = tuple(pieces[1::2])
    if not words:
        return []
    gaps = tuple("" if SPACE_OR_HYPHEN.fullmatch(gap) else gap.strip() for gap in pieces[2:-1:2])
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
