"""The import job: keep the files, read them one at a time, then store them all together."""

import hashlib
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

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
from manuals.drafting import Destination, continues, existing_manual, make_draft, without_twins
from manuals.editing import delete_sources
from manuals.models import LONGEST_TITLE, Reading, SourceFile
from manuals.publishing import publish_edition
from manuals.reading.blocks import Document
from manuals.reading.formats import check_file
from manuals.reading.isolation import read_in_subprocess
from manuals.sections import OutlinedFile

READING_SHARE = 0.85  # of an import's progress bar


def start_import(
    files: Sequence["File[bytes]"], to: Destination, user: User | None, *, publish: bool, here: bool = False
) -> Job:
    """Queue the files to be imported as one manual, or as chapters of one."""
    names = [PurePath(file.name or "").name.encode(errors="replace").decode() for file in files]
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
            arguments = {"sources": [source.pk for source in sources], "to": vars(to), "publish": publish}
            return enqueue("import_manual", title, arguments, user, here=here)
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
    arguments = attempt.job.arguments
    waiting = SourceFile.objects.filter(pk__in=arguments["sources"], edition=None).order_by("pk")
    try:
        unread = list(waiting.filter(reading=None))
        if unread:
            total = waiting.count()
            _read(attempt, unread[0], total - len(unread), total)
            return True
        attempt.report(READING_SHARE, "Making sections")
        files = [OutlinedFile(source, Document.from_json(source.reading.document)) for source in waiting]
        with attempt.writing():
            to = Destination(**arguments["to"])
            attempt.conclude(store_files(files, to, attempt.job.user, publish=arguments["publish"]))
        return False
    except Outdated:
        raise
    except (Exception, KeyboardInterrupt):
        with attempt.writing():
            delete_sources(waiting.all())
        raise


def store_files(files: list[OutlinedFile], to: Destination, user: User | None, *, publish: bool) -> dict[str, Any]:
    """Call this in a transaction. Returns the result of the job."""
    manual = existing_manual(files[0], to)
    latest = manual.latest_edition if manual else None
    hashes = [file.source.sha256 for file in files]
    # With nobody to look it over, a file that is there already must not undo what librarians have done to it.
    known = (
        list(latest.sources.filter(sha256__in=hashes)) if latest and publish and continues(latest, to.edition) else []
    )
    files, warnings = without_twins(files, known)
    result: dict[str, Any] = {"sources": [source.pk for source in known + [file.source for file in files]]}
    if files:
        draft = make_draft(files, manual, to, user)
        manual = draft.manual
        warnings += [warning for file in files for warning in file.warnings]
        if publish:
            warnings += publish_edition(draft, user)
        else:
            result["draft"] = draft.pk
    count = sum(len(file.sections) for file in files)
    summary = f"Imported {count:,} section{'s' * (count != 1)} into {'' if publish else 'a draft of '}“{manual}”"
    return result | {"summary": summary, "warnings": warnings, "manual": manual.pk if manual else None}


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
