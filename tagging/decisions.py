"""Making and undoing people's decisions on tags."""

from collections.abc import Collection, Iterable
from typing import NamedTuple, Protocol

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.module_loading import import_string

from core import pending
from core.history import name_of, record
from core.models import Item, Pending
from core.queries import among, insert_rows
from manuals.models import Section
from ontology.graph import Graph
from ontology.models import Concept
from ontology.revisions import current_graph
from tagging.models import Batch, Decision, Flag
from tagging.resolving import LEVELS

Verdict = Decision.Verdict


class Judged(Protocol):
    """A section or a record."""

    @property
    def item(self) -> Item: ...


class Choice(NamedTuple):
    """A decision that is yet to be made. It will hold in every edition that has the key."""

    key: str
    concept: int
    verdict: Verdict
    for_chapter: bool = False


@transaction.atomic
def decide(choices: Iterable[Choice], user: User | None, name: str = "", summary: str = "") -> Batch:
    """`summary` is for the history, where the batch has no name."""
    batch, graph = Batch.objects.create(name=name, who=name_of(user)), current_graph()
    merged = _merged_into(graph)
    rows = {
        (it.key, concept, it.for_chapter): str(it.verdict)
        for it in choices
        # What was decided on a concept that was merged into this one is withdrawn with it.
        for concept in (it.concept, *(merged.get(it.concept, ()) if it.verdict == Verdict.WITHDRAWN else ()))
    }
    fields = ["key_id", "concept_id", "for_chapter", "verdict", "batch_id"]
    insert_rows(Decision, fields, ((*subject, verdict, batch.pk) for subject, verdict in rows.items()))
    settled = {(key, concept) for (key, concept, _), verdict in rows.items() if verdict in LEVELS}
    flags = open_flags().filter(Exists(batch.decisions.filter(key=OuterRef("key")))).values_list("pk", "key", "concept")
    answered = [pk for pk, key, concept in flags if (key, graph.in_use(concept)) in settled]
    Flag.objects.filter(pk__in=among(answered)).update(answer=batch)
    took_effect(batch, user, summary or f"Applied the batch “{batch}”")
    return batch


def decide_tag(
    section: Judged, concept: Concept, verdict: Verdict, user: User | None, for_chapter: bool = False
) -> Batch:
    summary = f"Decided on “{concept}” for “{section}”: {Verdict(verdict).label}"
    return decide([Choice(section.item.key_id, concept.pk, verdict, for_chapter)], user, summary=summary)


@transaction.atomic
def undo_batch(batch: Batch, user: User | None) -> None:
    """Later batches stay as they are."""
    if Batch.objects.filter(pk=batch.pk, undone_by="").update(undone_by=name_of(user)):
        took_effect(batch, user, f"Undid the batch “{batch}”")


@transaction.atomic
def redo_batch(batch: Batch, user: User | None) -> None:
    if Batch.objects.filter(pk=batch.pk).exclude(undone_by="").update(undone_by=""):
        took_effect(batch, user, f"Restored the batch “{batch}”")


def open_flags() -> QuerySet[Flag]:
    return Flag.objects.exclude(answer__undone_by="")


def covered_by(decisions: QuerySet[Decision]) -> set[int]:
    """The items of every edition that the decisions are for."""
    items = set(Item.objects.filter(key__in=decisions.values("key")).values_list("pk", flat=True))
    chapters = Section.objects.filter(item__key__in=decisions.filter(for_chapter=True).values("key"))
    return items | with_subsections(chapters.values_list("pk", flat=True))


def with_subsections(chapters: Iterable[int]) -> set[int]:
    items = set(chapters)
    level: Collection[int] = items
    while level := list(Section.objects.filter(parent__in=among(level)).order_by().values_list("pk", flat=True)):
        items.update(level)
    return items


def took_effect(batch: Batch, user: User | None, summary: str) -> None:
    record(user, batch, summary)
    pending.queue(Pending.Stage.INDEX, covered_by(batch.decisions.all()))
    for listener in settings.BATCH_CHANGED:
        import_string(listener)(batch)


def _merged_into(graph: Graph) -> dict[int | None, list[int]]:
    merged: dict[int | None, list[int]] = {}
    for concept in graph.deprecated:
        merged.setdefault(graph.in_use(concept), []).append(concept)
    return merged
