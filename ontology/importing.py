"""Storing the terms of an ontology file."""

from dataclasses import asdict
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import Max

from core.history import record
from core.jobs.attempt import Attempt
from core.jobs.queue import enqueue, wake_pipeline
from core.models import Job
from core.storage import local_path
from core.text.slugs import free_slug
from ontology.exchange.vocabulary import Term, Vocabulary
from ontology.exchange.vocabulary import summary as cases
from ontology.graph import Graph
from ontology.models import Concept, Facet, Label, PendingConcept
from ontology.revisions import load_graph, revising

BATCH = 2000


def read(path: Path, name: str) -> Vocabulary:
    from ontology.exchange.formats import read_vocabulary  # Owlready2 is slow to load

    known = [
        Term(iri=iri, label=label, facet=facet, synonyms=[], broader=[], definition="")
        for iri, label, facet in Concept.objects.values_list("iri", "label", "facet__name")
    ]
    return read_vocabulary(path, name, known)


def start_ontology_import(file: "File[bytes]", user: User) -> Job:
    name = Path(file.name or "").name
    stored = default_storage.save(f"uploads/{uuid4().hex}", file)
    return enqueue("import_ontology", f"Import {name}", {"stored": stored, "name": name}, user)


def run_import(attempt: Attempt) -> bool:
    stored, name = attempt.job.arguments["stored"], attempt.job.arguments["name"]
    attempt.report(0.1, f"Reading {name}")
    try:
        with local_path(stored) as path:
            vocabulary = read(path, name)
        with attempt.writing():
            summary = import_vocabulary(vocabulary, name, attempt.job.user)
            attempt.conclude({"summary": summary, "warnings": vocabulary.warnings})
    finally:
        if not Job.objects.filter(pk=attempt.job.pk, attempt__gt=attempt.job.attempt).exists():
            default_storage.delete(stored)
    return False


def import_vocabulary(vocabulary: Vocabulary, name: str, user: User | None) -> str:
    """Add the terms, or update them by IRI, and return a summary.

    A synonym or parent goes only if a file of this name brought it and now lacks it. So what experts changed stays,
    and a short table can add to a large ontology.
    """
    with revising():
        concepts = {concept.iri: concept for concept in Concept.objects.all()}
        _follow_moves(vocabulary, [concept for concept in concepts.values() if name in concept.imported], concepts)
        last_time = {iri: concept.imported.get(name, {}) for iri, concept in concepts.items()}
        terms = [term for term in vocabulary.terms if last_time.get(term.iri) != asdict(term)]
        added = sum(term.iri not in concepts for term in terms)
        before = load_graph()
        _store_concepts(terms, name, concepts, _facets(vocabulary, terms))

        graph = load_graph()
        for term in terms:
            last = last_time.get(term.iri, {})
            node = graph.nodes[concepts[term.iri].pk]
            synonyms = _merged(node.synonyms, last.get("synonyms", []), term.synonyms)
            node.synonyms = [text for text in synonyms if text != node.label]
        vocabulary.warnings += _merge_parents(graph, terms, last_time, {iri: c.pk for iri, c in concepts.items()})
        _store_links(graph, before, [concepts[term.iri].pk for term in terms])

        summary = f"Imported {name}: {added:,} concepts added, {len(terms) - added:,} updated"
        record(user, None, summary)
    return summary


def _follow_moves(vocabulary: Vocabulary, earlier: list[Concept], concepts: dict[str, Concept]) -> None:
    """A term that a table has moved to another facet is the same concept. Those it has lost stay, with a warning."""
    listed = {term.iri for term in vocabulary.terms}
    lost = {concept.label.casefold(): concept for concept in earlier if concept.iri not in listed}
    moved = {
        term.iri: lost.pop(term.label.casefold()).iri
        for term in vocabulary.terms
        if term.iri not in concepts and term.label.casefold() in lost
    }
    for term in vocabulary.terms:
        term.iri, term.broader = moved.get(term.iri, term.iri), [moved.get(iri, iri) for iri in term.broader]
    what = "Concepts that the file no longer has, which stay until they are deleted in the admin"
    vocabulary.warnings += cases(what, [concept.label for concept in lost.values()])


