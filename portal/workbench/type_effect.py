"""What a change to content types would do to the records, before it is made."""

from django.utils.safestring import SafeString

from core.queries import among
from core.visibility import Visitor
from ontology.graph import Graph
from ontology.planning import Plan
from portal.workbench.shifts import MOST_EXAMPLES, Effect, Example, Shift
from records.catalogue import visible_records
from records.types.deciding import chosen_types
from records.types.finding import classify, rules_of, type_model
from tagging.methods.evidence import Finding
from tagging.passages import passage_html

COST_OF_A_RECORD = 6000  # in characters of effort


def effect_on_types(plan: Plan, facet: int, user: Visitor, effort: int) -> Effect:
    """Keys are as good as random, so the first records by key are a sample."""
    undecided = visible_records(user).exclude(pk__in=among(chosen_types(plan.before, facet)))
    records = list(undecided.select_related("item").defer("html").order_by("item__key")[: effort // COST_OF_A_RECORD])

    def types(graph: Graph) -> list[Finding | None]:
        found = classify([it.item.text for it in records], rules_of(graph, facet), type_model(facet), graph)
        return [its[0] if its and not its[0].is_doubtful else None for its in found]

    shifts: dict[int, Shift] = {}
    for record, old, new in zip(records, types(plan.before), types(plan.after), strict=True):
        for finding, graph in (
            ((old, plan.before), (new, plan.after)) if (old and old.concept) != (new and new.concept) else ()
        ):
            if finding:
                shift = shifts.setdefault(finding.concept, Shift(graph.nodes[finding.concept].label, True))
                side = shift.gained if finding is new else shift.lost
                side.count += 1
                passage = (
                    passage_html(finding.passages[0], "", record.item.text) if finding.passages else SafeString(" ")
                )
                side.examples += [Example(record.pk, passage, record)] * (len(side.examples) < MOST_EXAMPLES)
    count = undecided.count()
    for side in (it for shift in shifts.values() for it in (shift.gained, shift.lost)):
        side.count = round(side.count * count / len(records))
    return Effect(sorted(shifts.values(), key=lambda it: it.label), [], 0, len(records), count, "record")
