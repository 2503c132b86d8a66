"""Names for use in URLs."""

from collections.abc import Container
from itertools import count

from core.text.words import fold, words

LONGEST_SLUG = 80


def free_slug(name: str, taken: Container[str]) -> str:
    slug = "-".join(fold(word).replace(".", "-") for word in words(name))[:LONGEST_SLUG].strip("-") or "untitled"
    numbered = (f"{slug}-{number}" for number in count(2))
    return slug if slug not in taken else next(other for other in numbered if other not in taken)
