"""Exact tokens in the index, for what stems lose: a section's key, its numbers, and capitals."""

import re

_CAPITALS = re.compile(r"\b[A-Z]{2,5}(?=s?\b)")
_UNSAFE = re.compile(r"[^\w.()-]")


def of_key(key: str) -> str:
    return f"key:{_UNSAFE.sub('', key)}"


def of_number(kind: str, number: str) -> str:
    return f"{kind}:{_UNSAFE.sub('', number)}"


def of_acronym(acronym: str) -> str:
    return f"caps:{_UNSAFE.sub('', acronym)}"


def acronyms_in(text: str) -> set[str]:
    return {f"caps:{acronym}" for acronym in _CAPITALS.findall(text)}
