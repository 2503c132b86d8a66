"""Keeping an edition's tree whole. Call these in a transaction, with the manual locked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from django.db.models import F, QuerySet

from core import pending
from core.models import Item, Pending
from manuals.chapters import Chapter, ChapterFile
from manuals.models import Edition, Manual, Section, SourceFile

BATCH = 1000


def lock_manual(manual: int) -> None:
    """Changes to one manual take turns."""
    list(Manual.objects.select_for_update().filter(pk=manual).values_list("pk"))


def order_of(sections: QuerySet[Section]) -> list[int]:
    return list(sections.values_list("pk", flat=True))


def files_in_use(edition: Edition) -> QuerySet[SourceFile]:
    """Without those that are kept only for chapters that were replaced."""
    return SourceFile.objects.filter(pk__in=edition.sections.values("source"))


def stored_chapters(edition: Edition) -> list[ChapterFile]:
    """An entry for each unbroken stretch of chapters from one file."""
    chapters: list[Chapter] = []
    rows = edition.sections.values_list("pk", "depth", "number", "item__title", "source")
    for pk, depth, number, title, file in rows:
        if depth == 1:
            chapters.append(Chapter(number, title, file))
        chapters[-1].sections.append(pk)
    sources = files_in_use(edition).in_bulk()
    stretches = groupby(chapters, lambda chapter: sources[chapter.file])
    return [ChapterFile(source.name, source.sha256, list(stretch)) for source, stretch in stretches]


def put_in_order(edition: Edition, order: Sequence[int]) -> None:
    """Number the edition's sections in this order. Neighbours move together, so it takes few statements."""
    positions = dict(edition.sections.values_list("pk", "position"))
    by_distance = defaultdict(list)
    for position, pk in enumerate(order):
        if position != positions[pk]:
            by_distance[position - positions[pk]].append(pk)
    for distance, moved in by_distance.items():
        Section.objects.filter(pk__in=moved).update(position=F("position") + distance)
        pending.queue(Pending.Stage.INDEX, moved)


def trail_below(parent: Section | None) -> list[list[int | str]]:
    return [*parent.trail, [parent.pk, parent.number, parent.item.title]] if parent else []


def mend_trails(sections: Iterable[int]) -> None:
    """After the first of these, which the rest are below, was moved or renamed."""
    ids = list(sections)
    found = Section.objects.filter(pk__in=ids).select_related("item").defer("html", "item__text").in_bulk()
    for section in map(found.__getitem__, ids):
        section.trail = trail_below(found.get(section.parent_id or 0) or section.parent)
        section.depth = len(section.trail) + 1
    Section.objects.bulk_update(found.values(), ["trail", "depth"], BATCH // 4)
    pending.queue(Pending.Stage.TAG, ids)  # a label's meaning may go by chapter
    pending.queue(Pending.Stage.EMBED, ids)


def transfer(section_ids: Sequence[int], edition: Edition) -> None:
    """Into another edition. They keep their positions, so it is for the caller to put that in order."""
    Item.objects.filter(pk__in=section_ids).update(collection=edition.collection_id)
    Section.objects.filter(pk__in=section_ids).update(edition=edition)
    pending.queue(Pending.Stage.EMBED, section_ids)
    reindex_keys(Item.objects.filter(pk__in=section_ids).values_list("key", flat=True))


def reindex_keys(keys: Iterable[str]) -> None:
    """In every edition, since the index holds for each section the later editions that have it too."""
    pending.queue(Pending.Stage.INDEX, Item.objects.filter(key__in=keys).values_list("pk", flat=True))


def delete_items(item_ids: Iterable[int]) -> None:
    ids = sorted(item_ids)
    pending.queue(Pending.Stage.EMBED, ids)
    for start in range(0, len(ids), BATCH):
        doomed = Item.objects.filter(pk__in=pending.lock_items(ids[start : start + BATCH]))
        reindex_keys(doomed.values_list("key", flat=True))
        doomed.only("pk").delete()
