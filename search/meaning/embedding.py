"""The job that gives each section its vector. Like a stage of the pipeline, it works off pending rows."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from core import pending
from core.errors import Refusal
from core.jobs import runner
from core.jobs.attempt import Attempt, Watcher
from core.jobs.queue import standing_job, wake
from core.models import Job, Pending
from manuals.models import Section
from search.meaning import model_files, vectors
from search.models.vectors import Vector

KIND = "embed"
BATCH = 1000  # items that a slice looks at, all of which it finishes if their texts have vectors already
SLICE_SECONDS = 3  # of the model's time, after which other jobs have their turn


@dataclass(frozen=True, slots=True)
class Wording:
    """What is embedded. It has no section number, so renumbering costs nothing."""

    heading: str
    text: str

    @property
    def hash(self) -> str:
        return vectors.hash_of(f"{self.heading}\n{self.text}".encode())


def run_embedding(attempt: Attempt) -> bool:
    """Without the model the rows stay pending, so that nothing is missed when it comes."""
    if not model_files.is_present():
        return False
    if _embed_batch(attempt):
        if owed().exists():
            return True
        wake("score_tests")  # ranks have moved
        _clear_unused(attempt)  # only now, since a section that was waiting might have had a use for one
    return vectors.mend_file()


def owed() -> QuerySet[Pending]:
    return Pending.objects.filter(stage=Pending.Stage.EMBED)


def has_work() -> bool:
    return model_files.is_present() and (owed().exists() or vectors.file_is_amiss())


def queue_missing() -> None:
    """For sections that have no vector by the present model, and are not waiting for one."""
    missing = Section.objects.exclude(item__meaning__vector__model=model_files.NAME).order_by()
    items = set(missing.values_list("pk", flat=True)).difference(owed().values_list("item_id", flat=True))
    with transaction.atomic():
        pending.queue(Pending.Stage.EMBED, sorted(items))


def embed_pending(watcher: Watcher | None = None) -> None:
    """Return when every section has its vector. On Solr, they can be found once the pipeline has caught up too."""
    most = 1
    wake(KIND)
    while (job := standing_job(KIND)).state != Job.State.DONE:
        if job.state == Job.State.FAILED:
            raise Refusal(job.error)
        if watcher:
            left = owed().count()
            most = max(most, left)
            watcher(1 - left / most, job.title)
        runner.run_or_wait(job.pk)


def _embed_batch(attempt: Attempt) -> bool:
    # The newest first, so that a small edit does not wait behind a large import.
    rows = dict(owed().order_by("-pk").values_list("pk", "item_id")[:BATCH])
    if not rows:
        return False
    wordings = _wordings(rows.values())
    hashes = {item: wordings[item].hash for item in rows.values() if item in wordings}
    known = vectors.stored(hashes.values())
    new = _encode({digest: wordings[item] for item, digest in hashes.items() if digest not in known})
    ready = {item: digest for item, digest in hashes.items() if digest in known or digest in new}
    done = {row: item for row, item in rows.items() if item in ready or item not in wordings}
    with attempt.writing():
        vectors.assign(ready, new)
    vectors.copy_to_file(set(done.values()))
    with attempt.writing():
        Pending.objects.filter(pk__in=done).delete()
    return True


def _wordings(item_ids: Iterable[int]) -> dict[int, Wording]:
    """A title such as "General" or "Design criteria" says little without the one above it."""
    rows = Section.objects.filter(pk__in=list(item_ids)).values_list("pk", "trail", "item__title", "item__text")
    return {
        item: Wording(f"{trail[-1][2]}: {title}." if trail else f"{title}.", text) for item, trail, title, text in rows
    }


def _encode(wordings: dict[str, Wording]) -> dict[str, bytes]:
    """As many as there is time for, and at least one."""
    from search.meaning import encoder, packing

    made = {}
    deadline = time.monotonic() + SLICE_SECONDS
    for digest, wording in wordings.items():
        made[digest] = packing.pack(encoder.load(model_files.folder()).section(wording.heading, wording.text))
        if time.monotonic() > deadline:
            break
    return made


def _clear_unused(attempt: Attempt) -> None:
    unused = vectors.unused()
    for start in range(0, len(unused), vectors.BATCH):
        with attempt.writing():
            Vector.objects.filter(pk__in=unused[start : start + vectors.BATCH], uses=None).delete()