def _facets(vocabulary: Vocabulary, terms: list[Term]) -> dict[str, Facet]:
    by_name = {facet.name.casefold(): facet for facet in Facet.objects.all()}
    position = Facet.objects.aggregate(last=Max("position", default=0))["last"]
    used = {term.facet for term in terms}
    for name in [*vocabulary.facets, *sorted(used)]:
        if name in used and name.casefold() not in by_name:
            position += 1
            by_name[name.casefold()] = Facet.objects.create(name=name, position=position)
    return {name: by_name[name.casefold()] for name in used}


def _store_concepts(terms: list[Term], name: str, concepts: dict[str, Concept], facets: dict[str, Facet]) -> None:
    slugs = {concept.slug for concept in concepts.values()}
    for term in terms:
        if term.iri not in concepts:
            concepts[term.iri] = Concept(iri=term.iri, slug=free_slug(term.label, slugs), facet=facets[term.facet])
            slugs.add(concepts[term.iri].slug)
        concept = concepts[term.iri]
        for field in ("label", "definition"):
            unedited = {"", *(said[field] for said in concept.imported.values())}
            if getattr(term, field) and getattr(concept, field) in unedited:
                setattr(concept, field, getattr(term, field))
        if concept.imported.get(name, {}).get("facet", term.facet) != term.facet:
            concept.facet = facets[term.facet]
        concept.imported[name] = asdict(term)
    Concept.objects.bulk_create(
        [concepts[term.iri] for term in terms],
        batch_size=BATCH,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["label", "definition", "facet", "imported"],
    )


def _merged(here: list[Any], last_time: list[Any], now: list[Any]) -> list[Any]:
    """What is here, with what the file has gained since last time and without what it has lost."""
    kept = [value for value in here if value in now or value not in last_time]
    return list(dict.fromkeys(kept + [value for value in now if value not in last_time]))


def _merge_parents(
    graph: Graph, terms: list[Term], last_time: dict[str, dict[str, Any]], ids: dict[str, int]
) -> list[str]:
    wanted = {}
    for term in terms:
        node = graph.nodes[ids[term.iri]]
        last = [ids[iri] for iri in last_time.get(term.iri, {}).get("broader", []) if iri in ids]
        wanted[node.id] = _merged(node.parents, last, [ids[iri] for iri in term.broader if iri in ids])
        node.parents = [parent for parent in node.parents if parent in wanted[node.id]]
    warnings = []
    for concept, parents in wanted.items():
        node = graph.nodes[concept]
        for parent in parents:
            if loop := graph.cycle(concept, [parent]):
                warnings.append(f"“{loop[0]}” was not put under “{loop[1]}”, as that makes a loop: {' → '.join(loop)}.")
            elif parent not in node.parents:
                node.parents.append(parent)
    return warnings


def _store_links(graph: Graph, before: Graph, changed: list[int]) -> None:
    link = Concept.parents.through
    nodes = [graph.nodes[concept] for concept in changed]
    for start in range(0, len(changed), BATCH):
        Label.objects.filter(concept__in=changed[start : start + BATCH]).delete()
        link.objects.filter(from_concept__in=changed[start : start + BATCH]).delete()
    Label.objects.bulk_create((Label(concept_id=n.id, text=text) for n in nodes for text in n.synonyms), BATCH)
    link.objects.bulk_create((link(from_concept_id=n.id, to_concept_id=p) for n in nodes for p in n.parents), BATCH)
    old_labels = {node.id: node.labels for node in before.nodes.values()}
    PendingConcept.objects.bulk_create(
        (PendingConcept(concept_id=n.id, labels=sorted({*n.labels} ^ {*old_labels.get(n.id, [])})) for n in nodes),
        BATCH,
    )
    wake_pipeline()
