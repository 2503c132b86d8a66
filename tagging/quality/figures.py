"""The judged samples, as figures for each facet, method and concept."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ontology.graph import Graph
from tagging.methods.evidence import Method
from tagging.models import Sample
from tagging.quality.estimates import MEASURES, Estimate, Outcome, Round, Scope, by_subject, estimate
from tagging.quality.samples import scope_of, standing_judgements
from tagging.quality.scopes import of_concept, of_facet


@dataclass(frozen=True, slots=True)
class Figures:
    name: str
    id: int | str | None  # of its facet, concept or method
    estimates: list[Estimate]  # one for each measure


def judged_rounds(graph: Graph) -> list[Round]:
    """A merged concept's outcomes count for its successor."""
    last = standing_judgements().order_by("pk").values_list("drawn", "drawn__sample", "outcomes")
    outcomes = defaultdict(list)
    for sample, rows in {drawn: (sample, rows) for drawn, sample, rows in last}.values():
        for outcome in map(Outcome._make, rows):
            outcomes[sample].append(outcome._replace(subject=graph.in_use(outcome.subject) or outcome.subject))
    return [Round(it.pk, it.kind, scope_of(it), it.when, outcomes[it.pk]) for it in Sample.objects.order_by("pk")]


def estimates_for(rounds: Sequence[Round], scope: Scope, method: str = "") -> list[Estimate]:
    return [estimate(measure, rounds, scope, method) for measure in MEASURES]


def of_facets(rounds: Sequence[Round], scope: Scope, graph: Graph, method: str = "") -> list[Figures]:
    scopes = {facet: of_facet(facet, graph) for facet in graph.facets}
    narrower = (facet for facet, it in scopes.items() if scope.covers(it) and it != scope)
    return [Figures(graph.facets[facet], facet, estimates_for(rounds, scopes[facet], method)) for facet in narrower]


def of_methods(rounds: Sequence[Round], scope: Scope) -> list[Figures]:
    """Those that the samples have met."""
    met = {it.method for judged in rounds for it in judged.outcomes if scope.has(it.subject, it.group)}
    return [Figures(it.capitalize(), it.value, estimates_for(rounds, scope, it)) for it in Method if it in met]


def of_concepts(rounds: Sequence[Round], scope: Scope, graph: Graph, method: str = "") -> list[Figures]:
    """Those with the most examples first."""
    rows = [
        Figures(node.label, node.id, estimates_for(own, of_concept(node), method))
        for concept, own in by_subject(rounds).items()
        if (node := graph.nodes.get(concept)) and scope.has(node.id, node.facet)
    ]
    return sorted(rows, key=lambda row: (-max(it.share.count for it in row.estimates), row.name))


COLUMNS = ["by", "name", "measure", "right", "judged", "share", "low (95%)", "high (95%)", "samples", "last drawn"]


def as_table(scope: Scope, name: str, graph: Graph) -> Iterator[list[object]]:
    """The present figures, then each sample's own."""
    rounds = judged_rounds(graph)
    parts = {
        "overall": [Figures(name, None, estimates_for(rounds, scope))],
        "facet": of_facets(rounds, scope, graph),
        "method": of_methods(rounds, scope),
        "concept": of_concepts(rounds, scope, graph),
        "sample": [Figures(name, it.id, estimates_for([it], scope)) for it in rounds],
    }
    for by, rows in parts.items():
        for subject, it in ((row.name, it) for row in rows for it in row.estimates if it.rounds):
            values = [round(value, 4) for value in (it.share.value, *it.share.interval)]
            samples = " ".join(str(judged.id) for judged in it.rounds)
            counts = [it.share.hits, it.share.count, *(values if it.share.is_known else ["too few examples", "", ""])]
            yield [by, subject, it.measure.name, *counts, samples, it.rounds[0].when.date()]
