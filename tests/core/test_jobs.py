from datetime import timedelta

import pytest
from django.utils import timezone

from core.errors import Refusal
from core.jobs import queue, runner
from core.models import Job, Key

STEPS = []


def scripted(attempt):
    return STEPS.pop(0)(attempt)


@pytest.fixture
def job(transactional_db, settings):
    settings.JOBS = {"scripted": f"{__name__}.scripted", "pipeline": f"{__name__}.scripted"}
    yield queue.enqueue("scripted", "A job", {}, None)
    assert not STEPS


def state(job):
    job.refresh_from_db()
    return job.state


def lose_worker(job):
    Job.objects.filter(pk=job.pk).update(state="running", lease=timezone.now() - timedelta(seconds=1))
    queue.recover()


def test_a_job_runs_in_slices_and_a_second_message_does_nothing(job):
    STEPS.extend([lambda attempt: True, lambda attempt: False])
    assert runner.run(job.pk)
    assert state(job) == "queued"
    assert runner.run(job.pk)
    assert state(job) == "done"
    assert not runner.run(job.pk)


def test_a_refusal_is_the_jobs_error(job):
    def refuse(attempt):
        raise Refusal("The file is empty.")

    STEPS.append(refuse)
    runner.run(job.pk)
    assert (state(job), job.error) == ("failed", "The file is empty.")


def test_a_worker_whose_job_went_to_another_cannot_write(job):
    def write(name):
        def step(attempt):
            with attempt.writing():
                Key.objects.create(id=name)

        return step

    def stall(attempt):
        lose_worker(job)
        runner.run(job.pk)
        write("outdated")(attempt)

    STEPS.extend([stall, write("current")])
    runner.run(job.pk)
    assert state(job) == "done"
    assert [key.id for key in Key.objects.all()] == ["current"]


def test_a_job_that_keeps_killing_its_worker_fails(job):
    states = []
    for _ in range(queue.MOST_LOST_ATTEMPTS):
        lose_worker(job)
        states.append(state(job))
    assert states == ["queued", "queued", "failed"]


def test_the_pipeline_runs_again_if_it_is_woken_while_it_runs(job):
    queue.wake_pipeline()
    STEPS.append(lambda attempt: queue.wake_pipeline())
    runner.run(queue.pipeline_job().pk)
    assert queue.pipeline_job().state == "queued"
