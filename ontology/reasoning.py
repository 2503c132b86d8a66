"""Checking the hierarchy against the logic of the imported OWL files, and proposing the parents that follow."""

import zlib
from dataclasses import dataclass, replace

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse

from core.errors import Refusal
from core.history import record
from core.jobs.attempt import Attempt
from core.jobs.queue import enqueue
from core.models import Job
from ontology.changes import propose
from ontology.edits import Edit, listed
from ontology.exchange.vocabulary import counted, summary
from ontology.importing import for_review
from ontology.models import Change
from ontology.models.files import OntologyFile
from ontology.revisions import current_graph

MOST_CONTRADICTIONS_NAMED = 100  # one fault makes all that is below it contradictory too


@dataclass(frozen=True)
class Findings:
    edits: list[Edit]
    contradictory: int  # concepts
    warnings: list[str]

    @property
    def summary(self) -> str:
        verdict = f"The check found contradictions in {counted(self.contradictory, 'concept')}"
        follows = f"New broader concepts follow for {counted(len(self.edits), 'concept')}"
        return (
            f"{verdict if self.contradictory else 'The ontology is consistent'}. "
            f"{follows if self.edits else 'No new broader concepts follow'}"
        )


def files_with_logic() -> list[OntologyFile]:
    kept = set(OntologyFile.objects.filter(axioms__isnull=False).values_list("pk", flat=True))
    return [file for file in OntologyFile.latest_imports() if file.pk in kept]


@transaction.atomic
def forget_logic(file: OntologyFile, user: User) -> None:
    """Its concepts stay. Importing the file again brings its logic back."""
    OntologyFile.objects.filter(pk=file.pk).update(axioms=None)
    record(user, None, f"Left {file.name} out of the logic check")


def check_logic() -> Findings:
    from ontology.exchange.hermit import reason  # its parser is slow to load

    if not (files := files_with_logic()):
        raise Refusal("There is nothing to check: no imported OWL file defines classes or has them exclude each other.")
    terms = {node.term.iri: node.term for node in current_graph().nodes.values()}
    found = reason(list(terms.values()), [zlib.decompress(file.axioms or b"") for file in files])

    def named(iris: list[str]) -> list[str]:
        return [f"“{terms[iri].label}”" for iri in iris]

    # The highest first, as those below them only inherit the fault.
    faulty = set(found.unsatisfiable)
    ordered = sorted(faulty, key=lambda iri: (not faulty.isdisjoint(terms[iri].broader), terms[iri].label))
    contradictory = "Nothing can be one of these concepts, as their broader concepts or definitions exclude each other"
    warnings = [
        *summary(contradictory, named(ordered), MOST_CONTRADICTIONS_NAMED),
        *summary("These mean the same, and could be merged", [listed(named(group)) for group in found.equivalent]),
    ]
    edits = [
        Edit(terms[iri], replace(terms[iri], broader=terms[iri].broader + it)) for iri, it in found.parents.items()
    ]
    return Findings(edits, len(faulty), warnings)


def start_reasoner(user: User) -> Job:
    return enqueue("reason", "Check the ontology's logic", {}, user)


def run_reasoner(attempt: Attempt) -> bool:
    attempt.report(0.1, "Reasoning")
    findings = check_logic()
    with attempt.writing():
        back = {"url": reverse("admin:ontology_exchange"), "label": "Back to import and export"}
        result = {"summary": findings.summary, "next": back}
        if findings.edits:
            title = (
                f"Added the broader concepts that the reasoner inferred for {counted(len(findings.edits), 'concept')}"
            )
            note = "\n".join(findings.warnings)
            change = propose(findings.edits, attempt.job.user, title, origin=Change.Origin.IMPORT, note=note)
            result = for_review(change, findings.summary)
        attempt.conclude({**result, "warnings": findings.warnings})
    return False
