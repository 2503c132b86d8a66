"""One worker's hold on a job."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.jobs.queue import LEASE, new_lease
from core.models import Job

log = logging.getLogger(__name__)

Watcher = Callable[[float, str], None]
SECONDS_BETWEEN_REPORTS = 0.3  # each report is a write


class Outdated(Exception):
    """The job has been cancelled, or has gone to another worker."""


def done() -> dict[str, Any]:
    """The values that end a job."""
    return {"state": Job.State.DONE, "progress": 1, "step": "", "error": "", "changed": timezone.now()}


class Attempt:
    """What a job's function is given. The function does one slice of work, and returns whether more remains."""

    def __init__(self, job: Job, watcher: Watcher | None = None) -> None:
        self.job = job
        self.watcher = watcher
        self._reported = 0.0

    @property
    def row(self) -> QuerySet[Job]:
        """The job's row, for as long as this attempt is the current one."""
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=Job.State.RUNNING)

    def report(self, progress: float, step: str) -> None:
        if self.watcher:
            self.watcher(progress, step)
        if time.monotonic() - self._reported > SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            if not self.row.update(progress=progress, step=step):
                raise Outdated

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that only the current attempt can begin, and during which it stays current."""
        with transaction.atomic():
            if not self.row.update(lease=new_lease()):
                raise Outdated
            yield
            self.row.update(lease=new_lease())

    def conclude(self, result: dict[str, Any]) -> None:
        """Call this inside the last `writing`, so that the job is done exactly if its output is stored."""
        self.row.update(**done(), result=result)

    @contextmanager
    def keeping_lease(self) -> Iterator[None]:
        finished = threading.Event()

        def renew() -> None:
            while not finished.wait(LEASE.total_seconds() / 4):
                try:
                    self.row.update(lease=new_lease())
                except DatabaseError as error:
                    log.warning("Job %s could not renew its lease: %s", self.job.pk, error)
                finally:
                    connection.close()

        threading.Thread(target=renew, daemon=True).start()
        try:
            yield
        finally:
            finished.set()
