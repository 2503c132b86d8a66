"""Counting the words of the published sections, one collection at a time."""

from collections import Counter
from collections.abc import Iterable
from uuid import uuid4

from django.db.models import Count, F, Sum

from core.jobs import runner
from core.jobs.attempt import Attempt
from core.jobs.queue import standing_job, wake
from core.models import Item, Job
from core.visibility import any_reader, visible_to
from search.models.lexicon import CollectionWords, Lexicon
from search.suggesting.vocabulary import count_words

KIND = "lexicon"
ITEMS_IN_A_SLICE = 5000  # about a second's work. A larger collection is a slice by itself.


def note_changed(item_ids: Iterable[int]) -> None:
    """For items whose text is new. Items that come, go or move are noticed without this."""
    collections = Item.objects.filter(pk__in=item_ids).values("collection")
    CollectionWords.objects.filter(pk__in=collections).update(edits=F("edits") + 1)


def is_behind() -> bool:
    return bool(_outdated())


def catch_up() -> None:
    """For a command, which may have no server to do this after it."""
    wake(KIND)
    while (job := standing_job(KIND)).state not in (Job.State.DONE, Job.State.FAILED):
        runner.run_or_wait(job.pk)


def run_lexicon(attempt: Attempt) -> bool:
    outdated = _outdated()
    if not outdated:
        return False
    # The rows come before the reading, so that an edit made during it has somewhere to be noted.
    with attempt.writing():
        CollectionWords.objects.bulk_create([CollectionWords(pk=pk) for pk in outdated], ignore_conflicts=True)
    counted, items = {}, 0
    for collection, fingerprint in outdated.items():
        if items >= ITEMS_IN_A_SLICE:
            break
        texts = Item.objects.filter(collection=collection) if fingerprint else Item.objects.none()
        counted[collection] = count_words(" ".join(row) for row in texts.values_list("title", "text").iterator())
        items += texts.count()
    totals = _totals_with(counted)
    with attempt.writing():
        for collection, counts in counted.items():
            row = CollectionWords.objects.filter(pk=collection)
            if outdated[collection]:
                row.update(fingerprint=outdated[collection], counts=counts)
            else:
                row.delete()
        Lexicon(pk=1, version=uuid4(), counts=totals).save()
    return len(counted) < len(outdated)


def _outdated() -> dict[int, str]:
    """The collections to count afresh, with their fingerprints. That of one which is gone or hidden is empty."""
    rows = CollectionWords.objects.values_list("pk", "edits", "fingerprint")
    edits, stored = {pk: count for pk, count, _ in rows}, {pk: fingerprint for pk, _, fingerprint in rows}
    published = visible_to(any_reader())  # or a correction that is not offered would tell of a word in what is limited
    # The database answers this from an index, without reading any text.
    members = Item.objects.filter(collection__in=published).values_list("collection").annotate(Count("pk"), Sum("pk"))
    present = {pk: f"{count} {id_sum} {edits.get(pk, 0)}" for pk, count, id_sum in members}
    gone = dict.fromkeys(stored.keys() - present.keys(), "")
    return gone | {pk: fingerprint for pk, fingerprint in present.items() if stored.get(pk) != fingerprint}


def _totals_with(counted: dict[int, Counter[str]]) -> Counter[str]:
    totals = Counter(Lexicon.objects.values_list("counts", flat=True).first())
    for before in CollectionWords.objects.filter(pk__in=counted).values_list("counts", flat=True).iterator(1):
        totals.subtract(before)
    for counts in counted.values():
        totals.update(counts)
    return +totals
