"""The import job: keep the files, read them one at a time, then store them all together."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from core.errors import Refusal
from core.jobs.attempt import Attempt
from core.jobs.queue import enqueue
from core.jobs.uploads import discarding_if_refused
from core.models import Job
from core.storage import delete_folder, local_path
from manuals.archives import is_zip, plain_name, unpacked
from manuals.catalogue import visible_manuals
from manuals.drafting import Destination, continued_edition, existing_manual, limit_manual, make_draft, without_twins
from manuals.editing import delete_sources
from manuals.models import LONGEST_TITLE, Reading, SourceFile
from manuals.publishing import publish_edition
from manuals.reading.blocks import Document
from manuals.reading.tasks import read_file
from manuals.recognition import start_recognition
from manuals.sections import OutlinedFile, name_as_title
from manuals.structure import files_in_use

READING_SHARE = 0.85  # of an import's progress bar


def start_import(
    files: Sequence["File[bytes]"], to: Destination, user: User | None, *, publish: bool, here: bool = False
) -> Job:
    """Queue the files to be imported as one manual, or as chapters of one."""
    if len(to.title) > LONGEST_TITLE or len(to.edition) > 100:
        raise Refusal(f"A title can have {LONGEST_TITLE} characters at most, and an edition's name 100.")
    name = plain_name(files[0])
    to = replace(to, archive=name_as_title(name) if is_zip(name) else "")
    sources = []
    try:
        with unpacked(files) as given:
            for file in given.files:
                sources.append(SourceFile(name=plain_name(file), sha256=file_hash(file)))
                default_storage.save(sources[-1].original, file)
        with transaction.atomic():
            ids = [source.pk for source in SourceFile.objects.bulk_create(sources)]
            arguments = {"sources": ids, "to": vars(to), "publish": publish, "warnings": given.warnings}
            return enqueue("import_manual", f"Import {to.title or name}", arguments, user, here=here)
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
    with discarding_if_refused(attempt, lambda: delete_sources(waiting.all())):
        unread = list(waiting.filter(reading=None))
        if unread:
            total = waiting.count()
            _read(attempt, unread[0], total - len(unread), total)
            return True
        attempt.report(READING_SHARE, "Making sections")
        files = [OutlinedFile(source, Document.from_json(source.reading.document)) for source in waiting]
        with attempt.writing():
            to = Destination(**arguments["to"])
            result = store_files(files, to, attempt.job.user, publish=arguments["publish"])
            attempt.conclude(result | {"warnings": arguments["warnings"] + result["warnings"]})
        return False


def store_files(files: list[OutlinedFile], to: Destination, user: User | None, *, publish: bool) -> dict[str, Any]:
    """Call this in a transaction. Returns the result of the job."""
    manual = existing_manual(files[0], to)
    if manual and user and not (user.has_perm("manuals.change_manual") and manual in visible_manuals(user)):
        raise Refusal("That manual exists already, and you may not change it.")
    if manual:
        limit_manual(manual, to, user)  # even if it has these files already
    continued = continued_edition(manual, to.edition)
    hashes = [file.source.sha256 for file in files]
    # With nobody to look it over, a file that is there already must not undo what librarians have done to it.
    known = list(files_in_use(continued).filter(sha256__in=hashes)) if continued and publish else []
    given = files
    files, warnings = without_twins(given, known)
    delete_sources(file.source for file in given if file not in files)
    result: dict[str, Any] = {"sources": [source.pk for source in known + [file.source for file in files]]}
    if files:
        draft = make_draft(files, manual, to, user)
        manual = draft.manual
        warnings += [warning for file in files for warning in file.warnings]
        later = [start_recognition(file.source, file.unread_pictures) for file in files]
        result["later"] = [job.pk for job in later if job]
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
    with local_path(source.original) as path:
        document = read_file(path, source.name, report)
    for name, content in document.pictures.items():
        default_storage.save(source.picture(name), ContentFile(content))
    with attempt.writing():
        Reading.objects.create(source=source, document=document.as_json())
        SourceFile.objects.filter(pk=source.pk).update(warnings=document.warnings)
