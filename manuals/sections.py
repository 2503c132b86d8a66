"""Storing a file's outline as sections."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

from django.db.models import F, QuerySet

from core import pending
from core.models import Item, Key, Pending
from manuals.keys import Likeness, carried_keys, new_key, text_hash
from manuals.models import Edition, Section, SourceFile
from manuals.reading.blocks import Document
from manuals.reading.outline import Part, outline

BATCH = 1000


@dataclass(slots=True)
class Draft:
    """A section with everything worked out that needs no database, so that the write is short."""

    source: SourceFile
    part: Part
    parent: "Draft | None"
    text: str
    html: str
    page_label: str
    likeness: Likeness


def drafts_of(source: SourceFile, document: Document) -> list[Draft]:
    drafts: list[Draft] = []
    labels = dict(enumerate(document.page_labels, start=1))
    for part in outline(document.blocks, document.cover.title or name_as_title(source.name)):
        parent = None if part.parent is None else drafts[part.parent]
        above = (*parent.likeness.above, parent.likeness.title) if parent else ()
        text = part.text
        likeness = Likeness(part.number, part.title.casefold(), above, text_hash(text))
        drafts.append(Draft(source, part, parent, text, part.html, labels.get(part.page or 0, ""), likeness))
    return drafts


def name_as_title(name: str) -> str:
    return " ".join(PurePath(name).stem.replace("_", " ").split()) or name


def store_sections(edition: Edition, drafts: list[Draft], earlier: QuerySet[Section]) -> None:
    """Call this in a transaction, with the manual locked.

    The drafts take over the keys of the `earlier` sections. Those of this edition are updated in place, so that they
    can be found throughout, or are deleted.
    """
    rows = list(earlier.values_list("item__key", "number", "item__title", "trail", "item__hash", "pk", "edition"))
    likenesses = {
        key: Likeness(number, title.casefold(), tuple(step[3].casefold() for step in trail), digest)
        for key, number, title, trail, digest, _, _ in rows
    }
    replaced = {row[0]: row[5] for row in rows if row[6] == edition.pk}
    keys = _keys(edition, drafts, likenesses)

    Key.objects.bulk_create([Key(key) for key in keys], BATCH, ignore_conflicts=True)
    items = [
        Item(
            id=replaced.pop(key, None),
            key_id=key,
            collection_id=edition.collection_id,
            title=draft.part.title,
            text=draft.text,
            hash=draft.likeness.text_hash,
        )
        for key, draft in zip(keys, drafts, strict=True)
    ]
    Item.objects.bulk_create(
        items, BATCH, update_conflicts=True, unique_fields=["id"], update_fields=["title", "text", "hash"]
    )
    Section.objects.bulk_create(
        _sections(edition, drafts, items),
        BATCH,
        update_conflicts=True,
        unique_fields=["item"],
        update_fields=[field.name for field in Section._meta.concrete_fields if not field.primary_key],
    )
    delete_items(replaced.values())
    pending.queue(Pending.Stage.TAG, [item.pk for item in items])


def _keys(edition: Edition, drafts: list[Draft], earlier: dict[str, Likeness]) -> list[str]:
    carried = carried_keys([draft.likeness for draft in drafts], earlier)
    title = edition.manual.title
    taken: set[str] = set()
    while True:
        fresh = {
            index: new_key(title, draft.source.sha256, draft.part.start, taken)
            for index, draft in enumerate(drafts)
            if carried[index] is None
        }
        in_use = set(Item.objects.filter(key__in=fresh.values()).values_list("key", flat=True))
        if not in_use:
            return [key or fresh[index] for index, key in enumerate(carried)]
        taken |= in_use


def _sections(edition: Edition, drafts: list[Draft], items: list[Item]) -> list[Section]:
    sections: dict[int, Section] = {}
    counted: dict[int, int] = {}
    for draft, item in zip(drafts, items, strict=True):
        parent = sections[id(draft.parent)] if draft.parent else None
        place = counted[draft.source.pk] = counted.get(draft.source.pk, 0) + 1
        sections[id(draft)] = Section(
            item=item,
            edition=edition,
            source=draft.source,
            parent_id=parent.pk if parent else None,
            position=draft.source.position * Section.POSITIONS_IN_A_FILE + place,
            depth=draft.part.depth,
            number=draft.part.number,
            block=draft.part.start,
            page=draft.part.page,
            page_label=draft.page_label,
            trail=[*parent.trail, [parent.pk, parent.item.key_id, parent.number, parent.item.title]] if parent else [],
            html=draft.html,
        )
    return list(sections.values())


def move_source(source: SourceFile, position: int) -> None:
    if position != source.position:
        source.sections.update(position=F("position") + (position - source.position) * Section.POSITIONS_IN_A_FILE)
        pending.queue(Pending.Stage.INDEX, source.sections.values_list("pk", flat=True))
        source.position = position
    source.save()


def delete_items(item_ids: Iterable[int]) -> None:
    ids = sorted(item_ids)
    for start in range(0, len(ids), BATCH):
        Item.objects.filter(pk__in=pending.lock_items(ids[start : start + BATCH])).only("pk").delete()
    pending.queue(Pending.Stage.INDEX, ids)
