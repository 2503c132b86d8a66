"""Giving each section its key: the one it had before, where it can be recognised."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Sequence
from dataclasses import dataclass
from itertools import count

KEY_LENGTH = 12


@dataclass(frozen=True, slots=True)
class Likeness:
    """What a section is recognised by."""

    number: str
    title: str
    above: tuple[str, ...]  # the titles of its ancestors
    text_hash: str  # empty if it has no text of its own


# From the surest to the least. A number alone proves nothing, since chapters are renumbered.
_TESTS: list[Callable[[Likeness], Hashable]] = [
    lambda it: it,
    lambda it: it.text_hash and (it.title, it.text_hash),
    lambda it: (it.above, it.title),
    lambda it: it.text_hash,
    lambda it: (it.number, it.title),
    lambda it: it.title,
]


def text_hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest() if text else ""


def carried_keys(sections: Sequence[Likeness], earlier: dict[str, Likeness]) -> list[str | None]:
    """For each section, the earlier key that it alone fits."""
    keys: list[str | None] = [None] * len(sections)
    left = dict(earlier)
    for test in _TESTS:
        old: dict[Hashable, list[str]] = defaultdict(list)
        new: dict[Hashable, list[int]] = defaultdict(list)
        for key, likeness in left.items():
            old[test(likeness)].append(key)
        for index, likeness in enumerate(sections):
            if keys[index] is None:
                new[test(likeness)].append(index)
        for value, indexes in new.items():
            identical = test is _TESTS[0]  # identical twins pair up in order
            if value and (identical or len(indexes) == len(old[value]) == 1):
                for index, key in zip(indexes, old[value], strict=False):
                    keys[index] = key
                    del left[key]
    return keys


def new_key(title: str, file_hash: str, place: str, taken: Container[str] = ()) -> str:
    """The same for the same file in the same manual, so that links work again if it is deleted and imported anew."""
    seeds = (f"{title.casefold()}\n{file_hash}\n{place}\n{tries}".encode() for tries in count())
    keys = (base64.b32encode(hashlib.blake2b(seed).digest()).decode().lower()[:KEY_LENGTH] for seed in seeds)
    return next(key for key in keys if key not in taken)
