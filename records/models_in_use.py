"""Which trained model is in use, for a facet's content types or for the fields."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet

from core import pending
from core.history import name_of, record
from core.jobs.attempt import Attempt
from core.jobs.queue import enqueue
from core.models import Item, Job, Pending
from records.models import RecordModel

FORMAT = 1  # raise it when the features of either kind of model change; a model of another format is not used
HELD_OUT = 5  # one example in so many is kept for the test


def models_of(facet: int | None) -> QuerySet[RecordModel]:
    """The latest first."""
    return RecordModel.objects.filter(facet=facet, format=FORMAT).defer("data").order_by("-pk")


def model_in_use(facet: int | None) -> RecordModel | None:
    return models_of(facet).filter(in_use=True).first()


def start_training(kind: str, title: str, arguments: dict[str, Any], user: User | None, here: bool = False) -> Job:
    going = Job.objects.filter(
        kind=kind, user=user, arguments=arguments, state__in=[Job.State.QUEUED, Job.State.RUNNING]
    )
    return (not here and going.first()) or enqueue(kind, title, arguments, user, here=here)


def conclude_training(attempt: Attempt, new: RecordModel, data: Callable[[], bytes], page: str) -> None:
    """`new.in_use` says whether it is adopted."""
    new.who, new.format, new.data = name_of(attempt.job.user), FORMAT, data() if new.in_use else b""
    with attempt.writing():
        if new.in_use:
            RecordModel.objects.filter(facet=new.facet_id, in_use=True).update(in_use=False, data=b"")
            items = Item.objects.filter(record__isnull=False) if new.facet_id else Item.objects.all()
            pending.queue(
                Pending.Stage.TAG if new.facet_id else Pending.Stage.EXTRACT, items.values_list("pk", flat=True)
            )
        new.save()
        record(attempt.job.user, new, f"{attempt.job.title}: {new.outcome}")
        attempt.conclude({"summary": new.outcome.removesuffix("."), "next": {"url": page, "label": "See the figures"}})
