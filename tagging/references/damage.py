"""What a section's number may have been, before a spreadsheet took it for a decimal or a date."""

import calendar
import re

_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}
_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:[T ]00:00(?::00)?)?")
_NUMERIC = re.compile(r"(\d\d?)/(\d\d?)/(\d{4}|\d\d)(?: 0?0:00(?::00)?)?|(\d\d)\.(\d\d)\.(\d{4})")
_WORDED = re.compile(r"(?:(\d\d?)[-. ]+)?([A-Za-z]{3})(?:[- ](\d{4}|\d\d?))?")

Digits = tuple[int, ...]


def digits_of(number: str) -> Digits:
    """Of a number that a spreadsheet could take for a date. Empty for any other."""
    return tuple(map(int, re.split("[-.]", number))) if re.fullmatch(r"\d+(?:[-.]\d+){1,2}", number) else ()


def as_date(cell: str) -> set[Digits]:
    """What may have been typed, in any order of day and month. Empty if the cell is no date."""
    if found := _ISO.fullmatch(cell):
        year, month, day = map(int, found.groups())
    elif found := _NUMERIC.fullmatch(cell):
        month, day, year = map(int, filter(None, found.groups()))
    elif (found := _WORDED.fullmatch(cell)) and found[2].lower() in _MONTHS and (found[1] or found[3]):
        month = _MONTHS[found[2].lower()]
        if not (found[1] and found[3]):
            other = int(found[1] or found[3]) % 100
            return {(month, other), (other, month)}
        day, year = int(found[1]), int(found[3])
    else:
        return set()
    year %= 100
    months_alone = {(other, year) for first, other in ((day, month), (month, day)) if first == 1}  # 6-45: June 1945
    return {(month, day), (day, month), (month, day, year), (day, month, year), (year, month, day), *months_alone}


def as_decimal(cell: str) -> list[str]:
    """A spreadsheet shows 3.10 as 3.1, may add ".0" or a rounding error, and may write a decimal comma."""
    if not re.fullmatch(r"\d{1,9}[.,]\d+", cell):
        return []
    shown = f"{float(cell.replace(',', '.')):.7f}".rstrip("0")
    padded = [shown + "0" * zeros for zeros in range(3)]
    return [it.removesuffix(".") for it in padded]
