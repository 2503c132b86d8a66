"""Putting a draft in force, taking that back, and throwing a draft away."""

from collections import Counter

from django.contrib.auth.models import User
from django.db import transaction

from core.attachments import attached_to
from core.errors import Refusal
from core.history import record
from core.models import Collection
from manuals.carrying import carry_edits, plan_carrying
from manuals.changes import changes_between
from manuals.chapters import Chapter, arranged
from manuals.editing import delete_manual, delete_sources
from manuals.editions import locked_draft, reorder_editions
from manuals.keys import earlier_sections, rematch
from manuals.models import Edition, Memo, Publication, SourceFile
from manuals.structure import delete_items, lock_manual, order_of, put_in_order, stored_chapters, transfer

Status = Collection.Status


@transaction.atomic
def publish_edition(draft: Edition, user: User | None, keep_earlier: bool = False) -> list[str]:
    """Returns what the librarian should know of it. With `keep_earlier`, editions that are in force stay so."""
    draft = locked_draft(draft)
    if not draft.sections.exists():
        raise Refusal("Every section of this draft is excluded, so there is nothing to publish.")
    if draft.partial and not (draft.base and draft.base.is_in_force):
        raise Refusal("The edition that these chapters are for is not in force.")
    if not draft.partial and draft.name and draft.manual.published_editions.filter(name__iexact=draft.name).exists():
        raise Refusal(f"“{draft.manual}” has an edition called “{draft.name}” already. Give this one another name.")
    rematch(draft)  # the edition that it follows may have been edited since
    follows = draft.base is not None and (draft.partial or draft.base.rank < draft.rank)
    notes = carry_edits(draft) + stranded(draft) if follows else []
    publication = Publication(edition=draft, partial=draft.partial, sources=[file.pk for file in draft.sources.all()])
    if follows:
        publication.summary = changes_between(earlier_sections(draft), draft.sections.all()).summary
    record(user, draft.manual, f"Published {', '.join(source.name for source in draft.sources.all())}")
    if draft.base and draft.partial:
        notes += _exchange_chapters(draft, draft.base, publication)
    else:
        publication.earlier = draft.base if follows else None
        notes += _put_in_force(draft, publication, keep_earlier)
    publication.changes = publication.edition.changes
    publication.save()
    reorder_editions(publication.edition.manual)
    return notes


def stranded(draft: Edition) -> list[str]:
    """What people have attached to sections that the draft does not have."""
    gone = earlier_sections(draft).exclude(item__key__in=draft.collection.items.values("key"))
    names = {
        key: f"{number} {title}".strip()
        for key, number, title in gone.values_list("item__key", "number", "item__title")
    }
    return [
        f"“{names[key]}” has no successor, so these stay with it in the earlier text: {'; '.join(attached)}."
        for key, attached in attached_to(names).items()
    ]


def chapter_changes(draft: Edition) -> tuple[list[Chapter], list[str]]:
    """For a draft of some chapters: the edition's chapters once it is published, and what that replaces or doubles."""
    new = stored_chapters(draft)
    order, gone = arranged(stored_chapters(draft.base) if draft.base else [], new)
    notes = [f"This replaces the earlier “{chapter}”." for chapter in gone]
    uses = Counter(chapter.ordinal for chapter in order)
    doubled = [chapter for file in new for chapter in file.numbered if uses[chapter.ordinal] > 1]
    return order, notes + [f"“{chapter}” has the same number as another chapter." for chapter in doubled]


def _put_in_force(draft: Edition, publication: Publication, keep_earlier: bool) -> list[str]:
    in_force = draft.manual.published_editions.filter(collection__status=Status.IN_FORCE)
    outdated = not keep_earlier and in_force.filter(rank__gt=draft.rank).exists()
    if not keep_earlier and not outdated:
        publication.superseded = list(in_force.values_list("collection", flat=True))
        Collection.objects.filter(pk__in=publication.superseded).update(status=Status.SUPERSEDED)
    Collection.objects.filter(pk=draft.collection_id).update(status=Status.SUPERSEDED if outdated else Status.IN_FORCE)
    return [f"A later edition is in force, so the {draft.label} is kept as a superseded one."] * outdated


