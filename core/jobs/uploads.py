"""Files that wait for a job. They outlast a failure, so that the job can be tried again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from core.errors import Refusal
from core.jobs.attempt import Attempt
from core.storage import delete_folder

FOLDER = "uploads"


def new_upload() -> str:
    """A folder in the file store, for a job's argument "upload"."""
    return f"{FOLDER}/{uuid4().hex}"


def keep_upload(file: "File[bytes]") -> str:
    default_storage.save(file_in(upload := new_upload()), file)
    return upload


def file_in(upload: str) -> str:
    return f"{upload}/file"


@contextmanager
def using_upload(attempt: Attempt) -> Iterator[str]:
    """For a job that is done in one slice. Gives the file's name in the store."""
    discard = partial(delete_folder, attempt.job.arguments["upload"])
    with discarding_if_refused(attempt, lambda: transaction.on_commit(discard, robust=True)):
        yield file_in(attempt.job.arguments["upload"])
    discard()


@contextmanager
def discarding_if_refused(attempt: Attempt, discard: Callable[[], object]) -> Iterator[None]:
    """Trying again would not help a file that is refused, and a command's user has the file still."""
    try:
        yield
    except (Refusal, KeyboardInterrupt):
        with attempt.writing():
            discard()
            attempt.row.update(can_retry=False)
        raise
