"""The changes that an expert can make to facets."""

from django.contrib.auth.models import User

from core.errors import Refusal
from core.history import record
from ontology.changes import needs_second_expert, submit
from ontology.edits import Edit
from ontology.models import Facet
from ontology.revisions import current_graph, revising

DEEPEST_NESTING = 10


def save_facet(facet: Facet, user: User | None) -> None:
    with revising() as revision:
        check_facet(facet)
        stored = Facet.objects.filter(pk=facet.pk).first()
        facet.save()
        if stored and stored.name != facet.name:
            facet.concepts.update(revision=revision)  # their terms have its name
        summary = f"{'Changed' if stored else 'Added'} the facet “{facet}”"
        record(user, facet, summary, stored and _described(stored), _described(facet))


def check_facet(facet: Facet) -> None:
    graph = current_graph()
    if any(name.casefold() == facet.name.casefold() and pk != facet.pk for pk, name in graph.facets.items()):
        raise Refusal(f"There is a facet called “{facet.name}” already.")
    path, wider = [facet.name], facet.wider_id
    while wider:
        path.append(graph.facets[wider])
        if wider == facet.pk:
            raise Refusal(f"A facet cannot be part of itself: {' → '.join(path)}.")
        wider = graph.wider.get(wider)
    if len(path) > DEEPEST_NESTING:
        raise Refusal(f"Facets can be nested {DEEPEST_NESTING} deep at most.")


def shift_facet(facet: Facet, step: int, user: User | None) -> None:
    """Up (-1) or down (1), among those that are part of the same wider one."""
    with revising():
        siblings = list(Facet.objects.filter(wider=facet.wider_id))
        at = siblings.index(facet)
        siblings.insert(max(0, at + step), siblings.pop(at))
        for position, sibling in enumerate(siblings, 1):
            sibling.position = position
        Facet.objects.bulk_update(siblings, ["position"])
        record(user, facet, f"Moved the facet “{facet}” {'up' if step < 0 else 'down'}")


def delete_facet(facet: Facet, user: User | None) -> None:
    """With all its concepts, which reverting that change brings back."""
    with revising():
        doomed = [Edit(node.term, None) for node in current_graph().by_iri.values() if node.facet == facet.pk]
        if doomed and user and needs_second_expert():
            raise Refusal(f"“{facet}” has concepts. Moving or deleting those needs a second expert, so do that first.")
        if doomed:
            submit(doomed, user, f"Deleted the facet “{facet}” and its {len(doomed):,} concepts")
        else:
            record(user, facet, f"Deleted the facet “{facet}”", _described(facet))
        facet.nested.update(wider=facet.wider)
        facet.delete()


def _described(facet: Facet) -> dict[str, object]:
    return {"name": facet.name, "position": facet.position, "part of": facet.wider and facet.wider.name}