def _exchange_chapters(draft: Edition, edition: Edition, publication: Publication) -> list[str]:
    """The chapters that go out are kept, for the redline, for old links, and so that this can be taken back."""
    chapters, notes = chapter_changes(draft)
    order = [pk for chapter in chapters for pk in chapter.sections]
    publication.edition, publication.order = edition, order_of(edition.sections.all())
    publication.earlier = _holder(edition, Status.SUPERSEDED)
    transfer(sorted(set(publication.order).difference(order)), publication.earlier)
    transfer(order_of(draft.sections.all()), edition)
    draft.sources.update(edition=edition)
    draft.reviews.update(edition=edition)
    draft.edits.update(edition=edition)
    put_in_order(edition, order)
    for position, file in enumerate(dict.fromkeys(chapter.file for chapter in chapters)):
        SourceFile.objects.filter(pk=file).update(position=position)
    Edition.objects.filter(pk=edition.pk).update(from_blocks=False)
    draft.collection.delete()
    return notes


def _holder(edition: Edition, status: Status) -> Edition:
    collection = Collection.objects.create(status=status, readership_id=edition.manual.readership_id)
    details = {"name": edition.name, "year": edition.year, "from_blocks": False}
    return Edition.objects.create(manual=edition.manual, collection=collection, base=edition, partial=True, **details)


@transaction.atomic
def take_back(publication: Publication, user: User | None) -> Edition:
    """Undo a manual's last publication. What it brought is a draft again, which is returned."""
    lock_manual(publication.edition.manual_id)
    edition = Edition.objects.get(pk=publication.edition_id)
    if Publication.objects.filter(edition__manual=edition.manual).first() != publication:
        raise Refusal("Only the last thing that was published in a manual can be taken back.")
    record(user, edition.manual, f"Took back: {publication}")
    if publication.partial:
        draft = _take_back_chapters(publication, edition)
    else:
        draft = edition
        Collection.objects.filter(pk=edition.collection_id).update(status=Status.DRAFT)
        Collection.objects.filter(pk__in=publication.superseded).update(status=Status.IN_FORCE)
    publication.delete()
    reorder_editions(edition.manual)
    return draft


def _take_back_chapters(publication: Publication, edition: Edition) -> Edition:
    if edition.changes != publication.changes or publication.earlier is None:
        raise Refusal("Sections have been written, moved or deleted since. Import the earlier chapters again instead.")
    draft = _holder(edition, Status.DRAFT)
    transfer(order_of(edition.sections.exclude(pk__in=publication.order)), draft)
    SourceFile.objects.filter(pk__in=publication.sources).update(edition=draft)
    transfer(order_of(publication.earlier.sections.all()), edition)
    put_in_order(edition, publication.order)
    publication.earlier.collection.delete()
    edition.edits.filter(when__gt=publication.when, key__in=draft.collection.items.values("key")).update(edition=draft)
    edition.reviews.filter(edit__in=[it.edit for it in plan_carrying(draft) if it.obstacle]).update(edition=draft)
    return draft


@transaction.atomic
def discard_draft(draft: Edition, user: User | None) -> None:
    draft = locked_draft(draft)
    if draft.manual.editions.count() == 1:
        delete_manual(draft.manual, user)
        return
    if Memo.objects.filter(edition=draft).exists():
        raise Refusal("Memos amend this edition. Delete them first, or attach them to another edition.")
    record(user, draft.manual, f"Discarded a draft of “{draft.manual}”")
    delete_items(order_of(draft.sections.all()))
    delete_sources(draft.sources.all())
    draft.collection.delete()
    reorder_editions(draft.manual)
