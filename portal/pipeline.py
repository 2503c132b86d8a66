"""From a change to a search result. The stages, in their order:

1. widen: a changed concept becomes pending work for each item that it may affect;
2. tag: an item's tags are worked out afresh;
3. extract: so are its values, if any field applies to it;
4. index: the search engine is told;
5. link: the numbers that a section has, and those that it refers to, are noted.

A stage reads its pending rows, then the data, and deletes exactly those rows when its output is stored. So a change
made meanwhile has a row of its own, and is never lost.

Tagging and extraction can be shared with helper jobs on other workers. Of two that have taken the same item, the one
that finds its rows gone stores nothing.
"""

import logging
from contextlib import suppress

from django.conf import settings
from django.db.models import F, QuerySet

from core import pending
from core.errors import Refusal
from core.jobs import runner
from core.jobs.attempt import Attempt, Outdated, Watcher
from core.jobs.queue import enqueue_once, pipeline_job, wake, wake_pipeline
from core.models import Item, Job, Pending
from core.queries import among
from manuals.links import find_links, store_links
from ontology.models import PendingConcept
from ontology.reach import Reach
from ontology.revisions import current_graph, held_revision
from records.types.finding import find_record_tags, records_among, records_reached
from records.values.editing import follow_concepts
from records.values.finding import find_values, store_values, with_fields
from records.values.schema import current_schema
from search import indexing
from search.backends.base import SearchUnavailable
from search.query.tree import EVERYTHING
from search.suggesting import lexicon
from search.widening import affected_by, with_scopes
from tagging.automatic import find_tags, store_tags

log = logging.getLogger(__name__)

TAG_BATCH = 500  # items, whose tags take well under a second to write
TAG_BATCHES = 4  # in a slice
INDEX_BATCH = 10_000  # two seconds' work; each commit leaves a segment to be merged
LINK_BATCH = 2000
WORTH_SHARING = 3000  # items; fewer are done before another worker has loaded the ontology

Stage = Pending.Stage


def advance(attempt: Attempt) -> bool:
    """One slice: a batch for each stage."""
    widen(attempt)
    _call_helpers()
    for _ in range(TAG_BATCHES):
        tag(attempt)
        extract(attempt)
    index(attempt)
    link(attempt)
    if has_work():
        return True
    _wake_follow_ups()
    return False


def _call_helpers() -> None:
    if settings.HELPERS and _shared_work()[WORTH_SHARING:].exists():
        for share in range(settings.HELPERS):
            enqueue_once("help", "Sharing the tagging", {"share": share}, None)


def _shared_work() -> QuerySet[Pending]:
    return Pending.objects.filter(stage__in=[Stage.TAG, Stage.EXTRACT])


def help_out(attempt: Attempt) -> bool:
    """It starts from the oldest rows, and so meets the pipeline only at the end."""
    return any([tag(attempt), extract(attempt)]) and _shared_work()[TAG_BATCH:].exists()


def _wake_follow_ups() -> None:
    for kind in settings.STANDING_JOBS.keys() - {Job.PIPELINE}:
        wake(kind)


def widen(attempt: Attempt) -> None:
    changes = list(PendingConcept.objects.values_list("pk", "concept_id", "phrases", "everywhere", "regrouped"))
    if not changes:
        return
    graph, reaches = current_graph(), [(change[1], Reach(*change[2:])) for change in changes]
    affected = affected_by(with_scopes(reaches, graph))
    affected.to_tag.update(records_reached([concept for concept, _ in reaches], graph))
    with attempt.writing():
        follow_concepts([concept for concept, _ in reaches])
        pending.pass_on(Stage.TAG, sorted(affected.to_tag))
        pending.pass_on(Stage.INDEX, sorted(affected.to_count - affected.to_tag))
        PendingConcept.objects.filter(pk__in=among(change[0] for change in changes)).delete()


def tag(attempt: Attempt) -> bool:
    """Gives whether there was any work."""
    if not (rows := _next_batch(attempt, Stage.TAG, TAG_BATCH)):
        return False
    graph, records = current_graph(), records_among(items := sorted(set(rows.values())))
    findings = find_tags([it for it in items if it not in records], graph) | find_record_tags(records, graph)
    with attempt.writing():
        if held_revision() == graph.revision:  # or else the batch stays pending, and is done again
            items = _take(rows)
            store_tags({it: findings[it] for it in items if it in findings})
            pending.pass_on(Stage.EXTRACT, sorted(to_extract := with_fields(items, records)))
            pending.pass_on(Stage.INDEX, [it for it in items if it not in to_extract])
    return True


