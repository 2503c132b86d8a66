"""Email addresses, phone numbers, and the states and provinces of North America."""

import re
from collections.abc import Iterator

from records.extraction.kinds.found import Found

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@(?:[\w-]{1,63}\.){1,8}[A-Za-z]{2,24}\b")
_PHONE = re.compile(
    r"(?<![\w.-])(?:\+?1[ .-]?)?(?:\((\d{3})\) ?|(\d{3})[ ./-])(\d{3})[ .-](\d{4})(?![\w-])"
    r"|(?<![\w+])\+[2-9]\d{0,2}(?:[ .-]?\d){6,12}\b"
)
_STATES = """Alabama, Alaska, Arizona, Arkansas, California, Colorado, Connecticut, Delaware, District of Columbia,
Florida, Georgia, Hawaii, Idaho, Illinois, Indiana, Iowa, Kansas, Kentucky, Louisiana, Maine, Maryland, Massachusetts,
Michigan, Minnesota, Mississippi, Missouri, Montana, Nebraska, Nevada, New Hampshire, New Jersey, New Mexico, New York,
North Carolina, North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania, Puerto Rico, Rhode Island, South Carolina,
South Dakota, Tennessee, Texas, Utah, Vermont, Virginia, Washington, West Virginia, Wisconsin, Wyoming, Alberta,
British Columbia, Manitoba, New Brunswick, Newfoundland, Nova Scotia, Ontario, Prince Edward Island, Quebec,
Saskatchewan"""
STATES = {name.upper(): name for name in re.split(r",\s", _STATES)}
_STATE = re.compile(rf"\b(?:{'|'.join([*STATES, *STATES.values()])})\b".replace(" ", r"\s{1,3}"))


def emails(text: str) -> Iterator[Found]:
    return (Found(*it.span(), it[0].lower()) for it in _EMAIL.finditer(text))


def phones(text: str) -> Iterator[Found]:
    for it in _PHONE.finditer(text):
        yield Found(*it.span(), f"{it[1] or it[2]}-{it[3]}-{it[4]}" if it[3] else re.sub(r"[ .-]", "", it[0]))


def states(text: str) -> Iterator[Found]:
    return (Found(*it.span(), STATES[" ".join(it[0].upper().split())]) for it in _STATE.finditer(text))
