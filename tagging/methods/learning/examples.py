"""What is tagged, and what is learned from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Text(NamedTuple):
    title: str
    text: str
    places: Sequence[str] = ()


@dataclass(frozen=True)
class Example:
    """With no verdicts and not complete, it only shows what other texts are like."""

    name: str  # the same at each training
    text: Text
    verdicts: Mapping[int, bool] = field(default_factory=dict)  # whether it is about each concept
    complete: bool = False  # it is about no other concept
    group: str = ""  # examples that are not independent, such as a chapter's sections, share one
    weights: Mapping[int, float] = field(default_factory=dict)  # of the verdicts that it shares with others

    @property
    def family(self) -> str:
        return self.group or self.name
