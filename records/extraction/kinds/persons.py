"""Persons' names, by their titles, initials and common first names."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from core.text.words import fold
from records.extraction.kinds.contacts import STATES
from records.extraction.kinds.found import Found
from records.extraction.kinds.name_words import FIRST_NAMES, NO_NAMES, ORGANISATION_WORDS

_TITLES = "Dr|Mr|Mrs|Ms|Miss|Prof|Professor|Sir|Hon|Rev|Mayor|Governor|Senator|Judge|Commissioner"
_TITLE = rf"(?:(?:{_TITLES}|{_TITLES.upper()})\b\.?\s{{0,2}})"
_PARTICLE = r"(?:de|del|der|di|la|le|van|von|da)"
_PART = re.compile(rf"(?P<title>{_TITLE})|\b(?:(?P<initial>[A-Z])\.|[A-ZÀ-Þ](?:[^\W\d_]|['’-](?!s\b)(?=\w)){{0,30}}\b)")
_JOIN = re.compile(rf" {{0,2}}(?:{_PARTICLE} ){{0,2}}|\s{{1,3}}")
_SUFFIX = re.compile(r",? (?:Jr\b\.?|Sr\b\.?|I{2,3}\b)")
_NOT_OF_THE_NAME = re.compile(rf"^{_TITLE}+|,? (?:Jr|Sr|I{{2,3}}|P\.?E|Ph\.?D|Esq)\b\.?")
_LETTERED = re.compile(r"\b(?:Appendix|Class|Exhibit|Formula|Grade|Item|Part|Phase|Schedule|Type) $")
LONGEST = 4  # words


class Name(NamedTuple):
    given: tuple[str, ...]
    surname: str


def name_parts(name: str) -> Name:
    """Also from "Burns, Jane"."""
    last, _, first = _NOT_OF_THE_NAME.sub("", name).partition(",")
    *given, surname = [*filter(None, map(fold, re.split(r"[\s.]+", f"{first} {last}")))] or [""]
    return Name(tuple(given), surname.strip("."))


def same_person(one: str, other: str) -> bool:
    """Whether they may be: a first name can be shortened, and a middle one left out."""
    first, second = name_parts(one), name_parts(other)
    pairs = zip_longest(first.given, second.given, fillvalue="")
    return first.surname == second.surname and all(a.startswith(b) or b.startswith(a) for a, b in pairs)


def plain_name(written: str) -> str:
    name = " ".join(re.sub(rf"^{_TITLE}+", "", written).split())
    return name.title() if name.isupper() else name


def persons(text: str) -> list[Found]:
    found = [person for run in _runs(text) if (person := _person(run, text))]
    surnames = {name_parts(it.value).surname for it in found if it.fit > 0.5}
    return [it._replace(fit=0.7) if it.fit < 0.7 and fold(it.value) in surnames else it for it in found]


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    """Of words that can be parts of one name."""
    run: list[re.Match[str]] = []
    for part in _PART.finditer(text):
        is_word = not (part["title"] or part["initial"]) and fold(part[0]) in NO_NAMES
        if run and (is_word or (part["title"] and not run[-1]["title"]) or not _joins(run, part, text)):
            yield run
            run = []
        run += [] if is_word else [part]
    yield run


def _joins(run: list[re.Match[str]], part: re.Match[str], text: str) -> bool:
    """A name goes on in the next line only if it cannot have ended."""
    gap = _JOIN.fullmatch(text, run[-1].end(), part.start())
    is_open = bool(run[-1]["initial"]) or (len(run) == 1 and fold(run[0][0]) in FIRST_NAMES)
    return bool(gap and "\t" not in gap[0] and (is_open or "\n" not in gap[0]))


def _person(run: list[re.Match[str]], text: str) -> Found | None:
    while run and (run[-1]["initial"] or run[-1]["title"]):
        run = run[:-1]
    words = [it for it in run if not it["title"]]
    folded = [fold(it[0]) for it in words]
    if not words or not ORGANISATION_WORDS.isdisjoint(folded[-1:]):
        return None
    is_titled = len(words) < len(run)
    if not is_titled and (first := next((at for at, it in enumerate(folded[:-1]) if it in FIRST_NAMES), 0)):
        run = words = words[first - bool(words[first - 1]["initial"]) :]
    start, end = run[0].start(), (_SUFFIX.match(text, run[-1].end()) or run[-1]).end()
    if len(words) > LONGEST or len(folded[-1]) < 2 or text[start:end].upper() in STATES:
        return None
    signs = (fold(words[0][0]) in FIRST_NAMES) + any(it["initial"] for it in words)
    is_code = text[words[-1].start() - 1 : words[-1].start()] == "." and words[-1][0].isupper()  # such as B.LR
    if is_code or (words[0]["initial"] and _LETTERED.search(text, max(0, start - 12), start)):
        signs = 0
    fit = 0.97 if is_titled else 0.03 if len(words) == 1 else (0.2, 0.85, 0.97)[signs]
    return Found(start, end, plain_name(text[start:end]), fit)
