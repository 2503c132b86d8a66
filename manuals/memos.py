"""Memos, and the sections that they amend."""

from collections.abc import Collection, Iterator
from functools import partial
from pathlib import PurePosixPath

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from core.history import record
from core.storage import delete_folder
from manuals.models import Amendment, Edition, Memo


@transaction.atomic
def save_memo(memo: Memo, keys: Collection[str], user: User | None) -> None:
    before = list(memo.amendments.values_list("key", flat=True)) if memo.pk else None
    memo.save()
    memo.amendments.all().delete()
    Amendment.objects.bulk_create(Amendment(memo=memo, key_id=key) for key in keys)
    record(user, memo, f"Attached “{memo}” to “{memo.edition.manual}”", before, list(keys))


@transaction.atomic
def delete_memo(memo: Memo, user: User | None) -> None:
    record(user, memo, f"Deleted the memo “{memo}”", list(memo.amendments.values_list("key", flat=True)))
    if memo.file:
        transaction.on_commit(partial(delete_folder, str(PurePosixPath(memo.file.name).parent)), robust=True)
    memo.delete()


def memos_for(edition: Edition) -> QuerySet[Memo]:
    """Those that amend it: issued for it or an earlier one, and not yet incorporated."""
    whole = edition.base if edition.partial and edition.base else edition
    issued = Memo.objects.filter(edition__manual=whole.manual_id, edition__rank__lte=whole.rank)
    incorporating = edition.manual.published_editions.filter(rank__lte=whole.rank)
    return issued.exclude(edition__collection__status="draft").exclude(incorporated_in__in=incorporating)


def amendments_of(keys: Collection[str]) -> Iterator[tuple[str, str]]:
    for amendment in Amendment.objects.filter(key__in=keys, memo__incorporated_in=None).select_related("memo"):
        yield amendment.key_id, f"the memo “{amendment.memo}”"
