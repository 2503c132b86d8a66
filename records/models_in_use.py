"""Which trained model is in use, for a facet's content types or for the fields."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar, cast
from zlib import crc32

from django.db.models import QuerySet

from core import pending
from core.history import name_of, record
from core.jobs.attempt import Attempt
from core.models import Item, Pending
from records.models import RecordModel

FORMAT = 1  # raise it when the features of either kind of model change; a model of another format is not used
HELD_OUT = 5  # one example in so many is kept for the test

T = TypeVar("T")


def models_of(facet: int | None) -> QuerySet[RecordModel]:
    """The latest first."""
    return RecordModel.objects.filter(facet=facet, format=FORMAT).defer("data").order_by("-pk")


def model_in_use(facet: int | None) -> RecordModel | None:
    return models_of(facet).filter(in_use=True).first()


def loaded_model(facet: int | None, read: Callable[[bytes], T]) -> T | None:
    """The one in use. Each process reads it once."""
    return cast(T | None, _loaded(stored.pk, stored.when, read)) if (stored := model_in_use(facet)) else None


@lru_cache(maxsize=5)
def _loaded(pk: int, when: object, read: Callable[[bytes], object]) -> object:
    data = RecordModel.objects.filter(pk=pk).values_list("data", flat=True).first()
    return read(bytes(data)) if data else None


def is_held_out(wording: str) -> bool:
    """By the hash of a text, so that it is always the same ones, and copies stay together."""
    return crc32(wording.encode()) % HELD_OUT == 0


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
