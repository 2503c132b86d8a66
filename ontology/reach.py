"""Which items an edit can affect, so that only those are looked at."""

from dataclasses import dataclass
from typing import Any

from ontology.edits import Edit
from ontology.terms import Kind, Term, Use


@dataclass(frozen=True, slots=True)
class Reach:
    phrases: list[str]  # the items that have one of these must be tagged again
    everywhere: bool  # all must, as the index cannot look for a pattern
    regrouped: bool  # the items that count under the concept will count under others

    def __bool__(self) -> bool:
        return bool(self.phrases or self.everywhere or self.regrouped)


def reach_of(edit: Edit) -> Reach:
    before, after = edit.sides
    phrases = {label[0] for label in _tagging_labels(edit.before) ^ _tagging_labels(edit.after)}
    rules = [term.rule if term.automatic and not term.deprecated else None for term in (before, after)]
    # No rule is met without one of the clauses that add points.
    clauses = [it for rule in rules if rule and rules[0] != rules[1] for it in rule.clauses if it.points > 0]
    phrases.update(clause.text for clause in clauses if not clause.is_pattern)
    regrouping = {"broader", "facet", "deprecated", "successor", "automatic"}
    return Reach(
        sorted(phrases),
        everywhere=any(clause.is_pattern for clause in clauses),
        regrouped=edit.before is not None and not regrouping.isdisjoint(edit.changed),
    )


def _tagging_labels(term: Term | None) -> set[tuple[Any, ...]]:
    if term is None or term.deprecated or not term.automatic:
        return set()
    labels = ((text, term.settings_of(text)) for text in term.labels)
    return {
        (text, it.kind == Kind.ACRONYM, it.case, it.near, it.not_near, it.only_in, it.not_in)
        for text, it in labels
        if it.use != Use.SEARCH
    }
