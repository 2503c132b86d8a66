"""What a method found, and where."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TypedDict

from tagging.methods.phrases import Match, PhraseMatcher

MOST_PASSAGES = 3  # kept for a tag: enough to judge it
TITLE_MENTIONS = 4  # a mention in the title counts as this many in the text


class Passage(TypedDict):
    field: str  # "title" or "text"
    start: int
    text: str  # as it is written there


@dataclass(slots=True)
class Finding:
    concept: int
    score: float  # from 0 to 1
    mentions: int
    passages: list[Passage]


def find_by_phrases(matcher: PhraseMatcher, title: str, text: str) -> list[Finding]:
    both = f"{title}\n{text}"
    by_concept: dict[int, list[Match]] = defaultdict(list)
    for match in matcher.find(both):
        by_concept[match.concept].append(match)

    def passage(match: Match) -> Passage:
        field, offset = ("title", 0) if match.start < len(title) else ("text", len(title) + 1)
        return {"field": field, "start": match.start - offset, "text": both[match.start : match.end]}

    findings = []
    for concept, matches in by_concept.items():
        weight = sum(TITLE_MENTIONS if match.start < len(title) else 1 for match in matches)
        passages = [passage(match) for match in matches[:MOST_PASSAGES]]
        findings.append(Finding(concept, round(weight / (weight + 2), 3), len(matches), passages))
    return findings
