"""Numbers with their units, and money."""

import re
from collections.abc import Iterator

from records.extraction.kinds.found import Found

# By what they measure: each unit's size, and its spellings.
_UNITS: dict[str, dict[float, str]] = {
    "length": {
        0.001: "mm, millimeter, millimetre",
        0.01: "cm, centimeter, centimetre",
        1: "m, meter, metre",
        1000: "km, kilometer, kilometre",
        0.0254: 'in., in, inch, inches, "',
        0.3048: "ft, foot, feet, lf, '",
        0.9144: "yd, yard",
        1609.344: "mi, mile",
    },
    "area": {
        1: "m², m2, square meter, square metre",
        10_000: "ha, hectare",
        0.09290304: "ft², ft2, sq ft, sq. ft., square feet, square foot, sf",
        0.83612736: "yd², sq yd, square yard, sy",
        4046.8564224: "ac, acre",
        2_589_988.110336: "mi², sq mi, square mile",
    },
    "volume": {
        1: "m³, m3, cubic meter, cubic metre",
        0.028316846592: "ft³, ft3, cu ft, cubic feet, cubic foot",
        0.764554857984: "yd³, cu yd, cubic yard, cy",
        0.003785411784: "gal, gallon",
    },
    "mass": {1: "kg, kilogram", 0.45359237: "lb, pound", 907.18474: "ton", 1000: "tonne"},
    "speed": {1: "km/h, kph", 1.609344: "mph, miles per hour", 1.09728: "ft/s, fps", 3.6: "m/s"},
    "flow": {1: "m³/s, m3/s, cms", 0.028316846592: "cfs, ft³/s, ft3/s"},
    "pressure": {1: "kpa", 1000: "mpa", 6.894757293: "psi", 6894.757293: "ksi"},
    "share": {1: "%, percent"},
}
_BY_SPELLING = {
    spelling: (measure, size, spellings.split(", ")[0])
    for measure, units in _UNITS.items()
    for size, spellings in units.items()
    for spelling in spellings.split(", ")
}
_DIGITS = r"\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,9})?|\d{1,15}(?:\.\d{1,9})?|\.\d{1,9}"
_SPELLINGS = "|".join(map(re.escape, sorted(_BY_SPELLING.keys() - {"in"}, key=len, reverse=True)))
_NUMBER = re.compile(
    rf"(?<![\w.,/$-])(-?(?:{_DIGITS}))(?:[ -]?({_SPELLINGS}|in(?! [a-z]))s?)?(?![\w/]|[.,-]\d)", re.IGNORECASE
)
_SCALES = {"thousand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9}
_MONEY = re.compile(
    rf"(?:([$€£])|\bUSD) ?({_DIGITS})(?: ?({'|'.join(_SCALES)})\b)?|(?<![\w.,$])({_DIGITS}) (?:dollars|USD)\b",
    re.IGNORECASE | re.ASCII,
)


def numbers(text: str) -> Iterator[Found]:
    for match in _NUMBER.finditer(text):
        size, unit = float(match[1].replace(",", "")), _BY_SPELLING.get((match[2] or "").lower(), ("", 1, ""))[2]
        yield Found(*match.span(), f"{size:.12g} {unit}".strip(), size=size, unit=unit)


def in_unit(found: Found, unit: str) -> Found | None:
    """None if it measures something else. A bare number is taken to be in that unit, and is less likely."""
    if not found.unit:
        return found._replace(value=f"{found.size:.12g} {unit}", fit=0.3, unit=unit)
    given, wanted = _BY_SPELLING[found.unit], _BY_SPELLING.get(unit.lower()) or _BY_SPELLING.get(unit.lower()[:-1])
    if not wanted or given[0] != wanted[0]:
        return None
    size = round(found.size * given[1] / wanted[1], 6)
    return found._replace(value=f"{size:.12g} {unit}", size=size, unit=unit)


def money(text: str) -> Iterator[Found]:
    for match in _MONEY.finditer(text):
        size = float((match[2] or match[4]).replace(",", "")) * _SCALES.get((match[3] or "").lower(), 1)
        yield Found(*match.span(), f"{match[1] or '$'}{size:,.2f}".removesuffix(".00"), size=size)
