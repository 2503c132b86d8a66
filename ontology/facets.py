"""The changes that an expert can make to facets."""

from django.contrib.auth.models import User
from django.db.models import Max, Q

from core.errors import Refusal
from core.history import record
from ontology.changes import needs_second_expert, submit
from ontology.checking import check_phrase
from ontology.edits import Edit, listed
from ontology.graph import Graph
from ontology.models import Change, ConceptEdit, Facet, PendingConcept
from ontology.planning import Conflict
from ontology.revisions import current_graph, revising
from ontology.storing import BATCH
from ontology.terms import AppliesTo

DEEPEST_NESTING = 10
MOST_NAMED = 5  # concepts in a message


def fingerprint(facet: Facet) -> str:
    """Of what a form can change, to tell whether someone else has."""
    return f"{facet.wider_id}/{facet.owner_id}/{facet.applies_to}/{facet.name}"


def may_own(user: User) -> bool:
    """An owner works through the review queue, in the admin."""
    return user.has_perm("tagging.add_decision")


def owned_by(user: User) -> list[int]:
    return list(user.facets.values_list("pk", flat=True)) if may_own(user) else []


def save_facet(facet: Facet, user: User | None, seen: str = "") -> None:
    """`seen` is its fingerprint when the form was opened. A new or moved facet comes last among its neighbours."""
    with revising() as revision:
        check_facet(facet, seen)
        stored = Facet.objects.filter(pk=facet.pk).first()
        if stored and fingerprint(stored) == fingerprint(facet):
            return
        if stored and stored.wider_id == facet.wider_id:
            facet.position = stored.position
        else:
            facet.position = Facet.objects.aggregate(last=Max("position", default=0))["last"] + 1
        facet.save()
        if stored and stored.name != facet.name:
            facet.concepts.update(revision=revision)  # their terms have its name
            _rename_in_changes(stored.name, facet.name)
        if stored and stored.applies_to != facet.applies_to and (concept := facet.concepts.first()):
            PendingConcept.objects.create(concept_id=concept.pk, everywhere=True)
        record(user, facet, _summary(stored, facet), stored and _described(stored), _described(facet))


def check_facet(facet: Facet, seen: str = "") -> None:
    graph = current_graph()
    check_phrase(facet.name)
    if any(pk and pk not in graph.facets for pk in (facet.pk, facet.wider_id)):
        raise Refusal("This facet, or the one that it is to be part of, has been deleted meanwhile.")
    if seen and facet.pk and seen != fingerprint(stored := Facet.objects.get(pk=facet.pk)):
        place = f"part of “{stored.wider}”" if stored.wider else "part of no other"
        place += f". Its owner is {stored.owner}" * bool(stored.owner)
        raise Conflict(f"Someone has changed this facet since you opened it. It is now “{stored}”, and {place}.")
    if facet.owner and not may_own(facet.owner) and not facet.owner.facets.filter(pk=facet.pk).exists():
        raise Refusal(f"To own a facet, {facet.owner} needs staff status and the permission “Can add decision”.")
    if any(name.casefold() == facet.name.casefold() and pk != facet.pk for pk, name in graph.facets.items()):
        raise Refusal(f"There is a facet called “{facet.name}” already.")
    path, wider = [facet.name], facet.wider_id
    while wider:
        if wider == facet.pk:
            raise Refusal(f"A facet cannot be part of itself: {' → '.join([*path, facet.name])}.")
        path.append(graph.facets[wider])
        wider = graph.wider.get(wider)
    if len(path) + _levels_below(facet.pk, graph) > DEEPEST_NESTING:
        raise Refusal(f"Facets can be nested {DEEPEST_NESTING} deep at most.")


def shift_facet(facet: Facet, step: int, user: User | None) -> None:
    """Up (-1) or down (1), among those that are part of the same wider one."""
    with revising():
        siblings = list(Facet.objects.filter(wider=facet.wider_id))
        if facet not in siblings:
            raise Conflict(f"Someone has moved or deleted “{facet}” meanwhile.")
        at = siblings.index(facet)
        if 0 <= at + step < len(siblings):
            siblings.insert(at + step, siblings.pop(at))
            _put_in_order(siblings)
            record(user, facet, f"Moved the facet “{facet}” {'up' if step < 0 else 'down'}")


