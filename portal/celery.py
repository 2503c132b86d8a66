"""The Celery app: `celery -A portal.celery worker`. A message holds only a job's id, so losing one loses nothing."""

import logging
import os

from celery import Celery
from kombu.exceptions import OperationalError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
log = logging.getLogger(__name__)

app = Celery("milepost", broker=os.environ.get("REDIS_URL"))
app.conf.update(
    # The job table's leases bring back lost work, so Celery need not: its own redelivery would only double messages.
    worker_prefetch_multiplier=1,
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={"socket_connect_timeout": 2, "max_retries": 0},
)


@app.task(name="milepost.run_job")  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    from core.jobs import runner  # Django is not set up until the worker has started

    runner.run(job_id)


def send(job_id: int, priority: int) -> None:
    try:
        run_job.apply_async(
            [job_id], priority=0 if priority > 0 else 9 if priority < 0 else 3
        )  # on Redis, 0 comes first
    except OperationalError as error:
        log.error("Redis is not answering, so job %s will be sent later: %s", job_id, error)
