"""The import job: keep the files, read them one at a time, then store them all together."""

import hashlib
from collections.abc import Sequence
from pathlib import PurePath

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from core.errors import Refusal
from core.jobs.attempt import Attempt, Outdated
from core.jobs.queue import enqueue
from core.models import Job
from core.storage import delete_folder, local_copy
from manuals.editing import delete_sources
from manuals.models import LONGEST_TITLE, Reading, SourceFile
from manuals.publishing import Destination, Incoming, publish_files
from manuals.reading.blocks import Document
from manuals.reading.formats import check_file
from manuals.reading.isolation import read_in_subprocess

READING_SHARE = 0.85  # of an import's progress bar


def start_import(files: Sequence["File[bytes]"], to: Destination, user: User | None, *, here: bool = False) -> Job:
    """Queue the files to be imported as one manual, or as chapters of one."""
    names = [PurePath(file.name or "").name for file in files]
    for file, name in zip(files, names, strict=True):
        check_file(name, file.size)
    if len(to.title) > LONGEST_TITLE or len(to.edition) > 100:
        raise Refusal(f"A title can have {LONGEST_TITLE} characters at most, and an edition's name 100.")
    sources = [SourceFile(name=name, sha256=file_hash(file)) for file, name in zip(files, names, strict=True)]
    try:
        for file, source in zip(files, sources, strict=True):
            default_storage.save(source.original, file)
        with transaction.atomic():
            SourceFile.objects.bulk_create(sources)
            title = f"Import {to.title or names[0]}"
            return enqueue("import_manual", title, {"sources": [s.pk for s in sources], **vars(to)}, user, here=here)
    except BaseException:
        for source in sources:
            delete_folder(source.folder)
        raise


def file_hash(file: "File[bytes]") -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return digest.hexdigest()


def run_import(attempt: Attempt) -> bool:
    arguments = dict(attempt.job.arguments)
    waiting = SourceFile.objects.filter(pk__in=arguments.pop("sources"), edition=None).order_by("pk")
    try:
        unread = list(waiting.filter(reading=None))
        if unread:
            total = waiting.count()
            _read(attempt, unread[0], total - len(unread), total)
            return True
        attempt.report(READING_SHARE, "Making sections")
        files = [Incoming(source, Document.from_json(source.reading.document)) for source in waiting]
        with attempt.writing():
            attempt.conclude(publish_files(files, Destination(**arguments), attempt.job.user))
        return False
    except Outdated:
        raise
    except (Exception, KeyboardInterrupt):
        with attempt.writing():
            delete_sources(waiting.all())
        raise


def _read(attempt: Attempt, source: SourceFile, done: int, total: int) -> None:
    def report(fraction: float) -> None:
        attempt.report(READING_SHARE * (done + fraction) / total, f"Reading {source.name}")

    report(0)
    with local_copy(source.original, source.name) as path:
        document = read_in_subprocess(path, source.name, report)
    for name, content in document.pictures.items():
        default_storage.save(source.picture(name), ContentFile(content))
    with attempt.writing():
        Reading.objects.create(source=source, document=document.as_json())
        SourceFile.objects.filter(pk=source.pk).update(warnings=document.warnings)
