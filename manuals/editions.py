"""The order of a manual's editions, and their details."""

from datetime import date

from django.contrib.auth.models import User
from django.db import transaction

from core import pending
from core.errors import Refusal
from core.history import record
from core.models import Collection, Item, Pending
from manuals.keys import rematch
from manuals.models import Edition, Manual
from manuals.structure import lock_manual

YEARS = range(1800, 2201)


def year_in(name: str) -> int | None:
    return int(name) if name.isdecimal() and len(name) == 4 and int(name) in YEARS else None


def locked_draft(draft: Edition) -> Edition:
    """The draft as it is now, with its manual locked until the transaction ends."""
    lock_manual(draft.manual_id)
    fresh = Edition.objects.filter(pk=draft.pk, collection__status=Collection.Status.DRAFT).first()
    if fresh is None:
        raise Refusal("This draft has been published or discarded in the meantime.")
    return fresh


def reorder_editions(manual: Manual) -> None:
    """By effective date, or a name that is a year. One with neither follows the one that was added before it.

    Each draft is then matched with the published edition that it follows.
    """
    editions = list(manual.editions.filter(partial=False).select_related("collection").order_by("pk"))
    dates, latest = {}, date.min
    for edition in editions:
        year = year_in(edition.name)
        dates[edition] = edition.effective or (date(year, 1, 1) if year else latest)
        latest = max(latest, dates[edition])
    editions.sort(key=dates.__getitem__)
    moved = [edition for rank, edition in enumerate(editions, 1) if edition.rank and edition.rank != rank]
    if moved:
        pending.queue(Pending.Stage.INDEX, Item.objects.filter(section__edition__in=moved).values_list("pk", flat=True))
    published = [edition for edition in editions if not edition.is_draft]
    for rank, edition in enumerate(editions, 1):
        edition.rank = rank
    for edition in editions:
        before = [other for other in published if other.rank < edition.rank]
        base = (before[-1] if before else next(iter(published), None)) if edition.is_draft else edition.base
        rebased, edition.base = edition.base != base, base
        edition.save(update_fields=["rank", "base"])
        if rebased:
            rematch(edition)


@transaction.atomic
def describe_edition(edition: Edition, user: User | None, in_force: bool | None = None) -> None:
    """Store its name, number, dates and, for one that is published, whether it is in force."""
    lock_manual(edition.manual_id)
    fields = ["name", "number", "effective", "year"]
    twins = edition.manual.published_editions.filter(name__iexact=edition.name).exclude(pk=edition.pk)
    if edition.name and twins.exists():
        raise Refusal(f"“{edition.manual}” has an edition called “{edition.name}” already.")
    stored = Edition.objects.filter(pk=edition.pk).values_list(*fields, "collection__status")
    before = list(map(str, stored.get()))
    edition.save(update_fields=fields)
    if in_force is not None:
        published = Collection.objects.filter(pk=edition.collection_id).exclude(status=Collection.Status.DRAFT)
        published.update(status=Collection.Status.IN_FORCE if in_force else Collection.Status.SUPERSEDED)
    reorder_editions(edition.manual)
    if before != (after := list(map(str, stored.get()))):
        record(user, edition.manual, f"Changed the details of the {edition.label} of “{edition.manual}”", before, after)


@transaction.atomic
def decide_match(draft: Edition, section: int, key: str, user: User | None) -> None:
    """Say which earlier section a section of a draft is: the one with this key, or none if it is empty."""
    draft = locked_draft(draft)
    chosen = draft.sections.filter(pk=section).first()
    if chosen is None or (key and not (draft.base and draft.base.sections.filter(item__key=key).exists())):
        raise Refusal("That section is no longer there.")
    draft.matches = {other: its for other, its in draft.matches.items() if not key or its != key} | {str(section): key}
    draft.save(update_fields=["matches"])
    rematch(draft)
    record(user, draft.manual, f"Corrected the match of “{chosen}” in a draft", after=key)
