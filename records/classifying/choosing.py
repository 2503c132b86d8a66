"""From rules and a model's probabilities to one content type, or to a few that a person must choose from."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from ontology.graph import Node
from tagging.methods.evidence import ABOUT, Finding, Method, of_rule
from tagging.methods.rules import RuleSet, Tally
from tagging.methods.scanning import Scan

OTHER = "other"  # the label of the type for what fits no other
SURE, SURE_AGAINST_A_RULE = 0.6, 0.95  # probabilities
NEARLY = 0.6  # of its threshold, for a rule to be worth a person's look
CLEAR_LEAD = 1.25  # times the next rule that is met, each as a share of its threshold
MOST_CHOICES = 3
LONGEST_MATCH = 500  # characters


class TypeRules:
    """Of one facet. They read the text alone, since a record's title is only its first line or its file's name."""

    def __init__(self, types: Collection[Node]) -> None:
        self.types = {it.id for it in types if it.term.automatic}
        self.other = next((it.id for it in types if it.label.casefold() == OTHER), None)
        self._rules = RuleSet({it.id: it.term.rule for it in types if it.term.rule and it.term.automatic})
        limits = [clause.within for rule in self._rules.rules.values() for clause in rule.clauses]
        self._read = max(limits, default=0) + LONGEST_MATCH if all(limits) else None

    def tally(self, text: str) -> tuple[list[Tally], Scan]:
        return self._rules.tally(scan := Scan(f"\n{text[: self._read]}", joins_lines=True), 0), scan

    def hints(self, text: str) -> dict[int, float]:
        return {it.concept: share_met(it) for it in self.tally(text)[0]}

    def choose(
        self, tallies: list[Tally], scan: Scan, chances: Mapping[int, float], rejected: Collection[int] = ()
    ) -> list[Finding]:
        """One sure finding, or doubtful ones with the likeliest first. `chances` is empty without a model."""
        ranked = sorted((it for it in tallies if it.concept not in rejected), key=share_met, reverse=True)
        likely = [it for it in ranked if share_met(it) >= NEARLY]
        ruled = {it.concept: of_rule(it, scan, 0) for it in likely}
        if chances and not (likely and likely[0].is_met and likely[0].concept not in chances):
            allowed = {
                concept: it for concept, it in chances.items() if concept in self.types and concept not in rejected
            }
            found = [
                replace(
                    ruled.get(concept) or Finding(concept, Method.LEARNED, 0, 0, []),
                    method=Method.LEARNED,
                    score=round(it, 3),
                )
                for concept, it in sorted(allowed.items(), key=lambda pair: -pair[1])
            ]
            met = [it.concept for it in likely if it.is_met]
            needed = SURE if not met or (found and found[0].concept in met) else SURE_AGAINST_A_RULE
            if found and found[0].score >= needed:
                return found[:1]
            return _doubtful([*found[:1], *sorted(found[1:], key=lambda it: it.concept not in met)])
        if not likely:
            is_other = self.other is not None and self.other not in rejected
            return [Finding(self.other or 0, Method.RULE, ABOUT, 0, [], ["No other type's rule is met."])] * is_other
        is_clear = len(likely) == 1 or not likely[1].is_met or share_met(likely[0]) >= CLEAR_LEAD * share_met(likely[1])
        return [ruled[likely[0].concept]] if likely[0].is_met and is_clear else _doubtful(list(ruled.values()))


def share_met(tally: Tally) -> float:
    return tally.points / tally.rule.threshold


def _doubtful(findings: list[Finding]) -> list[Finding]:
    return [replace(it, is_doubtful=True) for it in findings[:MOST_CHOICES]]
