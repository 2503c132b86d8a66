"""Giving each section of a draft its key: the one it had before, where it can be recognised."""

import base64
import hashlib
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import count

from django.db.models import CharField, QuerySet, Value
from django.db.models.functions import Cast, Concat

from core import pending
from core.models import Item, Key, Pending
from manuals.chapters import ChapterFile, arranged
from manuals.comparing.matching import Likeness, Matching, match
from manuals.models import Edition, Section
from manuals.structure import BATCH, reindex_keys, stored_chapters

KEY_LENGTH = 12


@dataclass(slots=True)
class Candidate:
    """A section on either side of a matching."""

    id: int | None  # if it is stored
    key: str
    origin: str  # its file's hash and its place in that
    likeness: Likeness

    def __str__(self) -> str:
        return f"{self.likeness.number} {self.likeness.title}".strip()


def new_key(title: str, origin: str, taken: Container[str] = ()) -> str:
    """The same for the same file in the same manual, so that links work again if it is deleted and imported anew."""
    seeds = (f"{title.casefold()}\n{origin}\n{tries}".encode() for tries in count())
    keys = (base64.b32encode(hashlib.blake2b(seed).digest()).decode().lower()[:KEY_LENGTH] for seed in seeds)
    return next(key for key in keys if key not in taken)


def candidates(sections: QuerySet[Section]) -> list[Candidate]:
    columns = (
        "pk",
        "item__key",
        "source__sha256",
        "place",
        "parent",
        "number",
        "item__title",
        "item__text",
        "item__hash",
    )
    rows = list(sections.values_list(*columns))
    indexes = {row[0]: index for index, row in enumerate(rows)}
    return [
        Candidate(pk, key, f"{file} {place}", Likeness(number, title, text, wording, indexes.get(parent)))
        for pk, key, file, place, parent, number, title, text, wording in rows
    ]


def earlier_sections(draft: Edition, files: Sequence[ChapterFile] | None = None) -> QuerySet[Section]:
    """Those whose place the draft takes."""
    if draft.base is None:
        return Section.objects.none()
    if not draft.partial:
        return draft.base.sections.all()
    _, gone = arranged(stored_chapters(draft.base), stored_chapters(draft) if files is None else files)
    return draft.base.sections.filter(pk__in=[pk for chapter in gone for pk in chapter.sections])


def matched(draft: Edition, new: list[Candidate], old: list[Candidate]) -> Matching:
    if not old:
        return Matching()
    indexes = {section.key: index for index, section in enumerate(old)}
    answers = {index: draft.matches.get(str(section.id)) for index, section in enumerate(new)}
    decided = {index: indexes.get(key) for index, key in answers.items() if key is not None}
    return match([section.likeness for section in new], [section.likeness for section in old], decided)


def _keys_from_later(draft: Edition, new: list[Candidate], earlier: Container[str]) -> dict[int, str]:
    """An edition that comes between two may have sections that, until now, began in the later one."""
    following = None if draft.partial else draft.manual.published_editions.filter(rank__gt=draft.rank).last()
    if following is None or following == draft.base:
        return {}
    later = candidates(following.sections.all())
    pairs = match([section.likeness for section in new], [section.likeness for section in later]).pairs
    return {index: later[at].key for index, at in pairs.items() if later[at].key not in earlier}


def choose_keys(draft: Edition, new: list[Candidate], old: list[Candidate]) -> list[str]:
    known = {index: old[at].key for index, at in matched(draft, new, old).pairs.items()}
    known = _keys_from_later(draft, new, {section.key for section in old}) | known
    elsewhere = Item.objects.exclude(collection=draft.collection_id)
    taken = {section.key for section in old} | set(known.values())
    while True:
        # A section keeps a key of its own, which people may have used while it was published.
        fresh = {
            index: section.key
            if section.key and section.key not in taken
            else new_key(draft.manual.title, section.origin, taken)
            for index, section in enumerate(new)
            if index not in known
        }
        in_use = set(elsewhere.filter(key__in=fresh.values()).values_list("key", flat=True))
        if not in_use:
            break
        taken |= in_use
    keys = [known.get(index) or fresh[index] for index in range(len(new))]
    Key.objects.bulk_create([Key(key) for key in fresh.values()], BATCH, ignore_conflicts=True)
    return keys


def rekey(draft: Edition, sections: list[Candidate], keys: list[str]) -> None:
    changed = {it.id: (it.key, key) for it, key in zip(sections, keys, strict=True) if it.id and it.key != key}
    if changed:
        # By way of keys that nothing has, as two sections may be swapping theirs.
        Item.objects.filter(pk__in=changed).update(key=Concat(Value("~"), Cast("pk", CharField())))
        Item.objects.bulk_update([Item(pk=pk, key_id=key) for pk, (_, key) in changed.items()], ["key"], BATCH // 4)
        reindex_keys([key for pair in changed.values() for key in pair])
        # Chapter tags and the meanings of labels go by key.
        pending.queue(Pending.Stage.TAG, draft.sections.values_list("pk", flat=True))


def rematch(draft: Edition) -> None:
    """For when the librarian has corrected a match, or the edition that the draft follows has changed."""
    if draft.base:
        new = candidates(draft.sections.all())
        rekey(draft, new, choose_keys(draft, new, candidates(earlier_sections(draft))))
