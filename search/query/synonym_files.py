"""Solr's synonyms.txt: `a, b, c` for terms that find each other, and `a, b => c, d` for one way."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from core.errors import Refusal
from core.text.words import stems

MOST_TERMS = 50  # on one side of a rule
LONGEST_TERM = 200


@dataclass(frozen=True)
class Rule:
    terms: tuple[str, ...]
    finds: tuple[str, ...] = ()  # if there are any, the terms find these, and not each other

    def __str__(self) -> str:
        return written(self.terms) + f" => {written(self.finds)}" * bool(self.finds)


def written(terms: Iterable[str]) -> str:
    return ", ".join(re.sub(r"\\|,|=(?=>)|^#", r"\\\g<0>", term) for term in terms)


def terms_in(text: str) -> tuple[str, ...]:
    pieces = (re.sub(r"\\(.)", r"\1", piece) for piece in re.findall(r"(?:\\.|[^,\\\n])+", text))
    terms = tuple(dict.fromkeys(" ".join(piece.split()) for piece in pieces if piece.strip()))
    if wordless := [term for term in terms if not stems(term)]:
        raise Refusal(f"“{wordless[0]}” has no letters or digits.")
    if len(terms) > MOST_TERMS or any(len(term) > LONGEST_TERM for term in terms):
        raise Refusal(f"A rule can have {MOST_TERMS} terms on a side, of {LONGEST_TERM} characters each.")
    return terms


def rule_in(line: str) -> Rule:
    sides = list(map(terms_in, re.split(r"(?<!\\)=>", line)))
    if len(sides) > 2 or not all(sides):
        raise Refusal("A one-way rule has one =>, with terms on both sides.")
    if len(sides) == 1 and len(sides[0]) < 2:
        raise Refusal("A rule needs two terms or more, with commas between them.")
    return Rule(*sides)


def rules_in(text: str) -> list[Rule]:
    rules = []
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                rules.append(rule_in(line))
            except Refusal as refusal:
                raise Refusal(f"Line {number} (“{line.strip()[:60]}”): {refusal}") from refusal
    return list(dict.fromkeys(rules))
