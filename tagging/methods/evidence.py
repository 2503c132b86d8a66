"""What a method found, and where."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import TypedDict

from tagging.methods.phrases import Match
from tagging.methods.rules import Span, Tally

MOST_PASSAGES = 3  # kept for a tag: enough to judge it
TITLE_MENTIONS = 4  # a mention in the title counts as this many in the text


class Method(StrEnum):
    PHRASE = "phrase"
    RULE = "rule"


class Passage(TypedDict):
    field: str  # "title" or "text"
    start: int
    text: str  # as it is written there


@dataclass(slots=True)
class Finding:
    concept: int
    method: Method
    score: float  # from 0 to 1
    mentions: int
    passages: list[Passage]


def of_phrases(matches: Iterable[Match], both: str, title_length: int) -> list[Finding]:
    """`both` is the title, a line break and the text."""
    by_concept: dict[int, list[Span]] = defaultdict(list)
    for match in matches:
        by_concept[match.label.concept].append((match.start, match.end))
    findings = []
    for concept, spans in by_concept.items():
        weight = sum(TITLE_MENTIONS if start < title_length else 1 for start, _ in spans)
        score = round(weight / (weight + 2), 3)
        findings.append(Finding(concept, Method.PHRASE, score, len(spans), _passages(spans, both, title_length)))
    return findings


def of_rule(tally: Tally, both: str, title_length: int) -> Finding:
    """It scores a half at its threshold."""
    spans = [it.span for it in sorted(tally.scored, key=lambda it: -it.points) if it.points > 0]
    score = round(tally.points / (tally.points + tally.rule.threshold), 3)
    return Finding(tally.concept, Method.RULE, score, len(spans), _passages(spans, both, title_length))


def _passages(spans: list[Span], both: str, title_length: int) -> list[Passage]:
    return [
        {"field": "title", "start": start, "text": both[start : min(end, title_length)]}
        if start < title_length
        else {"field": "text", "start": max(0, start - title_length - 1), "text": both[start : min(end, start + 300)]}
        for start, end in spans[:MOST_PASSAGES]
    ]
