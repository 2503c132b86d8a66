"""Running jobs. Celery workers, the embedded worker and commands all come through here."""

import logging
import time

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils.module_loading import import_string

from core.errors import Refusal
from core.jobs.attempt import Attempt, Outdated, Watcher
from core.jobs.queue import dispatch, new_lease, recover
from core.models import Job

log = logging.getLogger(__name__)


def run(job_id: int, watcher: Watcher | None = None) -> bool:
    """Run one slice of a queued job. False if it is not queued, as when a message arrives twice."""
    row = Job.objects.filter(pk=job_id)
    with transaction.atomic():
        queued = row.filter(state=Job.State.QUEUED)
        if not queued.update(state=Job.State.RUNNING, attempt=F("attempt") + 1, lease=new_lease(), woken=False):
            return False
        attempt = Attempt(row.get(), watcher)
    more = _slice(attempt)
    # `woken` is tested in the statement that ends the job, so that no wake-up falls between the two.
    if not more and attempt.row.filter(woken=False).update(state=Job.State.DONE, progress=1, step="", error=""):
        return True
    if attempt.row.update(state=Job.State.QUEUED, lease=new_lease(), error=""):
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
        log.warning("Job %s has gone to another worker", attempt.job.pk)
        return False
    except Refusal as refusal:
        error = str(refusal)
    except Exception as fault:
        log.exception("Job %s failed", attempt.job.pk)
        error = f"Milepost could not finish this ({type(fault).__name__}). The server's log has the details."
    attempt.row.update(state=Job.State.FAILED, error=error, lease=new_lease())
    return False
