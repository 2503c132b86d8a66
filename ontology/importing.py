"""Storing the terms of an ontology file."""

from pathlib import Path

from django.contrib.auth.models import User

from ontology.changes import submit
from ontology.edits import Edit
from ontology.exchange.vocabulary import Vocabulary
from ontology.revisions import current_graph


def read(path: Path, name: str) -> Vocabulary:
    from ontology.exchange.formats import read_vocabulary  # Owlready2 is slow to load

    return read_vocabulary(path, name, [node.term for node in current_graph().nodes.values()])


def import_vocabulary(vocabulary: Vocabulary, name: str, user: User | None) -> str:
    graph = current_graph()
    edits = [Edit(None, term) for term in vocabulary.terms if term.iri not in graph.by_iri]
    summary = f"Imported {name}: {len(edits):,} concepts added"
    submit(edits, user, summary, facets=[(facet, "") for facet in vocabulary.facets])
    return summary
