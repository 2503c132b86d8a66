"""Acronyms that a text spells out: "Long Form (LF)", "LF (long form)", or a line of a list of abbreviations."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ontology.discovery.english import ARTICLES, PREPOSITIONS
from ontology.discovery.findings import Passage, Source, passage_of

LONGEST_LONG_FORM = 120  # characters
_MINOR_WORDS = ARTICLES | PREPOSITIONS | {"and", "or"}
_ACRONYM = r"[A-Z](?:[A-Za-z\d]|[&/-](?=[A-Z\d])){1,11}+"
_BRACKETS = re.compile(rf"\(([^()\n\t]{{2,{LONGEST_LONG_FORM}}})\)")
_ALONE = re.compile(rf"(?:or )?[“\"]?({_ACRONYM})(?:['’]s)?[”\"]?(?:[,;].*)?")
_AT_THE_END = re.compile(rf"(?<![\w/&-])({_ACRONYM}) ?$")
_LISTED = re.compile(rf"(?m)(?:^|(?<=\t))({_ACRONYM})( ?[\t:=–—] ?| - | )([A-Za-z][^\t\n;(]{{3,{LONGEST_LONG_FORM}}})")
_CLAUSE_END = re.compile(r"[\n\t;:()\[\]“”\"]|(?<![A-Z])\. ")
_PART = re.compile(r"[^\W_]+(?:['’]s)?")


class Definition(NamedTuple):
    acronym: str
    long_form: str
    passage: Passage


def definitions_in(source: Source, is_list: bool = False) -> Iterator[Definition]:
    """In a list of abbreviations or a glossary, a space is enough to part the two, and they may fit loosely."""
    text = f"{source.title}\n{source.text}"
    for acronym, long_form, start, end in (*_in_brackets(text), *_listed(text, is_list)):
        long_form = re.sub(r"(?<=\w)(?: -|- )(?!(?:and|or|to) )(?=\w)", "-", " ".join(long_form.split()))
        long_form = re.sub(r"['’]s$", "", long_form)
        yield Definition(acronym.removesuffix("s"), long_form, passage_of(source.id, text, start, end))


def is_acronym(text: str) -> bool:
    capitals = sum(map(str.isupper, text))
    is_numeral = bool(re.fullmatch("[IVX]+", text))
    return bool(re.fullmatch(_ACRONYM, text)) and capitals > 1 and 2 * capitals >= len(text) and not is_numeral


def _in_brackets(text: str) -> Iterator[tuple[str, str, int, int]]:
    for found in _BRACKETS.finditer(text):
        before = _CLAUSE_END.split(text[max(0, found.start() - LONGEST_LONG_FORM) : found.start()])[-1]
        if (inner := _ALONE.fullmatch(found[1].strip())) and is_acronym(inner[1]):
            if (start := _start_of_long_form(inner[1], before)) is not None:
                yield inner[1], before[start:].strip(" ,"), found.start() - len(before) + start, found.end()
        elif (outer := _AT_THE_END.search(before[-20:])) and _spells(found[1], outer[1]):
            yield outer[1], found[1].strip(), found.start() - len(outer[0]), found.end()


def _listed(text: str, is_list: bool) -> Iterator[tuple[str, str, int, int]]:
    for found in _LISTED.finditer(text):
        acronym, long_form = found[1], re.split(r", (?=[a-z]{1,3}\b(?<!and))| [-–—] ", found[3])[0].strip(" .,")
        if not is_acronym(acronym) or (found[2] == " " and not is_list):
            continue
        is_loose_fit = is_list and found[2] != " " and _fits_loosely(acronym, long_form)
        if is_loose_fit or _spells(long_form, acronym):
            yield acronym, long_form, found.start(), found.start(3) + len(long_form)


def _spells(text: str, acronym: str) -> bool:
    return is_acronym(acronym) and _start_of_long_form(acronym, text) == 0


def _letters(acronym: str) -> str:
    return "".join(filter(str.isalnum, acronym.removesuffix("s"))).lower()


def _fits_loosely(acronym: str, long_form: str) -> bool:
    letters, rest = _letters(acronym), iter(long_form.lower())
    is_short = len(letters) < len(long_form) and len(long_form.split()) <= len(letters) + 2
    return (
        is_short
        and acronym not in long_form
        and letters[0] == long_form[0].lower()
        and all(it in rest for it in letters)
    )


def _start_of_long_form(acronym: str, text: str) -> int | None:
    """Of the last words of the text, those that spell it with the fewest liberties."""
    letters = _letters(acronym)
    parts = list(_PART.finditer(text))[-(2 * len(letters) + 2) :]
    words = tuple(part[0].lower() for part in parts)
    fits = [
        (_liberties(letters, words[at:]), -part.start())
        for at, part in enumerate(parts)
        if words[at][0] == letters[0] and words[at] not in _MINOR_WORDS - {"on", "off", "in", "out", "over", "under"}
    ]
    liberties, start = min(fits, default=(_IMPOSSIBLE, 0))
    long_form = text[-start:]
    if liberties > len(letters) // 2 or words[-1] in _MINOR_WORDS or acronym.removesuffix("s") in long_form:
        return None
    # The first word is whole: "Log-Pearson", and not "Pearson". A lone letter is a symbol.
    return None if (start and text[:-start].endswith("-")) or long_form[1:2] == " " else -start


_IMPOSSIBLE = 100
_SKIPPED_WORD = 2  # against 1 for a letter from within a word, as the W of "stormwater"


def _liberties(letters: str, words: tuple[str, ...]) -> int:
    @cache
    def cost(at: int, word: int) -> int:
        if word == len(words):
            return 0 if at == len(letters) else _IMPOSSIBLE
        is_inner = 0 < word < len(words) - 1
        options = [cost(at, word + 1) + _SKIPPED_WORD * (words[word] not in _MINOR_WORDS)] if is_inner else []
        if words[word].startswith(letters[at : at + 1] or " "):
            rest = iter(words[word][1:])
            for end in range(at + 1, len(letters) + 1):
                options.append(cost(end, word + 1) + end - at - 1)
                if end == len(letters) or letters[end] not in rest:
                    break
        return min(options, default=_IMPOSSIBLE)

    return cost(0, 0)
