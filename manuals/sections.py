"""Storing the outlines of a draft's files as sections."""

from collections import Counter
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from core import pending
from core.errors import Refusal
from core.models import Item
from core.text.wording import wording_hash
from manuals.chapters import Chapter, ChapterFile
from manuals.comparing.matching import Likeness
from manuals.keys import Candidate, candidates, choose_keys, earlier_sections, rekey
from manuals.models import LONGEST_TITLE, Edition, Section, SourceFile
from manuals.reading.blocks import Document
from manuals.reading.outline import Part, outline
from manuals.structure import BATCH, delete_items, put_in_order, reindex_keys, trail_below


@dataclass(slots=True, eq=False)
class NewSection:
    source: SourceFile
    part: Part
    parent: "NewSection | None"
    text: str
    html: str
    page_label: str
    wording: str
    place: str

    @property
    def origin(self) -> str:
        return f"{self.source.sha256} {self.place}"

    def candidate(self, stored_as: int | None, key: str, indexes: dict["NewSection", int]) -> Candidate:
        parent = indexes[self.parent] if self.parent else None
        likeness = Likeness(self.part.number, self.part.title, self.text, self.wording, parent)
        return Candidate(stored_as, key, self.origin, likeness)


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
            text, label, place = part.text, labels.get(part.page or 0, ""), f"{heading} {seen[heading]}"
            section = NewSection(
                source, part, parent, text + part.pictured, part.html, label, wording_hash(text), place
            )
            self.sections.append(section)
        tops = [Chapter(it.part.number, it.part.title, source.pk) for it in self.sections if it.part.depth == 1]
        self.chapters = ChapterFile(source.name, source.sha256, tops)


def name_as_title(name: str) -> str:
    return " ".join(PurePath(name).stem.replace("_", " ").split()) or name


def store_sections(draft: Edition, files: list[OutlinedFile]) -> None:
    """Make these the draft's sections. Call this in a transaction, with the manual locked.

    Only what has changed is retagged.
    """
    new = [section for file in files for section in file.sections]
    rows = draft.sections.values_list("source", "place", "pk", "item__key", "item__title", "item__hash")
    stored: dict[tuple[int, str], list[Any]] = {(source, place): rest for source, place, *rest in rows}
    was = [stored.pop((section.source.pk, section.place), [None, ""]) for section in new]
    delete_items(pk for pk, *_ in stored.values())

    indexes = {section: index for index, section in enumerate(new)}
    ours = [it.candidate(pk, key, indexes) for it, (pk, key, *_) in zip(new, was, strict=True)]
    keys = choose_keys(draft, ours, candidates(earlier_sections(draft, [file.chapters for file in files])))
    rekey(draft, ours, keys)
    items = [
        Item(
            pk=it.id,
            key_id=key,
            collection_id=draft.collection_id,
            title=new_one.part.title,
            hash=new_one.wording,
            text=new_one.text,
        )
        for it, key, new_one in zip(ours, keys, new, strict=True)
    ]
    changed = [item for item, row in zip(items, was, strict=True) if row[2:] != [item.title, item.hash]]
    fields = ["title", "text", "hash"]
    Item.objects.bulk_create(changed, BATCH, update_conflicts=True, unique_fields=["id"], update_fields=fields)

    fields = [field.attname for field in Section._meta.concrete_fields if field.name not in ("item", "position")]
    before = {pk: values for pk, *values in draft.sections.values_list("pk", *fields)}
    altered = [it for it in _sections(draft, new, items) if before.get(it.pk) != [getattr(it, name) for name in fields]]
    Section.objects.bulk_create(altered, BATCH, update_conflicts=True, unique_fields=["item"], update_fields=fields)
    put_in_order(draft, [item.pk for item in items])
    pending.queue_changed({item.pk for item in changed} | {section.pk for section in altered})
    if draft.base:
        reindex_keys([item.key_id for item in changed])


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
            trail=trail_below(parent),
            place=section.place,
            html=section.html,
        )
    return list(made.values())
