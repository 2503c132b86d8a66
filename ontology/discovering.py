"""The jobs that search the manuals for terms and subjects. scikit-learn is loaded only when one runs."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.urls import reverse

from core.errors import Refusal
from core.history import name_of
from core.jobs.attempt import Attempt
from core.jobs.queue import enqueue
from core.models import Job, Readership
from core.visibility import Visitor, any_reader, readerships_of
from manuals.catalogue import catalogue_for
from manuals.models import Edition, Section
from ontology.discovery.findings import ClusterSettings, Find, Source, Subject, part_of
from ontology.discovery.known import known_in
from ontology.models import Change
from ontology.models.discoveries import Candidate, Cluster, Discovery, Dismissal
from ontology.revisions import current_graph

if TYPE_CHECKING:
    from ontology.discovery.boilerplate import Library

CLUSTERINGS_KEPT = 10
TYPICAL_SECTIONS = 5
READING = 0.15  # of a job's time


def searchable_editions(user: Visitor) -> list[Edition]:
    """The latest of each manual that is in force. An earlier one would have nearly every passage counted twice."""
    return list(catalogue_for(user).latest.values())


def runs_for(user: Visitor) -> QuerySet[Discovery]:
    """A run's terms and counts come from all that it read, so it is only for those who may read all that."""
    return Discovery.objects.exclude(readerships__in=Readership.objects.exclude(pk__in=readerships_of(user)))


def start_term_search(manuals: Sequence[int], user: User | None) -> Job:
    """Without manuals, in all that are not limited to groups."""
    return enqueue("find_terms", "Finding candidate terms", {"manuals": list(manuals)}, user)


def start_clustering(manuals: Sequence[int], settings: ClusterSettings, user: User | None) -> Job:
    arguments = {"manuals": list(manuals), "settings": asdict(settings)}
    return enqueue("find_clusters", "Finding subject clusters", arguments, user)


def run_term_search(attempt: Attempt) -> bool:
    from ontology.discovery.candidates import find_candidates

    (library, editions), known = _library(attempt), known_in(current_graph())
    dismissed = set(Dismissal.objects.values_list("key", flat=True))
    finds = find_candidates(library, known.lacks, dismissed, part_of(attempt.report, READING, 1))
    with attempt.writing():
        proposed = Candidate.objects.filter(change__state=Change.State.PROPOSED)
        waiting = dict(proposed.values_list("key", "change"))
        Discovery.objects.filter(kind=Discovery.Kind.TERMS).delete()
        run = _record(attempt, Discovery.Kind.TERMS, library, editions, sections=len(library.content))
        Candidate.objects.bulk_create(_candidate(find, run, waiting.get(find.key)) for find in finds)
        _conclude(attempt, reverse("admin:ontology_discovery_changelist"), "Review the candidate terms")
    return False


def run_clustering(attempt: Attempt) -> bool:
    from ontology.discovery.clusters import find_subjects

    (library, editions), settings = _library(attempt), attempt.job.arguments["settings"]
    found = find_subjects(library.content, ClusterSettings(**settings), part_of(attempt.report, READING, 1))
    clustered = sum(len(subject.members) for subject in found.subjects)
    library.left_out.update(found.left_out)
    figures = {"trials": found.trials, "suggested": found.suggested, "features": found.features}
    with attempt.writing():
        dismissed = list(Cluster.objects.filter(dismissed=True))
        run = _record(
            attempt, Discovery.Kind.CLUSTERS, library, editions, sections=clustered, settings=settings, **figures
        )
        Cluster.objects.bulk_create(_cluster(it, run, number, dismissed) for number, it in enumerate(found.subjects, 1))
        clusterings = Discovery.objects.filter(kind=Discovery.Kind.CLUSTERS)
        clusterings.filter(pk__in=list(clusterings.values_list("pk", flat=True)[CLUSTERINGS_KEPT:])).delete()
        _conclude(attempt, reverse("admin:clustering", args=[run.pk]), "Review the clusters")
    return False


def _library(attempt: Attempt) -> tuple["Library", list[Edition]]:
    from ontology.discovery.boilerplate import sift

    chosen = attempt.job.arguments["manuals"]
    editions = searchable_editions((chosen and attempt.job.user) or any_reader())
    editions = [edition for edition in editions if not chosen or edition.manual_id in chosen]
    if not editions:
        raise Refusal("There is no manual in force to read. Publish one first.")
    return sift(_sources(editions, attempt)), editions


def _sources(editions: list[Edition], attempt: Attempt) -> Iterator[Source]:
    for at, edition in enumerate(editions):
        attempt.report(READING * at / len(editions), f"Reading {edition.manual.title}")
        rows = Section.objects.filter(edition=edition).values_list("pk", "parent", "item__title", "item__text", "html")
        yield from (Source(pk, edition.manual_id, parent, title, text, html) for pk, parent, title, text, html in rows)


def _record(
    attempt: Attempt, kind: Discovery.Kind, library: "Library", editions: list[Edition], **figures: Any
) -> Discovery:
    who, manuals = name_of(attempt.job.user), attempt.job.arguments["manuals"]
    run = Discovery.objects.create(kind=kind, who=who, manuals=manuals, left_out=+library.left_out, **figures)
    run.readerships.set({it.collection.readership_id for it in editions})
    return run


def _conclude(attempt: Attempt, url: str, label: str) -> None:
    attempt.conclude({"next": {"url": url, "label": label}})


def _candidate(find: Find, run: Discovery, change: int | None) -> Candidate:
    return Candidate(discovery=run, key=find.key, source=find.passages[0].section, change_id=change, **asdict(find))


def _cluster(subject: Subject, run: Discovery, number: int, dismissed: list[Cluster]) -> Cluster:
    return Cluster(
        discovery=run,
        number=number,
        size=len(subject.members),
        terms=subject.terms,
        typical=subject.members[:TYPICAL_SECTIONS],
        silhouette=subject.silhouette,
        dismissed=any(it.is_like(subject.terms) for it in dismissed),
        **(asdict(subject.start) if subject.start else {}),
    )
