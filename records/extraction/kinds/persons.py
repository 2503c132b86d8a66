"""Persons' names."""

from typing import NamedTuple


class Name(NamedTuple):
    given: tuple[str, ...]
    surname: str


def name_parts(name: str) -> Name:
    *given, surname = name.lower().split() or [""]
    return Name(tuple(given), surname)


def same_person(one: str, other: str) -> bool:
    return name_parts(one) == name_parts(other)