def check_deletion(facet: Facet, user: User | None) -> None:
    decided = facet.concepts.filter(decisions__isnull=False).distinct()
    if count := decided.count():
        names = [f"“{concept}”" for concept in decided[:MOST_NAMED]]
        names += [f"{count - MOST_NAMED:,} more"] * (count > MOST_NAMED)
        raise Refusal(
            f"“{facet}” cannot be deleted, as librarians’ decisions on {listed(names)} would be lost. "
            f"Move {'those concepts' if count > 1 else 'that concept'} to another facet first."
        )
    if user and facet.concepts.exists():
        if not user.has_perm("ontology.delete_concept"):
            raise Refusal(f"“{facet}” has concepts, and you lack the permission to delete those. Move them first.")
        if needs_second_expert():
            raise Refusal(f"“{facet}” has concepts. Moving or deleting those needs a second expert, so do that first.")


def delete_facet(facet: Facet, user: User | None) -> None:
    """With all its concepts, which reverting that change brings back. The facets in it take its place."""
    with revising():
        check_deletion(facet, user)
        if doomed := [Edit(node.term, None) for node in current_graph().by_iri.values() if node.facet == facet.pk]:
            summary = f"Deleted the facet “{facet}” and its {len(doomed):,} concept{'s' * (len(doomed) > 1)}"
            submit(
                doomed, user, summary, facets=[(facet.name, facet.wider.name if facet.wider else "", facet.applies_to)]
            )
        else:
            record(user, facet, f"Deleted the facet “{facet}”", _described(facet))
        siblings = Facet.objects.filter(wider=facet.wider_id)
        _put_in_order([heir for it in siblings for heir in (facet.nested.all() if it == facet else [it])])
        facet.nested.update(wider=facet.wider)
        facet.delete()


def _levels_below(facet: int | None, graph: Graph) -> int:
    return max((1 + _levels_below(pk, graph) for pk, wider in graph.wider.items() if wider == facet), default=0)


def _put_in_order(facets: list[Facet]) -> None:
    for position, facet in enumerate(facets, 1):
        facet.position = position
    Facet.objects.bulk_update(facets, ["position"])


def _rename_in_changes(old: str, new: str) -> None:
    """Terms name their facet, so approving or reverting an earlier change would bring the old name back."""
    rows = list(ConceptEdit.objects.filter(Q(before__facet=old) | Q(after__facet=old)))
    for side in (side for row in rows for side in (row.before, row.after) if side and side["facet"] == old):
        side["facet"] = new
    ConceptEdit.objects.bulk_create(
        rows, BATCH, update_conflicts=True, unique_fields=["id"], update_fields=["before", "after"]
    )
    for change in Change.objects.exclude(facets=[]):
        if any(old in it[:2] for it in change.facets):
            change.facets = [[*(new if name == old else name for name in it[:2]), *it[2:]] for it in change.facets]
            change.save(update_fields=["facets"])


def _summary(stored: Facet | None, facet: Facet) -> str:
    if stored is None:
        return f"Added the facet “{facet}”"
    if stored.applies_to != facet.applies_to:
        return f"Made the facet “{facet}” apply to {facet.get_applies_to_display().lower()}"
    if (stored.wider_id, stored.name) == (facet.wider_id, facet.name):
        return f"Made {facet.owner or 'nobody'} the owner of the facet “{facet}”"
    owning = f", and made {facet.owner or 'nobody'} its owner" * (stored.owner_id != facet.owner_id)
    if stored.wider_id == facet.wider_id:
        return f"Renamed the facet “{stored}” to “{facet}”{owning}"
    further = f", and renamed it “{facet}”" * (stored.name != facet.name) + owning
    return f"Moved the facet “{stored}” {'into' if facet.wider else 'out of'} “{facet.wider or stored.wider}”{further}"


def _described(facet: Facet) -> dict[str, object]:
    owner = {"owner": facet.owner.get_username()} if facet.owner else {}
    scope = {"applies to": facet.applies_to} if facet.applies_to != AppliesTo.MANUALS else {}
    place = {"position": facet.position, "part of": facet.wider and facet.wider.name}
    return {"name": facet.name, **place, **scope, **owner}
