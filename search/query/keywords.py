"""Exact tokens in the index, for what stems lose: a section's key, its numbers, capitals and ratios."""

import re

# Each starts with a plain character or set, and looks behind only then, which is several times as quick to scan for.
_CAPITALS = re.compile(r"[A-Z](?<!\w.)[A-Z]{1,4}(?=s?\b)")
_RATIO = re.compile(r":(?<=\d:) ?(\d+)")
_UNSAFE = re.compile(r"[^\w.()-]")


def of_key(key: str) -> str:
    return f"key:{_UNSAFE.sub('', key)}"


def of_number(kind: str, number: str) -> str:
    return f"{kind}:{_UNSAFE.sub('', number)}"


def of_acronym(acronym: str) -> str:
    return f"caps:{_UNSAFE.sub('', acronym)}"


def is_noted(acronym: str) -> bool:
    """Whether the index knows where it has its capitals."""
    return bool(_CAPITALS.fullmatch(acronym))


def of_ratio(last_number: str) -> str:
    """With the phrase of its numbers, it tells 2:1 from 2-1."""
    return f"ratio:{last_number}"


def in_text(text: str) -> set[str]:
    return {*(f"caps:{acronym}" for acronym in _CAPITALS.findall(text)), *map(of_ratio, _RATIO.findall(text))}
