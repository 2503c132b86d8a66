"""Times of day, and durations."""

import re
from collections.abc import Iterator

from core.text.words import fold
from records.extraction.kinds.found import Found

HALF_A_DAY = 720  # minutes
EARLIEST = 7  # o'clock. For putting times in order, an earlier one without am or pm is in the afternoon.
_HALF = r"[ \t]{0,2}(?:[ap]\.m\b\.?|[ap]m\b|noon\b)"
_CLOCK = r"\d\d?(?::\d\d)?"
_TIME = re.compile(
    rf"(?<![\w:./])(?P<hour>\d\d?)(?:(?::|\.(?=\d\d{_HALF}))(?P<minute>[0-5]\d)(?::\d\d)?)?(?P<half>{_HALF})?(?![\w:])"
    r"|\bnoon\b|\bmidnight\b",
    re.IGNORECASE,
)
_UNTIL = re.compile(rf" ?(?:[-–]|to) ?(?:\d\d?:\d\d|{_CLOCK}{_HALF})", re.IGNORECASE)

_WORDS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_ONES = {word: at for at, word in enumerate([*_WORDS.split(), "eighteen", "nineteen"], 1)}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_ORDINALS = {word: at for at, word in enumerate(("first", "second", "third", "fourth", "fifth", "sixth", "seventh"), 1)}
_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 365.25 / 12, "year": 365.25}
_DURATION = re.compile(
    rf"\b(?:(?P<words>(?:{'|'.join(_TENS)})(?:[-\s]{{1,2}}(?:{'|'.join(_ONES)}))?|{'|'.join([*_ONES, *_ORDINALS])})"
    r"|(?P<digits>\d{1,4}(?:\.\d+)?)(?:st|nd|rd|th)?\)?)(?:\s?\(\s?(?P<again>\d{1,4})(?:st|nd|rd|th)?\s?\))?"
    rf"[-\s]{{1,2}}(?:(?:calendar|consecutive|full)\s)?(?P<unit>(?:(?:business|working)\s)?(?:{'|'.join(_DAYS)})"
    r"|anniversary)s?\b",
    re.IGNORECASE,
)


def times(text: str) -> Iterator[Found]:
    for match in _TIME.finditer(text):
        half = fold(match["half"] or ("" if match["hour"] else match[0])).replace(".", "")
        hour, minute = int(match["hour"] or 12), int(match["minute"] or 0)
        if hour > 24 or not (half or match["minute"] or _UNTIL.match(text, match.end())):
            continue
        half = "pm" if hour > 12 or half in ("pm", "noon") else "am" if half or not hour else ""
        is_late = half == "pm" or (not half and hour % 12 < EARLIEST)
        value = f"{hour % 12 or 12}:{minute:02} {half}".strip()
        yield Found(*match.span(), value, size=hour % 12 * 60 + minute + HALF_A_DAY * is_late)


def same_time(one: str, other: str) -> bool:
    return one == other or one == other[:-3] or other == one[:-3]


def durations(text: str) -> Iterator[Found]:
    for match in _DURATION.finditer(text):
        words = [*map(fold, re.findall(r"\w+", match["words"] or ""))]
        count = float(match["again"] or match["digits"] or sum((_ONES | _TENS | _ORDINALS)[it] for it in words))
        unit = " ".join(map(fold, match["unit"].split()))
        is_ordinal = bool(re.search(r"(?:st|nd|rd|th)\b", match[0][: match.start("unit") - match.start()], re.I))
        if count and (unit == "anniversary" or not is_ordinal):
            unit = unit.replace("anniversary", "year")
            yield Found(*match.span(), f"{count:g} {unit}{'s' * (count != 1)}", size=count * _DAYS[unit.split()[-1]])
