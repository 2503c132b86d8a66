"""Running jobs. Celery workers, the embedded worker and commands all come through here."""

import logging
import os
import socket
import time

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from core.errors import DISK_FULL, Refusal, is_disk_full
from core.jobs.attempt import Attempt, Outdated, Watcher, done
from core.jobs.queue import dispatch, new_lease, queued, recover
from core.models import Job

log = logging.getLogger(__name__)


def run(job_id: int, watcher: Watcher | None = None) -> bool:
    """Run one slice of a queued job. False if it is not queued, as when a message arrives twice."""
    row = Job.objects.filter(pk=job_id)
    with transaction.atomic():
        claim = {"state": Job.State.RUNNING, "lease": new_lease(), "worker": f"{socket.gethostname()} {os.getpid()}"}
        waiting, now = row.filter(state=Job.State.QUEUED), timezone.now()
        if not waiting.update(**claim, attempt=F("attempt") + 1, woken=False, claimed=now, changed=now):
            return False
        attempt = Attempt(row.get(), watcher)
    more = _slice(attempt)
    # `woken` is tested in the statement that ends the job, so that no wake-up falls between the two.
    if not more and attempt.row.filter(woken=False).update(**done()):
        return True
    if attempt.row.update(**queued(), error=""):
        dispatch(attempt.job)
    return True


def run_or_wait(job_id: int, watcher: Watcher | None = None) -> None:
    """For a command that needs a job done, which a worker may be at."""
    if not run(job_id, watcher):
        time.sleep(0.05)
        recover()


def run_here(job: Job, watcher: Watcher | None = None) -> Job:
    """Run a job that was enqueued with `here` to its end."""
    attempt = Attempt(job, watcher)
    try:
        while _slice(attempt):
            pass
    except KeyboardInterrupt:
        attempt.row.update(state=Job.State.FAILED, error="It was interrupted.")
        raise
    job.refresh_from_db()
    if job.state != Job.State.DONE:
        raise Refusal(job.error or "A background worker has taken the job over.")
    return job


def _slice(attempt: Attempt) -> bool:
    try:
        with attempt.keeping_lease():
            return bool(import_string(settings.JOBS[attempt.job.kind])(attempt))
    except Outdated:
        log.warning("Job %s was cancelled, or has gone to another worker", attempt.job.pk)
        return False
    except Refusal as refusal:
        error = DISK_FULL if is_disk_full(refusal) else str(refusal)
    except Exception as fault:
        log.exception("Job %s failed", attempt.job.pk)
        error = f"Milepost could not finish this ({type(fault).__name__}). The server's log has the details."
        error = DISK_FULL if is_disk_full(fault) else error
    attempt.row.update(state=Job.State.FAILED, error=error, changed=timezone.now())
    return False
