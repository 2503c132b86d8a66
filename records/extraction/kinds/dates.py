"""Dates and periods. Numbers alone are read as month, day and year, unless the first cannot be a month."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from core.text.words import fold
from records.extraction.kinds.found import Found

LAST_SHORT_YEAR = 49  # "49" is 2049, and "50" is 1950
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_TH, _YEAR, _GAP = r"(?:\s?(?:st|nd|rd|th)\b)?", r"(?:1[6-9]|20)\d\d", r"[\s,_]{1,6}"
_FORMS = [
    re.compile(rf"(?<![\w./-]){form}(?![\w/]|[.-]\d)", re.IGNORECASE)
    for form in (
        rf"(?P<month>{_MONTH})[\s_]{{0,4}}(?P<day>\d\d?){_TH}{_GAP}(?P<year>{_YEAR})",
        rf"(?P<day>\d\d?){_TH}{_GAP}(?:day{_GAP})?(?:of{_GAP})?(?P<month>{_MONTH}){_GAP}(?P<year>{_YEAR})",
        rf"(?P<day>\d\d?)-(?P<month>{_MONTH})-(?P<year>{_YEAR}|\d\d)",
        rf"(?P<year>{_YEAR})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?:T[\d:.+Z-]{{5,24}})?",
        rf"(?P<month>\d\d?)(?:/(?=\d\d?/)|[-.](?=\d\d?[-.]\d{{4}}))(?P<day>\d\d?)[-./](?P<year>{_YEAR}|\d\d)",
    )
]
_UNTIL = r"\s{0,3}(?:[-–—]|to|through|thru|until)\s{0,3}"
_BETWEEN = re.compile(rf",?{_UNTIL}|,?\s{{1,3}}and(?: end(?:s|ing)(?: on)?)?\s{{1,3}}", re.IGNORECASE)
_OPENING = re.compile(r"(?:between|(?:begin|start|commenc)\w*(?: on)?)\s+$", re.IGNORECASE)
_SPANS = re.compile(
    rf"(?<![\w./-])(?:(?P<from>{_MONTH})\s(?:(?P<day>\d\d?){_TH},?\s?)?)?(?P<year>{_YEAR})?{_UNTIL}"
    rf"(?:(?P<to>{_MONTH})\s)?(?:(?P<last_day>\d\d?){_TH},?\s)?(?P<last_year>{_YEAR})(?![\w/-])",
    re.IGNORECASE,
)
_FISCAL = re.compile(rf"\b(?:FY|(?i:fiscal\syear))\s?'?({_YEAR}|\d\d)\b")


def dates(text: str) -> list[Found]:
    found = []
    for match in (it for form in _FORMS for it in form.finditer(text)):
        year, month, day = _year(match["year"]), _month(match["month"]), int(match["day"])
        if month > 12 and match.start("month") < match.start("year"):
            month, day = day, month
        if day_ := _date(year, month, day):
            found.append(Found(*match.span(), day_.isoformat(), size=day_.toordinal()))
    return sorted(found)


def periods(text: str) -> Iterator[Found]:
    for one, other in pairwise(dates(text)):
        if one.size <= other.size and (link := _BETWEEN.fullmatch(text, one.end, other.start)):
            is_list = "and" in link[0].lower() and not _OPENING.search(text[max(0, one.start - 30) : one.start])
            if not is_list:
                yield Found(one.start, other.end, f"{one.value} to {other.value}")
    for match in _SPANS.finditer(text):
        first = _partial(match["year"] or match["last_year"], match["from"], match["day"])
        last = _partial(match["last_year"], match["to"] or (match["last_day"] and match["from"]), match["last_day"])
        is_whole = match["year"] and match["day"]  # and so found above
        if (match["year"] or match["from"]) and len(first) == len(last) and first < last and not is_whole:
            yield Found(*match.span(), f"{first} to {last}", 1 if match["from"] else 0.8)
    yield from (Found(*it.span(), f"FY {_year(it[1])}") for it in _FISCAL.finditer(text))


def _partial(year: str, month: str | None, day: str | None) -> str:
    return year + (f"-{_month(month):02}" if month else "") + (f"-{int(day):02}" if day else "")


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) > 2 else 2000 if int(digits) <= LAST_SHORT_YEAR else 1900)


def _month(written: str) -> int:
    return int(written) if written.isdecimal() else _MONTHS.index(fold(written[:3])) + 1


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
