"""What discovery reads and what it finds, as plain values. Pages import this, so it needs no heavy library."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from core.text.words import base_form, words
from ontology.terms import Rule

Progress = Callable[[float, str], None]

PASSAGE_REACH = 110  # characters on each side
MOST_CLUSTERS = 100


def unreported(share: float, step: str) -> None:
    """For a caller that shows no progress."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share, step: progress(start + share * (end - start), step)


@dataclass(frozen=True, slots=True)
class Source:
    """A section."""

    id: int
    manual: int
    parent: int | None
    title: str
    text: str
    html: str = ""


class Passage(NamedTuple):
    section: int
    before: str = ""
    match: str = ""
    after: str = ""


def passage_of(section: int, text: str, start: int, end: int) -> Passage:
    """Whole words, from the one paragraph."""
    before = text[max(0, start - PASSAGE_REACH) : start].rpartition("\n")[2]
    after = text[end : end + PASSAGE_REACH].partition("\n")[0]
    if len(before) == PASSAGE_REACH:
        before = f"…{before.partition(' ')[2]}"
    if len(after) == PASSAGE_REACH:
        after = f"{after.rpartition(' ')[0]}…"
    return Passage(section, before, text[start:end], after)


class Origin(StrEnum):
    PHRASE = "phrase"
    ACRONYM = "acronym"
    GLOSSARY = "glossary"


@dataclass(slots=True)
class Find:
    """A candidate term."""

    origin: Origin
    label: str
    acronym: str = ""
    definition: str = ""
    passages: list[Passage] = field(default_factory=list)  # the first is where it is defined, if it is
    mentions: int = 0
    sections: int = 0
    manuals: int = 0

    @property
    def key(self) -> str:
        """By which it is known again in a later search. An acronym has one for each of its meanings."""
        return f"{key_of(self.label)} {self.acronym}" if self.origin == Origin.ACRONYM else key_of(self.label)


def key_of(label: str) -> str:
    """The same for any case, plural, hyphenation or closed compound."""
    return "".join(map(base_form, words(label.replace("&", " and "))))


@dataclass(frozen=True, slots=True)
class ClusterSettings:
    clusters: int | None = None  # or else the suggested number
    features: int = 5000
    longest_phrase: int = 2  # words
    stop_words: tuple[str, ...] = ()  # besides the usual ones
    least_percent: float = 0.2  # of the sections, that a term must be in
    most_percent: float = 50


class Trial(NamedTuple):
    clusters: int
    spread: float  # K-Means' inertia, as a percentage of that of a single cluster
    silhouette: float


@dataclass(frozen=True, slots=True)
class StartingRule:
    rule: Rule
    precision: float  # against its cluster
    recall: float


@dataclass(frozen=True, slots=True)
class Subject:
    """A cluster."""

    members: list[int]  # sections, the most typical first
    terms: list[str]
    silhouette: float
    start: StartingRule | None


@dataclass(frozen=True, slots=True)
class Subjects:
    subjects: list[Subject]  # the largest first
    trials: list[Trial]
    suggested: int
    features: int
    left_out: dict[str, int]  # numbers of sections, by the reason
