"""Changing the outline of a draft."""

from collections.abc import Callable

from django.contrib.auth.models import User
from django.db import transaction

from core.errors import Refusal
from core.history import record
from manuals.editions import locked_draft
from manuals.models import Edition, Reading
from manuals.reading import reshaping
from manuals.reading.blocks import Document
from manuals.sections import OutlinedFile, store_sections

CHANGES: dict[str, Callable[..., int]] = {
    change.__name__: change
    for change in (
        *(reshaping.promote, reshaping.demote, reshaping.merge, reshaping.split),
        *(reshaping.rename, reshaping.exclude, reshaping.include),
    )
}


def settled_document(reading: Reading) -> Document:
    document = Document.from_json(reading.document)
    document.blocks = reshaping.settle(document.blocks, reading.source.cover_title)
    return document


@transaction.atomic
def change_outline(
    draft: Edition, source: int, change: str, at: int, user: User | None, *, seen: int, **details: str
) -> int:
    """`at` is an index into the file's settled blocks, after `seen` changes. Returns the section to show."""
    draft = locked_draft(draft)
    if not draft.from_blocks:
        raise Refusal("This draft was edited while it was published. Change its sections once it is published again.")
    if draft.changes != seen:
        raise Refusal("The outline was changed after this page was opened. It is up to date now, so try again.")
    reading = Reading.objects.filter(source=source, source__edition=draft).first()
    document = settled_document(reading) if reading else Document([])
    if not (reading and at < len(document.blocks) and (change == "split" or document.blocks[at].kind == "heading")):
        raise Refusal("There is no such section in this draft.")
    record(user, draft.manual, f"{change.capitalize()} in a draft: “{document.blocks[at].text[:80]}”", after=details)
    at = CHANGES[change](document.blocks, at, **details)
    reading.document = document.as_json()
    reading.save()
    draft.changes += 1
    draft.save()
    files = [OutlinedFile(file, Document.from_json(file.reading.document)) for file in draft.sources.all()]
    store_sections(draft, files)
    return at
