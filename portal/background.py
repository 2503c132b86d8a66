"""What `serve` keeps running beside the web server: the watch over lost work and, without Redis, the jobs."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone

from core.jobs import runner
from core.jobs.queue import pipeline_job, recover, wake, wake_pipeline
from core.models import Job
from portal import pipeline
from portal.upkeep.tidying import tidy
from search.meaning import embedding
from search.suggesting import lexicon

log = logging.getLogger(__name__)

POLL_SECONDS = 0.2
WATCH_SECONDS = 2
RETRY_AFTER = timedelta(seconds=5)  # for the pipeline, when the search engine was down
INDEX_CHECK_SECONDS = 30
TIDY_SECONDS = 3600


def start() -> None:
    _repeat(watch, WATCH_SECONDS)
    _repeat(pipeline.check_index, INDEX_CHECK_SECONDS)
    _repeat(check_follow_ups, INDEX_CHECK_SECONDS)
    _repeat(tidy, TIDY_SECONDS)
    if not settings.REDIS_URL:
        # One thread is kept for urgent jobs, so that a long import never holds up a synonym.
        _repeat(lambda: run_next(urgent_only=True), POLL_SECONDS)
        _repeat(run_next, POLL_SECONDS)


def run_next(urgent_only: bool = False) -> bool:
    queued = Job.objects.filter(state=Job.State.QUEUED)
    queued = queued.filter(priority__gt=0) if urgent_only else queued
    job_id = queued.order_by("-priority", "lease").values_list("pk", flat=True).first()
    return job_id is not None and runner.run(job_id)


def watch() -> None:
    recover()
    job = pipeline_job()
    failed_a_while_ago = job.state == Job.State.FAILED and job.changed + RETRY_AFTER < timezone.now()
    if (job.state == Job.State.DONE or failed_a_while_ago) and pipeline.has_work():
        wake_pipeline()


def check_follow_ups() -> None:
    """For work that no change announces: the model has arrived, a derived file was lost, or a job failed."""
    if embedding.has_work():
        wake("embed")
    if lexicon.is_behind():
        wake("lexicon")


def _repeat(step: Callable[[], bool | None], pause: float) -> None:
    """Call `step` for ever in a thread, with a pause unless it says that it found work."""

    def loop() -> None:
        while True:
            try:
                if step():
                    continue
            except Exception:
                log.exception("Background work failed and will be tried again")
                connection.close()
                time.sleep(WATCH_SECONDS)
            time.sleep(pause)

    threading.Thread(target=loop, daemon=True).start()
