"""Telling the pipeline that items have changed."""

from collections.abc import Collection, Iterable

from django.db.models import QuerySet

from core.jobs.queue import wake_pipeline
from core.models import Item, Pending
from core.queries import among, insert_rows


def owed_by_pipeline() -> QuerySet[Pending]:
    return Pending.objects.filter(stage__in=[it for it in Pending.Stage if it != Pending.Stage.EMBED])


def queue(stage: Pending.Stage, item_ids: Iterable[int]) -> None:
    """Call this in the transaction that makes the change."""
    if pass_on(stage, item_ids):
        wake_pipeline()


def pass_on(stage: Pending.Stage, item_ids: Iterable[int]) -> int:
    """For the pipeline itself, which needs no waking."""
    return insert_rows(Pending, ["item_id", "stage"], [(item_id, stage.value) for item_id in item_ids])


def queue_changed(item_ids: Collection[int]) -> None:
    """For items whose text is new."""
    queue(Pending.Stage.EMBED, item_ids)
    queue(Pending.Stage.LINK, item_ids)
    queue(Pending.Stage.TAG, item_ids)


def lock_items(item_ids: Iterable[int]) -> set[int]:
    """Those of the items that exist. They cannot be deleted or tagged by anyone else until the transaction ends."""
    return set(
        Item.objects.filter(pk__in=among(item_ids)).order_by("pk").select_for_update().values_list("pk", flat=True)
    )
