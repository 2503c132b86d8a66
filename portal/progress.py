"""How far a job is, for its user: it is not over until the pipeline has followed."""

from typing import NamedTuple

from core.models import Job
from core.pending import owed_by_pipeline
from manuals.models import Section
from portal import pipeline

OWN_SHARE = 0.9  # of the bar; the rest is for tagging and indexing


class Progress(NamedTuple):
    percent: int
    step: str
    is_going: bool


def progress_of(job: Job) -> Progress:
    if job.state != Job.State.DONE:
        step = job.step or ("Waiting for a worker" if job.state == Job.State.QUEUED else "Working")
        return Progress(int(100 * OWN_SHARE * job.progress), step, job.state in Job.GOING)
    left = _share_left(job)
    return Progress(int(100 - 100 * (1 - OWN_SHARE) * left), "Tagging and indexing" * (left > 0), left > 0)


def _share_left(job: Job) -> float:
    if "sources" not in job.result:
        return float(pipeline.has_work())
    sections = Section.objects.filter(source__in=job.result["sources"])
    waiting = owed_by_pipeline().filter(item_id__in=sections.values("pk")).values("item_id").distinct().count()
    return waiting and waiting / sections.count()
