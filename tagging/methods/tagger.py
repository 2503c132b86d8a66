"""Labels and rules together, for one state of the ontology."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ontology.graph import Node
from tagging.methods import evidence
from tagging.methods.phrases import Label, PhraseMatcher
from tagging.methods.rules import RuleSet
from tagging.methods.scanning import Scan


@dataclass(frozen=True)
class Tagger:
    nodes: Mapping[int, Node] = field(default_factory=dict)
    matcher: PhraseMatcher = field(default_factory=PhraseMatcher)
    rules: RuleSet = field(default_factory=lambda: RuleSet({}))
    needs_places: bool = False

    def revised(self, nodes: Mapping[int, Node]) -> "Tagger":
        """For other concepts. Only what differs is worked out again, which makes an edit quick in a large ontology."""
        gone = (node for concept, node in self.nodes.items() if nodes.get(concept) is not node)
        new = (node for concept, node in nodes.items() if self.nodes.get(concept) is not node)
        rules = {it.id: it.term.rule for it in nodes.values() if it.term.rule and it.term.automatic}
        return Tagger(
            nodes,
            self.matcher.changed(_labels(gone), _labels(new)),
            self.rules if rules == self.rules.rules else RuleSet(rules),
            any(it.only_in or it.not_in for node in nodes.values() for it in node.term.settings.values()),
        )

    def find(self, title: str, text: str, places: Sequence[str] = ()) -> list[evidence.Finding]:
        return self.find_in(scan_of(title, text), len(title), places)

    def find_in(self, scan: Scan, title_length: int, places: Sequence[str] = ()) -> list[evidence.Finding]:
        findings = evidence.of_phrases(self.matcher.find(scan, places), scan, title_length)
        tallies = self.rules.tally(scan, title_length) if self.rules.rules else []
        ruled = [evidence.of_rule(it, scan, title_length) for it in tallies if it.is_met]
        return evidence.strongest([*findings, *ruled]) if ruled else findings


def scan_of(title: str, text: str) -> Scan:
    return Scan(f"{title}\n{text}")


def _labels(nodes: Iterable[Node]) -> Iterator[Label]:
    for node in nodes:
        for text in node.term.labels:
            yield Label(node.id, text, node.term.settings_of(text), node.term.automatic)
