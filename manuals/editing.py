"""The changes that a librarian can make to a manual that is there."""

from collections.abc import Iterable
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction

from core.history import record
from core.models import Collection
from core.storage import delete_folder
from core.text.slugs import free_slug
from manuals.memos import delete_memo
from manuals.models import Edition, Manual, Memo, SourceFile
from manuals.structure import delete_items, lock_manual


@transaction.atomic
def describe_manual(manual: Manual, edition: Edition, user: User | None) -> None:
    fields = ["year", "manual__title", "manual__short_names", "manual__publisher", "manual__authority"]
    stored = Edition.objects.filter(pk=edition.pk).values(*fields)
    before = stored.get()
    if manual.latest_edition is None:  # nobody has its address yet
        manual.slug = free_slug(manual.title, set(Manual.objects.exclude(pk=manual.pk).values_list("slug", flat=True)))
    manual.save()
    edition.save(update_fields=["year"])
    record(user, manual, f"Changed the details of “{manual}”", before, stored.get())


@transaction.atomic
def delete_manual(manual: Manual, user: User | None) -> None:
    lock_manual(manual.pk)
    record(user, manual, f"Deleted the manual “{manual}”")
    delete_sources(SourceFile.objects.filter(edition__manual=manual))
    for memo in Memo.objects.filter(edition__manual=manual):
        delete_memo(memo, user)
    Collection.objects.filter(edition__manual=manual).delete()
    manual.delete()


def delete_sources(sources: Iterable[SourceFile]) -> None:
    """With their sections and, once the transaction is committed, their stored files."""
    for source in sources:
        delete_items(source.sections.values_list("pk", flat=True))
        transaction.on_commit(partial(delete_folder, source.folder), robust=True)
        SourceFile.objects.filter(pk=source.pk).delete()