def extract(attempt: Attempt) -> bool:
    if rows := _next_batch(attempt, Stage.EXTRACT, TAG_BATCH):
        found = find_values(set(rows.values()), schema := current_schema())
        with attempt.writing():
            items = _take(rows)
            store_values({it: found[it] for it in items if it in found}, schema)
            pending.pass_on(Stage.INDEX, items)
    return bool(rows)


def _take(rows: dict[int, int]) -> list[int]:
    """Delete those of the rows that no other worker has done meanwhile, and give their items, which are locked."""
    pending.lock_items(rows.values())
    left = Pending.objects.filter(pk__in=among(rows))
    items = sorted(set(left.values_list("item_id", flat=True)))
    left.delete()
    return items


def index(attempt: Attempt) -> None:
    if not (rows := _next_batch(attempt, Stage.INDEX, INDEX_BATCH)):
        return
    indexing.refresh(items := sorted(set(rows.values())))
    try:
        with attempt.writing():
            Pending.objects.filter(pk__in=among(rows)).delete()
    except Outdated:
        pending.queue(Stage.INDEX, items)  # this late write may have undone a newer worker's
        raise


def link(attempt: Attempt) -> None:
    if rows := _next_batch(attempt, Stage.LINK, LINK_BATCH):
        anchors, references = find_links(items := sorted(set(rows.values())))
        with attempt.writing():
            store_links(items, anchors, references)
            lexicon.note_changed(items)
            Pending.objects.filter(pk__in=among(rows)).delete()


def _next_batch(attempt: Attempt, stage: Stage, size: int) -> dict[int, int]:
    """Items by their rows. The pipeline takes the newest, so that a small edit does not wait behind a large import."""
    rows = Pending.objects.filter(stage=stage).order_by("-pk")
    if (share := attempt.job.arguments.get("share")) is not None:
        rows = rows.alias(share=F("item_id") % max(1, settings.HELPERS)).filter(share=share).reverse()
    return dict(rows.values_list("pk", "item_id")[:size])


def has_work() -> bool:
    # In the order in which work moves on, so that none slips between the two queries.
    return PendingConcept.objects.exists() or pending.owed_by_pipeline().exists()


def backlog() -> int:
    """Steps still to do. An item that awaits tagging has two."""
    return (
        pending.owed_by_pipeline().count()
        + Pending.objects.filter(stage=Stage.TAG).count()
        + PendingConcept.objects.count()
    )


def redo_everything() -> None:
    """Retag and reindex every item, and drop from the index what is gone. It goes on answering meanwhile."""
    items = indexing.items_matching([EVERYTHING]).union(Item.objects.values_list("pk", flat=True))
    pending.queue_changed(sorted(items))


def check_index() -> None:
    """Fill an index that is new or has lost items, as when its folder was deleted."""
    # In this order, so that an item which arrives or is indexed meanwhile cannot look lost.
    items, waiting = (
        Item.objects.count(),
        Pending.objects.filter(stage__in=[Stage.TAG, Stage.EXTRACT, Stage.INDEX]).values("item_id").distinct().count(),
    )
    with suppress(SearchUnavailable):
        if indexing.indexed_count() + waiting < min(items, Item.objects.count()):
            log.warning("The search index lacks some sections, and is being rebuilt")
            redo_everything()


def catch_up(watcher: Watcher | None = None) -> None:
    """Return when everything can be searched. The work is done here, unless a worker is at it."""
    most = 1
    check_index()
    wake_pipeline()
    while has_work():
        left = backlog()
        most = max(most, left)
        if watcher:
            watcher(1 - left / most, "Tagging and indexing")
        job = pipeline_job()
        if job.state == Job.State.FAILED:
            raise Refusal(f"{job.error} Your change is stored, and will be indexed as soon as that is possible.")
        if job.state == Job.State.DONE:
            wake_pipeline()
        else:
            runner.run_or_wait(job.pk)
