"""Rules: points for phrases and patterns, added up against a threshold."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice

from core.text.words import WORD
from ontology.checking import compiled
from ontology.edits import clause_in_words
from ontology.terms import Clause, Rule
from tagging.methods.phrases import Label, PhraseMatcher
from tagging.methods.scanning import Scan

MOST_OCCURRENCES = 1000  # of a pattern in one text. Each search starts afresh, so this keeps the time linear.

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Scored:
    clause: Clause
    span: Span
    points: float


@dataclass(frozen=True, slots=True)
class Tally:
    concept: int
    rule: Rule
    scored: list[Scored]

    @property
    def points(self) -> float:
        return round(sum(it.points for it in self.scored), 6)

    @property
    def is_met(self) -> bool:
        return self.points >= self.rule.threshold

    @property
    def in_words(self) -> str:
        clauses = ", ".join(f"{it.points:+g} for {clause_in_words(it.clause)}" for it in self.scored)
        return f"Its rule scores {self.points:g}, and needs {self.rule.threshold:g}: {clauses}."


class RuleSet:
    def __init__(self, rules: Mapping[int, Rule]) -> None:
        self.rules = rules
        self._clauses = [(concept, clause) for concept, rule in rules.items() for clause in rule.clauses]
        numbered = [(at, clause) for at, (_, clause) in enumerate(self._clauses)]
        self._phrases = PhraseMatcher(Label(at, clause.text) for at, clause in numbered if not clause.is_pattern)
        self._patterns = [(at, compiled(clause.text)) for at, clause in numbered if clause.is_pattern]

    def tally(self, scan: Scan, title_length: int) -> list[Tally]:
        """Of each rule that has any of its clauses in the text, which starts with its title."""
        spans: dict[int, dict[Span, None]] = defaultdict(dict)
        for at, span in self._occurrences(scan):
            clause = self._clauses[at][1]
            is_early = not clause.within or span[0] - title_length <= clause.within
            if is_early and (not clause.near or scan.near((clause.near,), *scan.words_at(*span))):
                spans[at][span] = None
        scored: dict[int, list[Scored]] = defaultdict(list)
        for at in sorted(spans):
            concept, clause = self._clauses[at]
            weights = {span: self.rules[concept].title_weight if span[0] < title_length else 1 for span in spans[at]}
            best = nlargest(clause.times, weights, key=weights.__getitem__)
            scored[concept] += [Scored(clause, span, clause.points * weights[span]) for span in best]
        return [Tally(concept, self.rules[concept], points) for concept, points in scored.items()]

    def _occurrences(self, scan: Scan) -> Iterator[tuple[int, Span]]:
        for match in self._phrases.occurrences(scan):
            if not match.objection and _has_its_marks(match.label.text, scan.text, match.start, match.end):
                yield match.concept, (match.start, match.end)
        for at, pattern in self._patterns:
            yield from ((at, found.span()) for found in islice(pattern.finditer(scan.text), MOST_OCCURRENCES))


def _has_its_marks(phrase: str, text: str, start: int, end: int) -> bool:
    """The colon of "From:" is what tells a letter's head from the word."""
    if phrase[0].isalnum() and phrase[-1].isalnum():
        return True
    pieces = WORD.split(phrase)
    before, after = (re.sub(r"\s", "", gap) for gap in (pieces[0], pieces[-1]))
    room = len(phrase)
    return text[max(0, start - room) : start].rstrip().endswith(before) and text[end : end + room].lstrip().startswith(
        after
    )
