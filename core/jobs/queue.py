"""Putting jobs in the queue, and back in when a worker or a message is lost."""

import logging
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from core.models import Job

log = logging.getLogger(__name__)

LEASE = timedelta(seconds=settings.LEASE_SECONDS)  # how long a job waits for a lost worker or message
MOST_LOST_ATTEMPTS = 3  # a job that loses this many workers is probably what kills them


def new_lease() -> datetime:
    return timezone.now() + LEASE


def queued() -> dict[str, Any]:
    """The values that put a job in the queue."""
    return {"state": Job.State.QUEUED, "lease": new_lease(), "changed": timezone.now()}


def enqueue(
    kind: str, title: str, arguments: dict[str, Any], user: User | None, *, priority: int = 0, here: bool = False
) -> Job:
    """A job for the workers or, with `here`, one that is already claimed for `runner.run_here`."""
    job = Job(kind=kind, title=title, arguments=arguments, user=user, priority=priority, lease=new_lease())
    if here:
        job.state, job.attempt = Job.State.RUNNING, 1
    job.save()
    if not here:
        transaction.on_commit(lambda: dispatch(job))
    return job


def enqueue_once(kind: str, title: str, arguments: dict[str, Any], user: User | None, *, here: bool = False) -> Job:
    """Or the same job that this user has started, if it is not over."""
    going = Job.objects.filter(kind=kind, user=user, arguments=arguments, state__in=Job.GOING)
    return (not here and going.first()) or enqueue(kind, title, arguments, user, here=here)


def dispatch(job: Job) -> None:
    """Send the job's id to Celery. The embedded worker needs no message, as it watches the table."""
    if settings.REDIS_URL:
        import_string(settings.JOB_SENDER)(job.pk, job.priority)


def standing_job(kind: str) -> Job:
    """There is one of each kind, so one indexer runs at a time."""
    title, priority = settings.STANDING_JOBS[kind]
    defaults = {"title": title, "state": Job.State.DONE, "priority": priority}
    return Job.objects.get_or_create(kind=kind, standing=True, defaults=defaults)[0]


def pipeline_job() -> Job:
    return standing_job(Job.PIPELINE)


def wake_pipeline() -> None:
    wake(Job.PIPELINE)


def wake(kind: str) -> None:
    # After the commit, so that no change holds the job's row. If the process dies in between, `serve` finds the work.
    transaction.on_commit(lambda: _wake(kind), robust=True)


def _wake(kind: str) -> None:
    job = standing_job(kind)
    row = Job.objects.filter(pk=job.pk)
    row.update(woken=True)
    if row.filter(state__in=[Job.State.DONE, Job.State.FAILED]).update(**queued()):
        dispatch(job)


def recover() -> None:
    """Dispatch again every job whose lease has run out."""
    expired = Job.objects.filter(state__in=Job.GOING, lease__lt=timezone.now())
    for job in expired:
        unchanged = expired.filter(pk=job.pk, attempt=job.attempt)
        was_running = job.state == Job.State.RUNNING
        if was_running and not job.standing and job.lost_attempts + 1 >= MOST_LOST_ATTEMPTS:
            error = f"The worker stopped {MOST_LOST_ATTEMPTS} times during this job. It may have run out of memory."
            unchanged.update(state=Job.State.FAILED, error=error, changed=timezone.now())
            continue
        if was_running:
            log.warning("Job %s lost its worker and is queued again", job.pk)
        lost_attempts = F("lost_attempts") + int(was_running and not job.standing)
        if unchanged.update(**(queued() if was_running else {"lease": new_lease()}), lost_attempts=lost_attempts):
            dispatch(job)
