"""Sending manuals and records, and following the job that takes them in."""

from dataclasses import astuple
from typing import Annotated, Any, Literal

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Path, Router, Schema, Status
from ninja.files import UploadedFile

from core.jobs.control import jobs_for
from core.limiting import access_for, groups_named
from core.models import Job as StoredJob
from core.visibility import Access
from manuals.catalogue import visible_manuals
from manuals.drafting import Destination
from manuals.importing import start_import
from manuals.models import LONGEST_TITLE
from portal.api import manuals, records
from portal.api.shared import TEXT, Token, answers, permitted
from portal.progress import progress_of
from records.models.records import LONGEST_NAME

router = Router(auth=Token())


class Readers(Schema):
    readers: Literal["", "everyone", "signed-in"] = Field("", description="Who may read it.")
    group: list[str] = Field([], description="The names of the only groups that may read it.")

    def access(self, user: User) -> Access | None:
        is_stated = self.readers or self.group
        return access_for(self.readers.replace("-", " "), groups_named(self.group), user) if is_stated else None


class ManualUpload(Readers):
    title: str = Field("", max_length=LONGEST_TITLE, pattern=TEXT, description="By default, the cover's.")
    edition: str = Field("", max_length=100, pattern=TEXT, description="A new name makes a new edition.")
    publish: bool = Field(False, description="Otherwise it waits as a draft, for a librarian to check.")


class RecordsUpload(Readers):
    collection: str = Field(
        min_length=1, max_length=LONGEST_NAME, pattern=TEXT, description="A new one, or one to add to."
    )


class Job(Schema):
    id: int
    title: str
    state: Literal["queued", "running", "done", "failed", "cancelled"] = Field(
        description="`done` once it can be searched."
    )
    percent: int
    error: str
    summary: str
    warnings: list[str]
    manual: str | None = Field(description="The slug of the manual that it has imported.")


@manuals.router.post("/manuals", response=answers(Job, 202), auth=Token())
def upload_manual(request: HttpRequest, files: File[list[UploadedFile]], given: Form[ManualUpload]) -> Status[Any]:
    """One manual, or chapters for the one with this title, as `import_manual` takes them."""
    user = permitted(request, "manuals.add_manual")
    to = Destination(" ".join(given.title.split()), given.edition.strip())
    to.access = astuple(access) if (access := given.access(user)) else None
    return Status(202, _described(start_import(files, to, user, publish=given.publish), user))


@records.router.post("/records", response=answers(Job, 202), auth=Token())
def upload_records(request: HttpRequest, files: File[list[UploadedFile]], given: Form[RecordsUpload]) -> Status[Any]:
    """A file replaces the record of its name. A new collection needs a sign-in, unless it is said otherwise."""
    from records.intake import start_upload_intake

    user = permitted(request, "records.add_recordset")
    return Status(202, _described(start_upload_intake(files, given.collection, user, given.access(user)), user))


@router.get("/jobs/{id}", response=answers(Job))
def get_job(request: HttpRequest, id: Annotated[int, Path(ge=1, le=2**31)]) -> dict[str, Any]:
    return _described(get_object_or_404(jobs_for(request.user), pk=id), request.user)


def _described(job: StoredJob, user: Any) -> dict[str, Any]:
    progress, imported = progress_of(job), visible_manuals(user).filter(pk=job.result.get("manual"))
    return {
        "id": job.pk,
        "title": job.title,
        "state": "running" if progress.is_going and job.state == job.State.DONE else str(job.state),
        "percent": progress.percent,
        "error": job.error,
        "summary": job.result.get("summary", ""),
        "warnings": job.result.get("warnings", []),
        "manual": imported.values_list("slug", flat=True).first(),
    }
