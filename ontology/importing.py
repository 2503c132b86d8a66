"""An ontology file becomes a Change: at once for a command, or for an expert to look at first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.urls import reverse

from core.jobs.attempt import Attempt
from core.jobs.queue import enqueue
from core.jobs.uploads import keep_upload, using_upload
from core.models import Job
from core.storage import local_path
from ontology.changes import propose, submit
from ontology.exchange.merging import Merge, merge
from ontology.exchange.vocabulary import Vocabulary, counted
from ontology.graph import Graph
from ontology.models import Change
from ontology.models.files import OntologyFile
from ontology.planning import plan
from ontology.revisions import current_graph
from ontology.terms import Term

MOST_FILES_COMPARED = 20  # to find what a renamed copy is a version of; each is unpacked for it


@dataclass(frozen=True)
class Import:
    name: str
    merge: Merge
    follows: OntologyFile | None
    warnings: list[str]

    @property
    def counts(self) -> str:
        added = sum(not edit.before for edit in self.merge.edits)
        return f"{counted(added, 'concept')} added, {len(self.merge.edits) - added:,} updated"

    @property
    def summary(self) -> str:
        return f"Imported {self.name}: {self.counts}"

    @property
    def details(self) -> dict[str, Any]:
        """Of its Change."""
        note = "\n".join(self.warnings)
        return {"origin": Change.Origin.IMPORT, "note": note, "facets": self.merge.facets}

    def remember(self, change: Change | None) -> None:
        OntologyFile.objects.filter(change__state=Change.State.DECLINED).delete()
        OntologyFile.of(self.merge.said, self.name, change=change, follows=self.follows).save()


def vocabulary_of(graph: Graph) -> Vocabulary:
    wider = {graph.facets[facet]: graph.facets[above] for facet, above in graph.wider.items()}
    applies_to = {graph.facets[facet]: it for facet, it in graph.applies_to.items()}
    terms = [node.term for node in graph.by_iri.values()]
    return Vocabulary(terms, list(graph.facets.values()), wider=wider, applies_to=applies_to)


def read(path: Path, name: str) -> Vocabulary:
    from ontology.exchange.formats import read_vocabulary  # its parsers are slow to load

    return read_vocabulary(path, name, vocabulary_of(current_graph()).terms)


def prepare_import(vocabulary: Vocabulary, name: str) -> Import:
    """What the file would do. Nothing is stored, and what is kept or left out joins the vocabulary's warnings."""
    graph, files = current_graph(), OntologyFile.latest_imports()
    earlier = _earlier_version(vocabulary, name, files)
    # Someone who has deleted all that a file brought, and imports it again, means to start afresh.
    last_time = earlier.said if earlier and any(it.iri in graph.by_iri for it in earlier.said.terms) else Vocabulary()

    @cache
    def terms_of(file: OntologyFile) -> dict[str, Term]:
        return {term.iri: term for term in file.said.terms}

    def from_files(iri: str) -> Iterable[Term]:
        return (term for file in files if (term := terms_of(file).get(iri)))

    result = merge(vocabulary, last_time, vocabulary_of(graph), from_files)
    vocabulary.warnings += result.warnings
    return Import(name, result, earlier, vocabulary.warnings)


def _earlier_version(vocabulary: Vocabulary, name: str, files: Sequence[OntologyFile]) -> OntologyFile | None:
    """The file with the same mark, else the same name or IRI, else the one that this mostly repeats."""
    terms = {term.iri: term for term in vocabulary.terms}

    def repeated(file: OntologyFile) -> int:
        return sum(terms.get(term.iri) == term for term in file.said.terms)

    if vocabulary.export:
        copies = [file for file in files if file.export == vocabulary.export]
        copies += OntologyFile.objects.filter(imported=False, export=vocabulary.export)
        if copies:
            return next((it for it in copies if it.imported and it.name == name), None) or max(copies, key=repeated)
    namesakes = [file for file in files if file.name == name or (file.iri and file.iri == vocabulary.iri)]
    alike = namesakes or [it for it in files[:MOST_FILES_COMPARED] if repeated(it) > len(it.said.terms) / 2]
    return max(alike, key=repeated, default=None)


def import_vocabulary(vocabulary: Vocabulary, name: str, user: User | None) -> str:
    """Add the terms, or update them by IRI, and return a summary."""
    prepared = prepare_import(vocabulary, name)
    with transaction.atomic():
        prepared.remember(submit(prepared.merge.edits, user, prepared.summary, **prepared.details))
    return prepared.summary


def start_ontology_import(file: "File[bytes]", user: User) -> Job:
    name = Path(file.name or "").name
    return enqueue("import_ontology", f"Import {name}", {"upload": keep_upload(file), "name": name}, user)


def run_import(attempt: Attempt) -> bool:
    name = attempt.job.arguments["name"]
    attempt.report(0.1, f"Reading {name}")
    with using_upload(attempt) as stored:
        with local_path(stored) as path:
            vocabulary = read(path, name)
        attempt.report(0.6, "Comparing it with the concepts here")
        prepared = prepare_import(vocabulary, name)
        planned = plan(prepared.merge.edits, current_graph())  # so that what cannot be applied is refused now
        with attempt.writing():
            change, result = None, {"summary": f"{name} has nothing new, so nothing has changed"}
            if planned.edits or prepared.merge.facets:
                summary = f"Import of {name}: {prepared.counts}"
                change = propose(prepared.merge.edits, attempt.job.user, summary, **prepared.details)
                result = for_review(change, f"{name} has been read. Applying it means {prepared.counts}")
            prepared.remember(change)
            attempt.conclude({**result, "warnings": vocabulary.warnings})
    return False


def for_review(change: Change, summary: str) -> dict[str, Any]:
    """The result of a job that has proposed a change."""
    url = reverse("admin:ontology_change_change", args=[change.pk])
    return {"summary": summary, "next": {"url": url, "label": "See the changes and apply them"}}
