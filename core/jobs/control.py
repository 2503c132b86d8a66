"""What people do about jobs: cancel one, try one again, and see whether any worker is at them."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from core.errors import Refusal
from core.history import name_of, record
from core.jobs.queue import dispatch, queued
from core.models import Job
from core.visibility import OVERSEEING, Visitor

State = Job.State

RETRIED_FOR = timedelta(days=7)  # after which what was uploaded for a job is cleared away
LISTED_FOR = timedelta(days=90)
UNATTENDED = timedelta(minutes=2)


def jobs_for(user: Visitor) -> QuerySet[Job]:
    """Another's job may name a file or a manual that this user may not know of."""
    return (
        Job.objects.all() if user.has_perm(OVERSEEING) else Job.objects.filter(Q(user=user.pk or 0) | Q(standing=True))
    )


@transaction.atomic
def cancel_job(job: Job, user: User) -> None:
    """Its worker stops at its next write or report. What it has stored so far stays."""
    going = Job.objects.filter(pk=job.pk, state__in=Job.GOING, standing=False)
    if not going.update(state=State.CANCELLED, error=f"{name_of(user)} cancelled it.", changed=timezone.now()):
        raise Refusal("That job has ended, or is one that the site always needs.")
    record(user, job, f"Cancelled the job “{job}”")


@transaction.atomic
def retry_job(job: Job, user: User) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=Job.STOPPED, can_retry=True)
    if not stopped.update(**queued(), error="", lost_attempts=0):
        raise Refusal("That job is under way already, or its file is no longer kept.")
    record(user, job, f"Tried the job “{job}” again")
    transaction.on_commit(lambda: dispatch(job))


def forget_old_jobs() -> None:
    now, ended = timezone.now(), Job.objects.filter(standing=False).exclude(state__in=Job.GOING)
    ended.filter(changed__lt=now - RETRIED_FOR, can_retry=True).update(can_retry=False)
    ended.filter(changed__lt=now - LISTED_FOR).delete()


def is_unattended() -> bool:
    """Whether a job has waited for some minutes, in which no worker has done anything."""
    now, jobs = timezone.now(), Job.objects
    is_busy = jobs.filter(Q(state=State.RUNNING, lease__gt=now) | Q(claimed__gt=now - UNATTENDED)).exists()
    return not is_busy and jobs.filter(state=State.QUEUED, changed__lt=now - UNATTENDED).exists()
