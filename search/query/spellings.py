"""Other ways to write a number with its unit, an identifier or a reference."""

import re

from core.text.words import stems
from search.query import keywords
from search.query.tree import AllOf, Keyword, Node, Phrase
from search.query.units import UNITS

# These are too short or too common to stand for each other, except after a number.
_AFTER_NUMBERS = """
", ”, in, inch, inches
', ’, ft, feet
yr, year
h, hr, hour
min, minute
ac, acre
mi, mile
m, meter, metre
%, percent
"""
_UNITS = {
    unit.casefold(): line.split(", ") for line in (UNITS + _AFTER_NUMBERS).splitlines() for unit in line.split(", ")
}
_QUANTITY = re.compile(r"(?P<number>\d[\d.,/]*+)[- ]?(?P<unit>\D.*)")
_RATIO = re.compile(r"(\d+(?:\.\d+)?):(\d+)")
_LETTERS_THEN_DIGITS = re.compile(r"^([A-Za-z]+)(?=\d)")
_SHORT_KINDS = {
    **dict.fromkeys(("sec", "sect"), "section"),
    **dict.fromkeys(("ch", "chap"), "chapter"),
    **dict.fromkeys(("tab", "tbl"), "table"),
    **dict.fromkeys(("eq", "eqn"), "equation"),
    "fig": "figure",
    "app": "appendix",
}


def of_quantity(typed: str) -> list[Phrase]:
    """The number with each spelling of its unit: "100-year" for "100yr". None if it is no quantity."""
    if not (found := _QUANTITY.fullmatch(typed.rstrip(".,;?)"))):
        return []
    units = filter(None, map(stems, _UNITS.get(found["unit"].casefold().replace("^", ""), ())))
    return [Phrase(stems(found["number"]) + unit) for unit in dict.fromkeys(units)]


def of_identifier(typed: str) -> list[Node]:
    """As it was typed, and such as "I-5" for "I5" or "2H:1V" for "2:1"."""
    itself = Phrase(stems(typed))
    if ratio := _RATIO.fullmatch(typed.rstrip(".,;?)")):
        return [AllOf((itself, Keyword(keywords.of_ratio(ratio[2])))), Phrase(stems(ratio.expand(r"\1H:\2V")))]
    return [itself, Phrase(stems(apart(typed))), *of_quantity(typed)]


def apart(typed: str) -> str:
    return _LETTERS_THEN_DIGITS.sub(r"\1-", typed)


def in_full(word: str) -> str:
    """The word before a number in a reference: "figure" for "Fig."."""
    return _SHORT_KINDS.get(word.rstrip(".").casefold(), word)
