"""The effect of a change, as a preview shows it."""

from dataclasses import dataclass, field

from django.utils.safestring import SafeString

from manuals.models import Section
from records.models import Record

MOST_EXAMPLES = 8


@dataclass(slots=True)
class Example:
    item: int
    passage: SafeString
    section: Section | Record | None = None


@dataclass
class Side:
    count: int = 0
    examples: list[Example] = field(default_factory=list)


@dataclass
class Shift:
    label: str
    is_edited: bool
    gained: Side = field(default_factory=Side)
    lost: Side = field(default_factory=Side)


@dataclass
class Effect:
    tags: list[Shift]
    filters: list[Shift]  # the concepts that sections would count under, or no longer, by way of narrower ones
    other_concepts: int  # that are affected too
    examined: int
    candidates: int
    noun: str = "section"

    @property
    def is_estimate(self) -> bool:
        return self.examined < self.candidates
