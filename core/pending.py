"""Telling the pipeline that items have changed."""

from collections.abc import Collection, Iterable

from django.db.models import QuerySet

from core.jobs.queue import wake_pipeline
from core.models import Item, Pending


def owed_by_pipeline() -> QuerySet[Pending]:
    return Pending.objects.filter(stage__in=[Pending.Stage.TAG, Pending.Stage.INDEX, Pending.Stage.LINK])


def queue(stage: Pending.Stage, item_ids: Iterable[int]) -> None:
    """Call this in the transaction that makes the change."""
    if Pending.objects.bulk_create([Pending(item_id=item_id, stage=stage) for item_id in item_ids], batch_size=5000):
        wake_pipeline()


def queue_changed(item_ids: Collection[int]) -> None:
    """For items whose text is new."""
    queue(Pending.Stage.EMBED, item_ids)
    queue(Pending.Stage.LINK, item_ids)
    queue(Pending.Stage.TAG, item_ids)


def lock_items(item_ids: Iterable[int]) -> set[int]:
    """Those of the items that exist. They cannot be deleted or tagged by anyone else until the transaction ends."""
    return set(Item.objects.filter(pk__in=item_ids).order_by("pk").select_for_update().values_list("pk", flat=True))
