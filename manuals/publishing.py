"""Putting a draft in force, or throwing it away."""

from collections import Counter

from django.contrib.auth.models import User
from django.db import transaction

from core import pending
from core.errors import Refusal
from core.history import record
from core.models import Collection, Item, Pending
from manuals.chapters import Chapter, arranged
from manuals.editing import delete_manual, delete_sources
from manuals.models import Edition, Manual
from manuals.reading.blocks import Document
from manuals.sections import OutlinedFile, delete_items, put_in_order, store_sections, stored_chapters


def locked_draft(draft: Edition) -> Edition:
    """The draft as it is now, with its manual locked until the transaction ends."""
    list(Manual.objects.select_for_update().filter(pk=draft.manual_id))
    fresh = Edition.objects.filter(pk=draft.pk, collection__status=Collection.Status.DRAFT).first()
    if fresh is None:
        raise Refusal("This draft has been published or discarded in the meantime.")
    return fresh


def outlined_files(draft: Edition) -> list[OutlinedFile]:
    return [OutlinedFile(source, Document.from_json(source.reading.document)) for source in draft.sources.all()]


@transaction.atomic
def publish_edition(draft: Edition, user: User | None) -> list[str]:
    """Returns what the librarian should know of it."""
    draft = locked_draft(draft)
    if not draft.sections.exists():
        raise Refusal("Every section of this draft is excluded, so there is nothing to publish.")
    latest = draft.manual.latest_edition
    if draft.partial and (latest is None or draft.base != latest):
        raise Refusal("The edition that these chapters were for is no longer the latest. Discard them and start again.")
    record(user, draft.manual, f"Published {', '.join(source.name for source in draft.sources.all())}")
    if latest and draft.partial:
        return _merge(draft, latest)
    if latest and draft.base != latest:  # another edition was published first, and its keys are the ones in use
        draft.base = latest
        draft.save()
        store_sections(draft, outlined_files(draft))
    in_force = Collection.objects.filter(edition__manual=draft.manual, status=Collection.Status.IN_FORCE)
    in_force.update(status=Collection.Status.SUPERSEDED)
    Collection.objects.filter(pk=draft.collection_id).update(status=Collection.Status.IN_FORCE)
    return []


def chapter_changes(draft: Edition) -> tuple[list[Chapter], list[str]]:
    """For a draft of some chapters: the edition's chapters once it is published, and what that replaces or doubles."""
    new = stored_chapters(draft)
    order, gone = arranged(stored_chapters(draft.base) if draft.base else [], new)
    notes = [f"This replaces the earlier “{chapter}”." for chapter in gone]
    uses = Counter(chapter.ordinal for chapter in order)
    doubled = [chapter for file in new for chapter in file.numbered if uses[chapter.ordinal] > 1]
    return order, notes + [f"“{chapter}” has the same number as another chapter." for chapter in doubled]


def _merge(draft: Edition, edition: Edition) -> list[str]:
    store_sections(draft, outlined_files(draft))  # for its keys: the edition may have changed since it was made
    chapters, notes = chapter_changes(draft)
    order = [pk for chapter in chapters for pk in chapter.sections]
    delete_items(set(edition.sections.values_list("pk", flat=True)).difference(order))
    delete_sources(edition.sources.filter(sections=None))
    pending.queue(Pending.Stage.INDEX, draft.sections.values_list("pk", flat=True))
    Item.objects.filter(collection=draft.collection_id).update(collection=edition.collection_id)
    draft.sections.update(edition=edition)
    draft.sources.update(edition=edition)
    put_in_order(edition, order)
    for position, file in enumerate(dict.fromkeys(chapter.file for chapter in chapters)):
        edition.sources.filter(pk=file).update(position=position)
    draft.collection.delete()
    return notes


@transaction.atomic
def discard_draft(draft: Edition, user: User | None) -> None:
    draft = locked_draft(draft)
    if draft.manual.editions.count() == 1:
        delete_manual(draft.manual, user)
        return
    record(user, draft.manual, f"Discarded a draft of “{draft.manual}”")
    delete_sources(draft.sources.all())
    draft.collection.delete()
