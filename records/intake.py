"""Taking in files as records. What is stored is not read again, so an intake that was stopped is simply run again."""

import hashlib
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePosixPath
from queue import SimpleQueue
from typing import NamedTuple
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.urls import reverse

from core.errors import Refusal
from core.history import record
from core.jobs.attempt import Attempt
from core.jobs.queue import enqueue
from core.jobs.uploads import new_upload
from core.models import Job
from core.storage import delete_folder, local_path
from core.visibility import Access
from records.models import RecordSet, SkippedFile
from records.models.records import original_path
from records.reading.files import check_file
from records.reading.worker import Worker
from records.sources import Source, files_in, store_uploads
from records.storing import NewRecord, drop_originals, record_set_named, store_records

SLICE, BATCH = 30, 2  # seconds of work, and of that between two writes
MOST_WORKERS = 8
OUTCOMES = ("added", "changed", "unchanged", "duplicates", "unreadable")


class Taken(NamedTuple):
    source: Source
    sha256: str = ""
    new: NewRecord | None = None  # none if a record has these bytes, or there is a reason
    reason: str = ""


def start_folder_intake(folder: Path, name: str, user: User | None, access: Access | None = None) -> Job:
    if not folder.is_dir():
        raise Refusal(f"{folder}: there is no such folder.")
    source, namesakes = str(folder.resolve()), RecordSet.objects.filter(name__iexact=folder.resolve().name)
    if not name and (other := namesakes.exclude(source__in=["", source]).first()):
        raise Refusal(f"The collection “{other}” came from {other.source}. Name a collection with --collection.")
    record_set = record_set_named(name or folder.resolve().name, user, access)
    RecordSet.objects.filter(pk=record_set.pk).update(source=source)
    return enqueue("import_records", f"Import {record_set}", {"set": record_set.pk, "folder": source}, user, here=True)


def start_upload_intake(files: Sequence["File[bytes]"], name: str, user: User, access: Access | None = None) -> Job:
    folder = new_upload()
    try:
        arguments = {
            "uploads": store_uploads(files, folder),
            "upload": folder,
            "set": record_set_named(name, user, access).pk,
        }
    except BaseException:
        delete_folder(folder)
        raise
    return enqueue("import_records", f"Import into {name}", arguments, user)


def run_intake(attempt: Attempt) -> bool:
    arguments, started = attempt.job.arguments, time.monotonic()
    if not (record_set := RecordSet.objects.filter(pk=arguments["set"]).first()):
        raise Refusal("The collection has been deleted.")
    is_upload = "uploads" in arguments
    sources = [*map(Source._make, arguments["uploads"])] if is_upload else files_in(Path(arguments["folder"]))
    waiting = [it for it in sources if it.name > arguments.get("after", "")]
    intake, done = _Intake(record_set, is_upload, Counter(arguments.get("counts", {}))), len(sources) - len(waiting)
    with _readers() as read:
        for batch in _batches(waiting, lambda some: read(intake.take, some)):
            with attempt.writing():
                intake.store(batch)
                arguments |= {"after": batch[-1].source.name, "counts": intake.counts}
                attempt.row.update(arguments=arguments)
            done += len(batch)
            attempt.report(done / len(sources), f"Reading the files: {done:,} of {len(sources):,}")
            if time.monotonic() - started > SLICE and done < len(sources):
                return True
    counts = {name: intake.counts[name] for name in OUTCOMES}
    summary = f"“{record_set}”: " + (
        ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "no files"
    )
    page = {
        "url": f"{reverse('search')}?{urlencode({'in': 'records', 'collection': record_set.name})}",
        "label": "See the records",
    }
    if counts["unreadable"] or counts["duplicates"]:
        page = {
            "url": reverse("admin:records_recordset_change", args=[record_set.pk]),
            "label": "See what was left out",
        }
    with attempt.writing():
        record(attempt.job.user, record_set, f"Imported records into {summary}")
        attempt.conclude({"summary": summary, "next": page, "set": record_set.pk, **counts})
    if is_upload:
        delete_folder(arguments["upload"])
    return False


