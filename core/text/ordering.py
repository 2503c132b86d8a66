"""Sorting names as people do."""

import re


def natural(name: str) -> list[tuple[int, str]]:
    """A sort key that puts "ch2" before "Ch10"."""
    return [
        (int(digits), "") if digits else (-1, rest) for digits, rest in re.findall(r"(\d{1,18})|(\D+)", name.casefold())
    ]
