"""What a cell holds: streets, postcodes, codes and numbers are pulled out, and the rest is text."""

import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

LONGEST_CELL = 1000  # characters; what identifies a thing comes before that


class Kind(IntEnum):
    CODE = 0  # whole, without its separators
    NUMBER = 1  # alone or in a code, without leading zeros
    LETTERS = 2  # a word, or the letters in a code
    NEIGHBOURS = 3  # two of those in a row, so that a code still matches where it is typed with spaces
    POSTCODE = 4
    STREET = 5
    WORD = 6  # of the text that remains


_WAYS = {
    way: short
    for short, others in {
        "st": "street str strasse", "rd": "road", "ave": "avenue av", "blvd": "boulevard", "dr": "drive", "ln": "lane",
        "ct": "court", "pl": "place", "hwy": "highway", "pkwy": "parkway", "ter": "terrace", "sq": "square",
        "cir": "circle", "cres": "crescent", "way": "", "weg": "", "gasse": "", "platz": "", "allee": "",
    }.items()
    for way in [short, *others.split()]
}  # fmt: skip
_STREET = re.compile(
    rf"\b(?:(?P<house>\d{{1,5}}[a-z]?) (?:[nsew]\.? |north |south |east |west )?)?"
    rf"(?P<name>[a-z]{{2,}}|\d+(?:st|nd|rd|th)) (?P<way>{'|'.join(_WAYS)})\b(?!-)"
    r"|\b(?P<stem>[a-z]{3,})-?(?P<ending>strasse|str|weg|gasse|platz|allee)\b\.?(?: (?P<after>\d{1,3}[a-z]?)\b)?"
)
_POSTCODE = re.compile(  # of the United States and much of Europe, Canada, and the United Kingdom
    r"(?<![\w./-])(?:(\d{5})(?:-\d{4})?|([a-z]\d[a-z] ?\d[a-z]\d)|([a-z]{1,2}\d[a-z\d]? \d[a-z]{2}))(?![\w/-]|\.\d)"
)
_TOKEN = re.compile(r"[^\W_]+(?:[-/._][^\W_]+)*")
_RUN = re.compile(r"[^\W\d_]+|(?<![\d.])\d+\.\d+(?!\.?\d)|\d+")
_PLAIN_NUMBER = re.compile(r"\d{1,4}|\d+\.\d+")
_SEPARATOR = re.compile(r"[-/._]")
_DIGIT = re.compile(r"\d")
_AMOUNT = re.compile(r"[$€£]? ?(-?\d[\d,. ]*) ?[a-z%]{0,3}")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+")
_NOTHING = {"none", "null", "nan", "n/a", "na", "-", "unknown"}


@dataclass(frozen=True, slots=True)
class Parts:
    terms: list[tuple[Kind, str]]
    rest: str


def plain(cell: str) -> str:
    """Without case, accents and runs of spaces, and empty where the cell only says that it is."""
    text = cell[:LONGEST_CELL].casefold()
    if not text.isascii():
        text = "".join(it for it in unicodedata.normalize("NFKD", text) if not unicodedata.combining(it))
        text = re.sub("[‐-―−]", "-", text)
    text = " ".join(text.split())
    return "" if text in _NOTHING else text


def parts_of(text: str) -> Parts:
    """Of a cell that is `plain`."""
    runs = [_WAYS.get(run, run) if run[0].isalpha() else _number(run) for run in _RUN.findall(text)]
    terms = [(Kind.LETTERS if run[0].isalpha() else Kind.NUMBER, run) for run in runs]
    terms += [(Kind.NEIGHBOURS, f"{first} {second}") for first, second in pairwise(runs)]

    def street(found: re.Match[str]) -> str:
        name = f"{found['name'] or found['stem']} {_WAYS[found['way'] or found['ending']]}"
        terms.append((Kind.STREET, name))
        if house := found["house"] or found["after"]:
            terms.append((Kind.STREET, f"{house} {name}"))
        return " "

    def postcode(found: re.Match[str]) -> str:
        terms.append((Kind.POSTCODE, (found[1] or found[2] or found[3]).replace(" ", "")))
        return " "

    rest = []
    for token in _TOKEN.findall(_STREET.sub(street, _POSTCODE.sub(postcode, text))):
        if not _DIGIT.search(token):
            rest += _SEPARATOR.split(token)
        elif not _PLAIN_NUMBER.fullmatch(token):
            terms.append((Kind.CODE, _SEPARATOR.sub("", token).lstrip("0") or "0"))
    return Parts(terms + [(Kind.WORD, word) for word in rest], " ".join(rest))


def _number(digits: str) -> str:
    return (digits.rstrip("0").rstrip(".") if "." in digits else digits).lstrip("0") or "0"


def amount(text: str) -> float:
    """The cell's number, with a decimal point or comma and any short unit. NaN if it is none."""
    if not (found := _AMOUNT.fullmatch(text)):
        return float("nan")
    digits = found[1].replace(" ", "")
    if digits.rfind(",") > digits.rfind(".") and not _THOUSANDS.fullmatch(digits):
        digits = digits.replace(".", "").replace(",", ".")
    digits = digits.replace(",", "")
    return float(digits) if digits.count(".") < 2 and len(digits) < 20 else float("nan")
