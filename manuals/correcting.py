"""What a librarian can do to a published section by hand: correct, write, move and delete."""

from dataclasses import dataclass
from typing import Literal
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F

from core import pending
from core.errors import Refusal
from core.history import name_of, record
from core.models import Item, Key
from core.text.wording import wording_hash
from manuals.keys import new_key
from manuals.models import Edit, Edition, EditReview, Section
from manuals.reading.plain import cleaned, text_of
from manuals.structure import delete_items, lock_manual, mend_trails, order_of, put_in_order, reindex_keys, trail_below

Where = Literal["before", "after", "inside"]  # inside: as its last subsection


@dataclass(frozen=True)
class Content:
    number: str
    title: str
    html: str


def snapshot(section: Section) -> dict[str, str]:
    return {"number": section.number, "title": section.item.title, "html": section.html, "hash": section.item.hash}


def content_of(stored: dict[str, str]) -> Content:
    return Content(stored["number"], stored["title"], stored["html"])


@transaction.atomic
def correct_section(section: Section, content: Content, user: User | None, reason: str = "") -> None:
    """`section` is as the librarian saw it."""
    fresh = _locked(section)
    before = snapshot(fresh)
    if before != snapshot(section):
        raise Refusal(
            "Someone else has changed this section since you opened it. Open it again, and repeat your change."
        )
    html = cleaned(content.html)
    # Text that only went through the editor is no correction.
    html = next((known["html"] for known in (before, fresh.imported) if known and cleaned(known["html"]) == html), html)
    set_content(fresh, Content(content.number, content.title, html))
    if snapshot(fresh) != before:
        _note(fresh, Edit.Kind.CORRECTED, user, reason, before, snapshot(fresh))


def set_content(section: Section, content: Content) -> None:
    before = snapshot(section)
    if content == content_of(before):
        return
    imported = section.imported or before
    item = section.item
    item.title, section.number = content.title, content.number
    if content.html != section.html:
        section.html, item.text = content.html, text_of(content.html)
        item.hash = imported["hash"] if content.html == imported["html"] else wording_hash(item.text)
    section.imported = None if section.hand_written or content == content_of(imported) else imported
    item.save()
    section.save()
    if (content.number, content.title) != (before["number"], before["title"]):
        mend_trails(order_of(section.with_subsections()))
    pending.queue_changed([item.pk])
    Edition.objects.filter(pk=section.edition_id).update(from_blocks=False)


@transaction.atomic
def write_section(beside: Section, where: Where, content: Content, user: User | None, reason: str = "") -> Section:
    beside = _locked(beside)
    key = Key.objects.create(id=new_key("", uuid4().hex))
    section = insert_section(beside, where, key.id, Content(content.number, content.title, cleaned(content.html)))
    _note(section, Edit.Kind.WRITTEN, user, reason, {}, snapshot(section))
    return section


def insert_section(beside: Section, where: Where, key: str, content: Content) -> Section:
    edition, text = beside.edition, text_of(content.html)
    parent = beside if where == "inside" else beside.parent
    order = order_of(edition.sections.all())
    at = _index(order, beside, where)
    item = Item.objects.create(
        key_id=key, collection_id=edition.collection_id, title=content.title, text=text, hash=wording_hash(text)
    )
    trail = trail_below(parent)
    section = Section(
        item=item, edition=edition, source=beside.source, parent=parent, trail=trail, depth=len(trail) + 1
    )
    section.number, section.html, section.place, section.hand_written = content.number, content.html, key, True
    section.position = len(order)
    section.save()
    _reorder(edition, [*order[:at], item.pk, *order[at:]])
    pending.queue_changed([item.pk])
    reindex_keys([key])
    return Section.objects.get(pk=item.pk)


@transaction.atomic
def move_section(section: Section, beside: Section, where: Where, user: User | None, reason: str = "") -> None:
    """With its subsections."""
    section, beside = _locked(section), _locked(beside)
    moved = order_of(section.with_subsections())
    if beside.pk in moved or beside.edition_id != section.edition_id:
        raise Refusal("A section can move only within its edition, and not into itself.")
    order = order_of(section.edition.sections.all())
    at, leaving = _index(order, beside, where), set(moved)
    before, after = ([pk for pk in part if pk not in leaving] for part in (order[:at], order[at:]))
    Section.objects.filter(pk=section.pk).update(parent=beside if where == "inside" else beside.parent)
    _reorder(section.edition, before + moved + after)
    mend_trails(moved)
    _note(
        section,
        Edit.Kind.MOVED,
        user,
        reason or f"It was put {where} “{beside}”.",
        snapshot(section),
        snapshot(section),
    )


@transaction.atomic
def delete_section(section: Section, user: User | None, reason: str = "") -> None:
    """With its subsections. Their text stays in the history."""
    section = _locked(section)
    doomed = list(section.with_subsections().select_related("item"))
    if len(doomed) == section.edition.sections.count():
        raise Refusal("That is all there is in this edition. Delete the manual, or take the edition back, instead.")
    _note(section, Edit.Kind.DELETED, user, reason, snapshot(section), {})
    texts = {f"{it.item.key_id} {it}": it.item.text for it in doomed}  # they have no page left to show a history on
    record(user, section.edition.manual, f"Kept the text of the deleted “{section}”", texts)
    details = {"edition": section.edition, "kind": Edit.Kind.DELETED_WITH_PARENT, "who": name_of(user)}
    Edit.objects.bulk_create(Edit(key_id=it.item.key_id, before=snapshot(it), **details) for it in doomed[1:])
    delete_items(it.pk for it in doomed)
    _count_change(section.edition)


@transaction.atomic
def settle_review(review: EditReview, user: User | None) -> None:
    review.settled = True
    review.save()
    record(user, review.edition.manual, f"Reviewed for the {review.edition.label}: {review.edit}")


def _locked(section: Section) -> Section:
    lock_manual(section.edition.manual_id)
    fresh = Section.objects.filter(pk=section.pk, edition=section.edition_id).select_related("item").first()
    if fresh is None:
        raise Refusal("That section has been deleted or replaced in the meantime.")
    return fresh


def _index(order: list[int], beside: Section, where: Where) -> int:
    return order.index(beside.pk) + (0 if where == "before" else beside.with_subsections().count())


def _reorder(edition: Edition, order: list[int]) -> None:
    put_in_order(edition, order)
    _count_change(edition)


def _count_change(edition: Edition) -> None:
    Edition.objects.filter(pk=edition.pk).update(changes=F("changes") + 1, from_blocks=False)


def _note(
    section: Section, kind: Edit.Kind, user: User | None, reason: str, before: dict[str, str], after: dict[str, str]
) -> None:
    details = {"key_id": section.item.key_id, "edition": section.edition, "who": name_of(user), "reason": reason}
    edit = Edit.objects.create(kind=kind, before=before, after=after, **details)
    record(user, section.edition.manual, f"{edit} in “{section.edition.manual}”")
