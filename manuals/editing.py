"""The changes that a librarian can make to a manual that is there."""

from collections.abc import Iterable
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction

from core.history import record
from core.models import Collection
from core.storage import delete_folder
from core.text.slugs import free_slug
from manuals.models import Edition, Manual, Section, SourceFile
from manuals.sections import delete_items


@transaction.atomic
def describe_manual(manual: Manual, edition: Edition, user: User | None) -> None:
    fields = ["name", "year", "manual__title", "manual__short_names", "manual__publisher"]
    stored = Edition.objects.filter(pk=edition.pk).values(*fields)
    before = stored.get()
    if manual.latest_edition is None:  # nobody has its address yet
        manual.slug = free_slug(manual.title, set(Manual.objects.exclude(pk=manual.pk).values_list("slug", flat=True)))
    manual.save()
    edition.save()
    record(user, manual, f"Changed the details of “{manual}”", before, stored.get())


@transaction.atomic
def delete_manual(manual: Manual, user: User | None) -> None:
    Manual.objects.select_for_update().get(pk=manual.pk)
    record(user, manual, f"Deleted the manual “{manual}”")
    delete_sources(SourceFile.objects.filter(edition__manual=manual))
    Collection.objects.filter(edition__manual=manual).delete()
    manual.delete()


@transaction.atomic
def delete_chapter(chapter: Section, user: User | None) -> None:
    """Delete a top section with all below it. Its file goes too, unless other chapters come from it."""
    manual = Manual.objects.select_for_update().get(pk=chapter.edition.manual_id)
    record(user, manual, f"Deleted “{chapter}” from “{manual}”")
    delete_items(chapter.with_subsections().values_list("pk", flat=True))
    delete_sources(chapter.edition.sources.filter(sections=None))


def delete_sources(sources: Iterable[SourceFile]) -> None:
    """With their sections and, once the transaction is committed, their stored files."""
    for source in sources:
        delete_items(source.sections.values_list("pk", flat=True))
        transaction.on_commit(partial(delete_folder, source.folder), robust=True)
        SourceFile.objects.filter(pk=source.pk).delete()
