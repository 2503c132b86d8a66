"""The job that makes the words in a PDF's pictures searchable. It follows the import, which need not wait for it."""

import re
import shutil

from django.db.models import F, Value
from django.db.models.functions import Concat

from core import pending
from core.jobs.attempt import Attempt
from core.jobs.queue import enqueue
from core.models import Item, Job, Pending
from core.storage import local_path
from manuals.models import Manual, Reading, SourceFile
from manuals.reading.blocks import PICTURE_PREFIX, Block, Box, Document
from manuals.reading.tasks import recognise_pictures

PICTURES_IN_A_SLICE = 12
PRIORITY = -10


def start_recognition(source: SourceFile, pictures: int) -> Job | None:
    if not pictures or not shutil.which("tesseract"):
        return None
    arguments = {"source": source.pk, "pictures": pictures}
    return enqueue("recognise_pictures", f"Read the pictures of {source}", arguments, None, priority=PRIORITY)


def run_recognition(attempt: Attempt) -> bool:
    readings = Reading.objects.filter(source=attempt.job.arguments["source"]).select_related("source")
    if (reading := readings.first()) is None:
        return False
    unread = list(_unread(Document.from_json(reading.document)))
    places = unread[:PICTURES_IN_A_SLICE]
    attempt.report(1 - len(unread) / attempt.job.arguments["pictures"], "Recognising text")
    with local_path(reading.source.original) as path:
        recognised = dict(zip(places, recognise_pictures(path, places), strict=True))
    with attempt.writing():
        list(Manual.objects.select_for_update(of=["self"]).filter(editions__sources=reading.pk))
        if (reading := readings.first()) is None:  # afresh, since a librarian may have changed the outline
            return False
        document = Document.from_json(reading.document)
        for place, blocks in _unread(document).items():
            for block in blocks if place in recognised else ():
                block.pictured = recognised[place]
                _add_to_section(reading.source, block)
        reading.document = document.as_json()
        reading.save()
    return len(unread) > len(places)


def _unread(document: Document) -> dict[tuple[int, Box], list[Block]]:
    places: dict[tuple[int, Box], list[Block]] = {}
    for block in document.blocks:
        if block.pictured is None and block.page and block.box:
            left, top, right, bottom = block.box
            places.setdefault((block.page, (left, top, right, bottom)), []).append(block)
    return places


def _add_to_section(source: SourceFile, block: Block) -> None:
    if block.pictured and (picture := re.search(rf'{PICTURE_PREFIX}[^"]+', block.html)):
        items = list(source.sections.filter(html__contains=picture[0]).values_list("pk", flat=True))
        Item.objects.filter(pk__in=items).update(text=Concat(F("text"), Value(f"\n{block.pictured}")))
        pending.queue(Pending.Stage.TAG, items)
