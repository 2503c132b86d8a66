"""The numbers that agency manuals give their headings: "4.3.5", "6-2.1", "1610.03(2)", "Chapter IV", "(a)"."""

import re
from dataclasses import dataclass
from functools import lru_cache

SPELLED = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
)
# The words that name a division of a manual, from the largest to the smallest.
LABELS = (
    *("volume", "division", "part", "chapter", "appendix", "annex", "attachment"),
    *("subchapter", "subpart", "article", "section", "subsection", "topic", "index", "item"),
)
ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50}

_ROMAN = r"(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_TAIL = r"(?:\([0-9a-zA-Z]{1,4}\))*"
_COMPOUND = rf"(?:\d{{1,4}}[A-Z]?|[A-Z]\d{{0,2}})(?:[.\-–‑]\d{{1,4}}[A-Z]?|(?<=\d)\.[A-Za-z](?![A-Za-z]))+{_TAIL}"
_ENUMERATOR = rf"(?:\d{{1,2}}|[A-Za-z]|{_ROMAN}|{_ROMAN.lower()})"
_LABELLED = (
    rf"(?:(?i:{'|'.join(LABELS)})\s+|§\s*)"
    rf"(?:{_COMPOUND}|\d{{1,6}}[A-Za-z]?{_TAIL}|{_ROMAN}|[A-Z]\d{{0,2}}|(?i:{'|'.join(SPELLED)}))"
)
_SEPARATOR = r"(?:[.:]?\s*[–—]\s*|[.:]?\s+[-:|]\s+|[.:]?\s+|[.:]?$|[.:](?=[A-Z][A-Za-z])|(?<=[A-Z])-(?=[A-Z][A-Za-z]))"
_HEADING = re.compile(
    rf"(?P<number>{_LABELLED}|{_COMPOUND}|\d{{1,3}}|\(?{_ENUMERATOR}\)|{_ENUMERATOR}(?=\.\s))"
    rf"{_SEPARATOR}(?P<title>.*)",
    re.DOTALL,
)
# "24 Inch Pipe" and "100-Year Flood" start with a quantity.
_UNIT = re.compile(r"(?i:inch(?:es)?|in\.|foot|feet|ft|mm|cm|km|mph|cfs|psi|percent|year|yr|hour|hr|minute)\b|%")


@dataclass(frozen=True, slots=True)
class Number:
    label: str  # "chapter" in "Chapter 3"; "" where there is none
    parts: tuple[str, ...]  # ("6", "2", "1") for "6-2.1"; a closing zero, as in "4.0", is left out
    shape: str  # what siblings have in common: "1.1.1", "(a)", "A", "chapter"

    def is_under(self, other: "Number") -> bool:
        """Whether this number extends the other, as 4.3.5 extends 4.3 and Chapter 4."""
        return len(self.parts) > len(other.parts) and self.parts[: len(other.parts)] == other.parts


def split_number(heading: str) -> tuple[str, str]:
    """The number as printed, without its closing dot or separator, and the title. The number is "" if there is none."""
    match = _HEADING.fullmatch(heading.strip())
    if not match:
        return "", heading
    number, title = match["number"], match["title"]
    if number[0].isdigit() and _UNIT.match(title) and match.string[len(number)] != "." and number.count(".") < 2:
        return "", heading
    return " ".join(number.split()), title


@lru_cache(maxsize=4096)
def parse_number(number: str) -> Number:
    """Take apart a number that `split_number` gave."""
    label, _, rest = number.replace("§", "section ").rpartition(" ")
    label = label.strip().lower()
    parts = [part.lstrip("0") or "0" for part in re.findall(r"[\dA-Za-z]+", rest)]
    if len(parts) > 1 and parts[-1] == "0":
        parts.pop()
    if label:
        if parts[0].lower() in SPELLED or (label not in ("appendix", "annex") and re.fullmatch(_ROMAN, parts[0])):
            parts[0] = str(max(ordinals(parts[0]), key=lambda value: value == roman_value(parts[0])))
        return Number(label, tuple(parts), label)
    if len(parts) > 1:
        return Number("", tuple(parts), ".".join("1" * len(parts)))
    kind = "1" if parts[0][0].isdigit() else "I" if len(parts[0]) > 1 or parts[0] in "Ii" else "A"
    brackets = ("(" * rest.startswith("("), ")" * rest.endswith(")"))
    return Number("", tuple(parts), (kind.lower() if parts[0].islower() else kind).join(brackets))


def follows(before: Number, after: Number) -> bool:
    """Whether `after` can be the next number: a first child, the next sibling, or the next of an ancestor."""
    shared = next((i for i, (a, b) in enumerate(zip(before.parts, after.parts, strict=False)) if a != b), None)
    if shared is None:
        return after.is_under(before) and all(ordinals(part) & {0, 1} for part in after.parts[len(before.parts) :])
    steps = any(place + 1 in ordinals(after.parts[shared]) for place in ordinals(before.parts[shared]))
    return steps and all(ordinals(part) & {0, 1} for part in after.parts[shared + 1 :])


def in_digits(number: str) -> str:
    """Gives "Chapter Three" as "Chapter 3", which is how its sections are numbered and how it is cited."""
    label, _, word = number.rpartition(" ")
    return f"{label} {SPELLED.index(word.lower()) + 1}" if word.lower() in SPELLED else number


def roman_value(numeral: str) -> int | None:
    if not re.fullmatch(_ROMAN, numeral.upper()):
        return None
    digits = [ROMAN_DIGITS[letter] for letter in numeral.lower()]
    return sum(-digit if digit < after else digit for digit, after in zip(digits, [*digits[1:], 0], strict=True))


def ordinals(part: str) -> set[int]:
    """The places in a series that one part of a number can stand for: "i" is the first or the ninth."""
    if digits := re.match(r"\d+", part):
        return {int(digits[0])}
    if part.lower() in SPELLED:
        return {SPELLED.index(part.lower()) + 1}
    places = {ord(part.lower()) - ord("a") + 1} if len(part) == 1 else set()
    if roman := roman_value(part):
        places.add(roman)
    return places
