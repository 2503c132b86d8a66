"""What extraction gives, and what it learns from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

THRESHOLD = 0.5  # from here a value is applied
DOUBTFUL = 0.15  # from here it is worth a person's look


class Entry(NamedTuple):
    """A register's row or a concept. An id may come with several texts."""

    id: int | str
    text: str


class Mention(NamedTuple):
    start: int
    end: int
    probability: float = 1.0


@dataclass(frozen=True)
class Value:
    field: str
    value: str  # normalised; the entry's own text if it was looked up
    probability: float
    mentions: tuple[Mention, ...]  # in the order of the text
    evidence: tuple[str, ...]  # plain sentences
    entry: Entry | None = None
    candidates: tuple[Entry, ...] = ()  # the entries that a person must choose from; `entry` is then None
    group: str = ""
    instance: int | None = None  # counted from 1 within the group

    @property
    def is_sure(self) -> bool:
        return self.probability >= THRESHOLD and not self.candidates


class Span(NamedTuple):
    field: str
    start: int
    end: int


@dataclass(frozen=True)
class Example:
    """A reviewed document. A field's answers are `spans`, or `values` if their places are not known."""

    text: str
    spans: Sequence[Span] = ()
    values: Mapping[str, Sequence[str]] = field(default_factory=dict)
    complete: frozenset[str] | None = None  # the fields whose answers are all here, even if none. None: every field
    rejected: Mapping[str, Sequence[str]] = field(default_factory=dict)  # wrong values of fields that are not complete
    types: Sequence[str] | None = None  # its content types, which say what fields it has. None: all of them
