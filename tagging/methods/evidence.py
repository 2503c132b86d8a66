"""What the methods found, and where."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypedDict

from tagging.methods.phrases import Match
from tagging.methods.prominence import prominences
from tagging.methods.rules import Span, Tally
from tagging.methods.scanning import Scan

ABOUT = 0.5  # the score from which a text is taken to be about a concept
LIKENESS = "It is like {}, which people gave this tag."
MOST_PASSAGES = 3  # kept for a tag: enough to judge it


class Method(StrEnum):
    PHRASE = "phrase"
    RULE = "rule"
    LEARNED = "learned"


class Passage(TypedDict):
    field: str  # "title" or "text"
    start: int
    text: str  # as it is written there


@dataclass(slots=True)
class Finding:
    """All the evidence for one concept in one text."""

    concept: int
    method: Method
    score: float  # how likely the text is to be about it
    mentions: int
    passages: list[Passage]
    reasons: Sequence[str] = ()  # sentences, for what the passages do not show
    is_doubtful: bool = False  # whatever its score, a person must choose between it and others


def of_phrases(matches: Iterable[Match], scan: Scan, title_length: int) -> list[Finding]:
    """The scan is of the title, a line break and the text."""
    by_concept: dict[int, list[Match]] = defaultdict(list)
    for match in matches:
        by_concept[match.label.concept].append(match)
    scores, findings = prominences(by_concept, scan.text, title_length), []
    for concept, its in by_concept.items():
        spread = its[:: max(1, len(its) // MOST_PASSAGES)]
        passages = passages_at([(it.start, it.end) for it in spread], scan.text, title_length)
        findings.append(Finding(concept, Method.PHRASE, scores[concept], len(its), passages))
    return findings


def of_rule(tally: Tally, scan: Scan, title_length: int) -> Finding:
    """It scores a half at its threshold."""
    spans = [it.span for it in sorted(tally.scored, key=lambda it: -it.points) if it.points > 0]
    score = round(tally.points / (tally.points + tally.rule.threshold), 3)
    passages = passages_at(spans, scan.text, title_length)
    return Finding(tally.concept, Method.RULE, score, len(spans), passages, [tally.in_words])


def strongest(findings: Iterable[Finding]) -> list[Finding]:
    """One for each concept, which keeps the others' reasons."""
    best: dict[int, Finding] = {}
    for finding in findings:
        if other := best.get(finding.concept):
            finding = replace(max(other, finding, key=lambda it: it.score), reasons=[*other.reasons, *finding.reasons])
        best[finding.concept] = finding
    return list(best.values())


def passages_at(spans: list[Span], both: str, title_length: int) -> list[Passage]:
    return [
        {"field": "title", "start": start, "text": both[start : min(end, title_length)]}
        if start < title_length
        else {"field": "text", "start": max(0, start - title_length - 1), "text": both[start : min(end, start + 300)]}
        for start, end in spans[:MOST_PASSAGES]
    ]
