"""Writing a plan to the database. `changes` alone calls this, inside `revising`."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Max, ProtectedError

from core.errors import Refusal
from core.queries import among, insert_rows
from core.text.slugs import free_slug
from ontology.edits import Edit
from ontology.models import Change, Concept, ConceptEdit, Facet, PendingConcept
from ontology.planning import Plan
from ontology.reach import reach_of
from ontology.terms import AppliesTo, Term

BATCH = 2000


def store_plan(plan: Plan, revision: int, new_facets: Sequence[Sequence[str]]) -> None:
    """`new_facets` has the order, nesting and scope of any facets that are not here yet."""
    facets = _facets({edit.after.facet for edit in plan.edits if edit.after}, new_facets)
    nodes, slugs = plan.before.by_iri, set(plan.before.by_slug)
    _delete([nodes[edit.term.iri].id for edit in plan.edits if not edit.after])
    added, changed = [], []
    for term in (edit.after for edit in plan.edits if edit.after):
        facet = facets[term.facet.casefold()]
        if node := nodes.get(term.iri):
            columns = {"label": term.label, "facet_id": facet, "revision": revision, "details": _details(term)}
            changed.append(Concept(pk=node.id, iri=term.iri, slug=node.slug, **columns))
        else:
            slugs.add(slug := free_slug(term.label, slugs))
            added.append((term.iri, slug, term.label, facet, revision, json.dumps(_details(term))))
    insert_rows(Concept, ["iri", "slug", "label", "facet_id", "revision", "details"], added)
    fields = ["label", "facet", "revision", "details"]
    Concept.objects.bulk_create(changed, BATCH, update_conflicts=True, unique_fields=["id"], update_fields=fields)

    new_ids = dict(Concept.objects.filter(revision=revision).order_by().values_list("iri", "pk")) if added else {}
    pending = (
        (new_ids.get(iri := edit.term.iri) or nodes[iri].id, json.dumps(it.phrases), it.everywhere, it.regrouped)
        for edit in plan.edits
        if (it := reach_of(edit))
    )
    insert_rows(PendingConcept, ["concept_id", "phrases", "everywhere", "regrouped"], pending)


def store_edits(change: Change, edits: Iterable[Edit]) -> None:
    change.rows.all().delete()
    rows = (
        (change.pk, edit.term.iri, *(side and json.dumps(side.as_json()) for side in (edit.before, edit.after)))
        for edit in edits
    )
    insert_rows(ConceptEdit, ["change_id", "iri", "before", "after"], rows)


def _details(term: Term) -> dict[str, Any]:
    return {name: value for name, value in term.as_json().items() if name not in ("iri", "label", "facet")}


def _facets(used: set[str], declared: Sequence[Sequence[str]]) -> dict[str, int]:
    """The ids of all facets by their folded names, once those that are needed have been added."""
    wider, scopes = {it[0]: it[1] for it in declared}, {it[0]: it[2] for it in declared if it[2:]}
    ids = {name.casefold(): pk for pk, name in Facet.objects.values_list("pk", "name")}
    position, added = Facet.objects.aggregate(last=Max("position", default=0))["last"], []
    for name in [*wider, *sorted(used)]:
        if name.casefold() not in ids:
            position += 1
            applies_to = scopes.get(name, AppliesTo.MANUALS)
            ids[name.casefold()] = Facet.objects.create(name=name, position=position, applies_to=applies_to).pk
            added.append(name)
    for name in added:
        if above := ids.get(wider.get(name, "").casefold()):
            Facet.objects.filter(pk=ids[name.casefold()]).update(wider=above)
    return ids


def _delete(concepts: list[int]) -> None:
    try:
        Concept.objects.filter(pk__in=among(concepts)).only("pk").delete()
    except ProtectedError as error:
        labels = sorted({f"“{it.concept}”" for it in list(error.protected_objects)[:5]})  # type: ignore[attr-defined]
        raise Refusal(
            f"Librarians have made decisions on {', '.join(labels)}, which deleting would lose. "
            "Deprecate the concept instead, or merge it into another."
        ) from error
