"""Storing the outlines of a draft's files as sections."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePath

from django.db.models import F

from core import pending
from core.errors import Refusal
from core.models import Item, Key, Pending
from manuals.chapters import Chapter, ChapterFile, arranged
from manuals.keys import Likeness, carried_keys, new_key, text_hash
from manuals.models import LONGEST_TITLE, Edition, Section, SourceFile
from manuals.reading.blocks import Document
from manuals.reading.outline import Part, outline

BATCH = 1000


@dataclass(slots=True, eq=False)
class NewSection:
    source: SourceFile
    part: Part
    parent: "NewSection | None"
    text: str
    html: str
    page_label: str
    likeness: Likeness
    place: str  # tells it from the file's other sections, and stays the same when those are changed


class OutlinedFile:
    """A file's sections, with everything worked out that needs no database, so that the write is short."""

    def __init__(self, source: SourceFile, document: Document) -> None:
        self.source = source
        self.cover = document.cover
        self.title = (self.cover.title or name_as_title(source.name))[:LONGEST_TITLE]
        self.removed = document.removed
        self.unread_pictures = sum(block.pictured is None for block in document.blocks)
        self.warnings = [f"{source.name}: {warning}" for warning in document.warnings]
        if not document.blocks:
            raise Refusal(f"{source.name}: the file has no text.")
        self.sections: list[NewSection] = []
        labels = dict(enumerate(document.page_labels, start=1))
        seen = Counter[str]()
        for part in outline(document.blocks, self.title):
            seen[heading := f"{part.number} {part.title}"] += 1
            parent = None if part.parent is None else self.sections[part.parent]
            above = (*parent.likeness.above, parent.likeness.title) if parent else ()
            text, label = part.text, labels.get(part.page or 0, "")
            likeness = Likeness(part.number, part.title.casefold(), above, text_hash(text))
            self.sections.append(
                NewSection(
                    source, part, parent, text + part.pictured, part.html, label, likeness, f"{heading} {seen[heading]}"
                )
            )
        tops = [Chapter(it.part.number, it.part.title, source.pk) for it in self.sections if it.part.depth == 1]
        self.chapters = ChapterFile(source.name, source.sha256, tops)


def name_as_title(name: str) -> str:
    return " ".join(PurePath(name).stem.replace("_", " ").split()) or name


def stored_chapters(edition: Edition) -> list[ChapterFile]:
    """An entry for each unbroken stretch of chapters from one file."""
    chapters: list[Chapter] = []
    for pk, depth, number, title, file in edition.sections.values_list(
        "pk", "depth", "number", "item__title", "source"
    ):
        if depth == 1:
            chapters.append(Chapter(number, title, file))
        chapters[-1].sections.append(pk)
    sources = edition.sources.in_bulk()
    stretches = groupby(chapters, lambda chapter: sources[chapter.file])
    return [ChapterFile(source.name, source.sha256, list(stretch)) for source, stretch in stretches]


def store_sections(draft: Edition, files: list[OutlinedFile]) -> None:
    """Make these the draft's sections. Call this in a transaction, with the manual locked.

    Only what has changed is retagged.
    """
    new = [section for file in files for section in file.sections]
    keys = _keys(draft, new, _earlier(draft, files))
    stored = {row[0]: row[1:] for row in draft.collection.items.values_list("key", "pk", "title", "hash")}
    Key.objects.bulk_create([Key(key) for key in keys], BATCH, ignore_conflicts=True)
    items, changed = [], []
    for key, section in zip(keys, new, strict=True):
        pk, *was = stored.pop(key, [None])
        title, digest = section.part.title, section.likeness.text_hash
        items.append(
            Item(pk=pk, key_id=key, collection_id=draft.collection_id, title=title, hash=digest, text=section.text)
        )
        if was != [title, digest]:
            changed.append(items[-1])
    fields = ["title", "text", "hash"]
    Item.objects.bulk_create(changed, BATCH, update_conflicts=True, unique_fields=["id"], update_fields=fields)
    sections = _sections(draft, new, items)
    fields = [field.attname for field in Section._meta.concrete_fields if field.name not in ("item", "position")]
    before = {pk: values for pk, *values in draft.sections.values_list("pk", *fields)}
    altered = [it for it in sections if before.get(it.pk) != [getattr(it, field) for field in fields]]
    Section.objects.bulk_create(altered, BATCH, update_conflicts=True, unique_fields=["item"], update_fields=fields)
    delete_items(pk for pk, *_ in stored.values())
    put_in_order(draft, [item.pk for item in items])
    pending.queue(Pending.Stage.TAG, {item.pk for item in changed} | {section.pk for section in altered})


def _earlier(draft: Edition, files: list[OutlinedFile]) -> dict[str, Likeness]:
    """The sections whose keys the draft's may take over."""
    if draft.base is None:
        return {}
    rows = draft.base.sections.values_list("pk", "item__key", "number", "item__title", "trail", "item__hash")
    replaced = None
    if draft.partial:
        _, gone = arranged(stored_chapters(draft.base), [file.chapters for file in files])
        replaced = {pk for chapter in gone for pk in chapter.sections}
    return {
        key: Likeness(number, title.casefold(), tuple(step[3].casefold() for step in trail), digest)
        for pk, key, number, title, trail, digest in rows
        if replaced is None or pk in replaced
    }


def _keys(draft: Edition, sections: list[NewSection], earlier: dict[str, Likeness]) -> list[str]:
    carried = carried_keys([section.likeness for section in sections], earlier)
    elsewhere = Item.objects.exclude(collection=draft.collection_id)
    taken: set[str] = set()
    while True:
        fresh = {
            index: new_key(draft.manual.title, section.source.sha256, section.place, taken)
            for index, section in enumerate(sections)
            if carried[index] is None
        }
        in_use = set(elsewhere.filter(key__in=fresh.values()).values_list("key", flat=True))
        if not in_use:
            return [key or fresh[index] for index, key in enumerate(carried)]
        taken |= in_use


def _sections(draft: Edition, new: list[NewSection], items: list[Item]) -> list[Section]:
    made: dict[NewSection, Section] = {}
    for position, (section, item) in enumerate(zip(new, items, strict=True)):
        parent = made[section.parent] if section.parent else None
        made[section] = Section(
            item=item,
            edition=draft,
            source=section.source,
            parent_id=parent.pk if parent else None,
            position=position,
            depth=section.part.depth,
            number=section.part.number,
            page=section.part.page,
            page_label=section.page_label,
            trail=[*parent.trail, [parent.pk, parent.item.key_id, parent.number, parent.item.title]] if parent else [],
            html=section.html,
        )
    return list(made.values())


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


def delete_items(item_ids: Iterable[int]) -> None:
    ids = sorted(item_ids)
    for start in range(0, len(ids), BATCH):
        Item.objects.filter(pk__in=pending.lock_items(ids[start : start + BATCH])).only("pk").delete()
    pending.queue(Pending.Stage.INDEX, ids)
