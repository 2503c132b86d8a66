"""The changes that an expert can make."""

import hashlib
from collections.abc import Iterable
from typing import Any
from uuid import uuid4

from django.contrib.auth.models import User

from core.errors import Refusal
from core.history import record
from core.jobs.queue import wake_pipeline
from core.text.slugs import free_slug
from ontology.models import Concept, Facet, Label, PendingConcept
from ontology.revisions import current_graph, revising


def save_concept(
    concept: Concept,
    synonyms: Iterable[str],
    parents: Iterable[Concept],
    user: User | None,
    related: Iterable[Concept] | None = None,
) -> None:
    parents = list(parents)
    with revising():
        refuse_cycle(concept, parents)
        stored = Concept.objects.filter(pk=concept.pk).first()
        before = _described(stored) if stored else None
        if stored is None:
            concept.iri = concept.iri or f"urn:uuid:{uuid4()}"
            concept.slug = free_slug(concept.label, {node.slug for node in current_graph().nodes.values()})
        concept.save()
        concept.parents.set(parents)
        if related is not None:
            concept.related.set(other for other in related if other != concept)
        concept.synonyms.all().delete()
        Label.objects.bulk_create(
            Label(concept=concept, text=text) for text in dict.fromkeys(synonyms) if text != concept.label
        )
        after = _described(Concept.objects.get(pk=concept.pk))
        record(user, concept, _summary(before, after), before, after)
        _queue(concept, _labels(before) ^ _labels(after))


def delete_concept(concept: Concept, user: User | None) -> None:
    """Its narrower concepts move up to its broader ones."""
    with revising():
        before = _described(concept)
        for child in concept.children.all():
            child.parents.add(*concept.parents.all())
        record(user, concept, f"Deleted the concept “{concept}”", before)
        _queue(concept, _labels(before))
        concept.delete()


def save_facet(facet: Facet, user: User | None) -> None:
    with revising():
        before = Facet.objects.filter(pk=facet.pk).values("name", "position").first()
        facet.save()
        after = {"name": facet.name, "position": facet.position}
        record(user, facet, f"{'Changed' if before else 'Added'} the facet “{facet}”", before, after)


def delete_facet(facet: Facet, user: User | None) -> None:
    """With all its concepts."""
    with revising():
        doomed = [node for node in current_graph().nodes.values() if node.facet == facet.pk]
        record(user, facet, f"Deleted the facet “{facet}” and its {len(doomed):,} concepts", [n.labels for n in doomed])
        PendingConcept.objects.bulk_create(PendingConcept(concept_id=node.id, labels=node.labels) for node in doomed)
        wake_pipeline()
        facet.concepts.all().delete()
        facet.delete()


def refuse_cycle(concept: Concept, parents: Iterable[Concept]) -> None:
    if loop := current_graph().cycle(concept.pk, [parent.pk for parent in parents]):
        raise Refusal(f"A concept cannot be narrower than itself: {' → '.join(loop)}.")


def fingerprint(concept: Concept) -> str:
    """It differs once anyone has changed the concept."""
    return hashlib.sha256(repr(_described(concept)).encode()).hexdigest()


def _queue(concept: Concept, changed_labels: set[str]) -> None:
    PendingConcept.objects.create(concept_id=concept.pk, labels=sorted(changed_labels))
    wake_pipeline()


def _described(concept: Concept) -> dict[str, Any]:
    return {
        "label": concept.label,
        "synonyms": [label.text for label in concept.synonyms.all()],
        "facet": concept.facet.name,
        "broader concepts": [parent.label for parent in concept.parents.all()],
        "related concepts": [other.label for other in concept.related.all()],
        "definition": concept.definition,
    }


def _labels(described: dict[str, Any] | None) -> set[str]:
    return {described["label"], *described["synonyms"]} if described else set()


def _summary(before: dict[str, Any] | None, after: dict[str, Any]) -> str:
    if before is None:
        return f"Added the concept “{after['label']}”"
    changed = [name for name in after if after[name] != before[name]]
    return f"Changed the {' and '.join(changed)} of “{after['label']}”" if changed else f"Saved “{after['label']}”"
