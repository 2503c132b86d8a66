"""What a change does, or what reverting it would, for an expert to read. A large one is never loaded whole."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet

from core.errors import Refusal
from manuals.places import place_name
from ontology.changes import new_facets, reversal_of
from ontology.edits import Difference, Edit, Namer, differences
from ontology.graph import Graph, Node
from ontology.models import Change, ConceptEdit
from ontology.planning import Plan, plan
from ontology.revisions import current_graph

PAGE = 25  # concepts
MOST_PLANNED_AT_ONCE = 500  # concepts; a larger change is checked when its effect is fetched, so that its page opens


@dataclass(frozen=True)
class Described:
    label: str
    kind: str
    concept: Node | None  # as it is now
    differences: list[Difference]
    namesakes: list[tuple[str, Node]]  # its new labels that other concepts have too


@dataclass
class ChangeDetails:
    change: Change
    reverting: bool = False

    @property
    def is_to_come(self) -> bool:
        return self.reverting or self.change.state == Change.State.PROPOSED

    @cached_property
    def kinds(self) -> dict[str, Q]:
        before, after = ("after", "before") if self.reverting else ("before", "after")
        added, deleted = Q(**{f"{before}__isnull": True}), Q(**{f"{after}__isnull": True})
        was, now = (Q(**{f"{side}__has_key": "deprecated"}) for side in (before, after))
        kept = ~added & ~deleted
        return {"added": added, "changed": kept & (was | ~now), "deprecated": kept & now & ~was, "deleted": deleted}

    @cached_property
    def totals(self) -> dict[str, int]:
        counts = self.change.rows.aggregate(**{kind: Count("pk", filter=it) for kind, it in self.kinds.items()})
        return {kind: count for kind, count in counts.items() if count}

    @property
    def size(self) -> int:
        return sum(self.totals.values())

    @cached_property
    def only_edit(self) -> Edit | None:
        return self._edits(self.change.rows.all())[0] if self.size == 1 else None

    @property
    def lacks_facet(self) -> bool:
        """A reader may leave the facet of a new term to the experts."""
        return bool(self.only_edit and not self.only_edit.term.facet)

    def in_facet(self, facet: str) -> list[Edit]:
        return [Edit(None, replace(edit.term, facet=facet)) for edit in self.change.edits()]

    def plan(self) -> Plan:
        graph = current_graph()
        if self.reverting:
            return plan(reversal_of(self.change), graph)
        if self.change.state != Change.State.PROPOSED:
            raise Refusal(f"This change has been {self.change.state} already.")
        any_facet = next(iter(graph.facets.values()), "Any")  # which one it is makes no difference to the tags
        return plan(self.in_facet(any_facet) if self.lacks_facet else self.change.edits(), graph)

    def outlook(self) -> dict[str, Any]:
        """For the template: what stands in its way, or else what follows from it."""
        if not self.is_to_come:
            return {}
        outlook: dict[str, Any] = {"new_facets": new_facets(self.change, self.reverting)}
        if self.size > MOST_PLANNED_AT_ONCE:
            return outlook
        try:
            planned = self.plan().edits
        except Refusal as refusal:
            return {"obstacle": str(refusal)}
        if not planned and not outlook["new_facets"]:
            return {"obstacle": "The ontology is like this already."}
        asked = set(self.change.rows.values_list("iri", flat=True))
        following = [edit for edit in planned if edit.term.iri not in asked]
        return outlook | {"following": self._described(following[:PAGE]), "more_following": len(following[PAGE:])}

    def page(self, number: str | None, kind: str = "", sought: str = "", iri: str = "") -> dict[str, Any]:
        """For the template: some of its concepts, with their differences."""
        rows = self.change.rows.filter(self.kinds.get(kind, Q()), Q(iri=iri) if iri else Q())
        if sought:
            rows = rows.filter(Q(after__label__icontains=sought) | Q(before__label__icontains=sought))
        page = Paginator(rows, PAGE).get_page(number)
        edits = self._edits(rows[(page.number - 1) * PAGE : page.number * PAGE])
        return {"page": page, "concepts": self._described(edits), "is_long": self.size > PAGE}

    def _edits(self, rows: QuerySet[ConceptEdit]) -> list[Edit]:
        return [Edit(edit.after, edit.before) if self.reverting else edit for edit in self.change.edits(rows)]

    def _described(self, edits: list[Edit]) -> list[Described]:
        graph = current_graph()
        name_of = _namer(edits, graph)
        return [
            Described(
                edit.term.label,
                _kind_of(edit),
                graph.by_iri.get(edit.term.iri),
                [it for it in differences(edit, name_of) if any(it.added + it.removed)],
                _namesakes(edit, graph) if self.is_to_come else [],
            )
            for edit in edits
        ]


def _kind_of(edit: Edit) -> str:
    if not edit.before or not edit.after:
        return "added" if edit.after else "deleted"
    return "deprecated" if edit.after.deprecated and not edit.before.deprecated else "changed"


def _namesakes(edit: Edit, graph: Graph) -> list[tuple[str, Node]]:
    before, after = edit.sides
    new = [text for text in after.labels if text and text not in before.labels]
    return [(text, node) for text in new for node in graph.named(text) if node.term.iri != after.iri]


def _namer(edits: Iterable[Edit], graph: Graph) -> Namer:
    """Concepts that are not there yet, or no longer, are named from the history."""
    iris = {iri for edit in edits for term in edit.sides for iri in (*term.broader, *term.related, term.successor)}
    rows = ConceptEdit.objects.filter(iri__in=[iri for iri in iris if iri and iri not in graph.by_iri])
    names = {row.iri: row.edit.term.label for row in rows}
    names |= {iri: graph.by_iri[iri].label for iri in iris if iri in graph.by_iri}
    name_of_place = cache(place_name)
    return lambda name: names.get(name, name) if name in iris else name_of_place(name)