Reading = Callable[[Callable[[Source, Worker], Taken], Sequence[Source]], list[Taken]]


@contextmanager
def _readers() -> Iterator[Reading]:
    workers, idle = [Worker() for _ in range(min(os.cpu_count() or 1, MOST_WORKERS))], SimpleQueue[Worker]()
    for worker in workers:
        idle.put(worker)

    def read(take: Callable[[Source, Worker], Taken], sources: Sequence[Source]) -> list[Taken]:
        def with_worker(source: Source) -> Taken:
            worker = idle.get()
            try:
                return take(source, worker)
            finally:
                idle.put(worker)

        return list(threads.map(with_worker, sources))

    threads = ThreadPoolExecutor(len(workers))
    try:
        yield read
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.close()


def _batches(sources: Sequence[Source], read: Callable[[Sequence[Source]], list[Taken]]) -> Iterator[list[Taken]]:
    """Their size follows how quickly the files are read."""
    at, size = 0, 4 * MOST_WORKERS
    while some := sources[at : at + size]:
        started = time.monotonic()
        yield read(some)
        at, size = (
            at + size,
            min(1000, max(4 * MOST_WORKERS, int(size * min(4, BATCH / (time.monotonic() - started + 1e-3))))),
        )


class _Intake:
    def __init__(self, record_set: RecordSet, is_upload: bool, counts: Counter[str]) -> None:
        self.record_set, self.is_upload, self.counts = record_set, is_upload, counts
        rows = list(record_set.records.values_list("name", "sha256", "size", "modified", "pk"))
        self.stored = {row[0]: row[1:4] for row in rows}
        self.by_content = {sha256: pk for _, sha256, *_, pk in rows}

    def take(self, source: Source, worker: Worker) -> Taken:
        """In a thread, and so without the database."""
        known = self.stored.get(source.name)
        if known and source.modified and known[1:] == (source.size, source.modified):
            return Taken(source, known[0])
        try:
            if source.size < 0:
                raise Refusal("This folder could not be opened.")
            check_file(source.name, source.size)
            with (
                local_path(source.place) if self.is_upload else nullcontext(Path(source.place)) as path,
                path.open("rb") as file,
            ):
                sha256 = hashlib.file_digest(file, "sha256").hexdigest()
                if sha256 == known[0] if known else sha256 in self.by_content:
                    return Taken(source, sha256)
                read, wording = worker.read(path)
                if not default_storage.exists(original := original_path(self.record_set.pk, sha256)):
                    default_storage.save(original, File(file))
        except Refusal as refusal:
            return Taken(source, reason=str(refusal))
        except (PermissionError, FileNotFoundError) as error:
            return Taken(source, reason=f"It could not be opened: {error.strerror}.")
        title = read.title or PurePosixPath(source.name).stem
        facts = sha256, source.size, source.modified, wording, read.warnings
        return Taken(source, sha256, NewRecord(source.name, title, read.text, read.html, *facts))

    def store(self, batch: list[Taken]) -> None:
        new, seen, skipped = [], set(self.by_content), []
        for it in batch:
            is_known = it.source.name in self.stored
            if it.reason or (it.sha256 in seen and not is_known):
                skipped.append(it)
                self.counts["unreadable" if it.reason else "duplicates"] += 1
            elif it.new:
                new.append(it.new)
                seen.add(it.sha256)
                self.counts["changed" if is_known else "added"] += 1
            else:
                self.counts["unchanged"] += 1
        replaced = {self.stored[it.name][0] for it in new if it.name in self.stored}
        for stored in store_records(self.record_set, new):
            self.by_content[stored.sha256] = stored.pk
        self.record_set.skipped.filter(name__in=[it.source.name for it in batch]).delete()
        SkippedFile.objects.bulk_create(
            SkippedFile(
                record_set=self.record_set,
                name=it.source.name,
                reason=it.reason,
                copy_of_id=self.by_content.get(it.sha256) if it.sha256 else None,
            )
            for it in skipped
        )
        for sha256 in drop_originals(self.record_set, replaced):
            self.by_content.pop(sha256, None)
