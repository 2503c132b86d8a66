"""Finding where the files and the index disagree with the database, and mending that. The site can be in use."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from core import pending
from core.jobs import uploads
from core.jobs.attempt import Watcher
from core.models import Item, Pending
from core.storage import files_under, local_path
from manuals.display import picture_names
from manuals.models import Memo, SourceFile
from manuals.reading.blocks import PICTURE_PREFIX
from manuals.reading.pdf.crops import CROP_NAME
from manuals.reading.tasks import read_file
from records.models import Record
from records.models.records import original_path
from search import indexing
from search.meaning import embedding, vectors
from search.query.tree import EVERYTHING
from tagging.models import TrainedModel

AT_ONCE = 2000  # items
STRAYS = "strays"  # the folder to which files that nothing refers to are moved
YOUNG = timedelta(hours=1)  # a newer file may be of an import that has yet to store its row


@dataclass(frozen=True)
class Drift:
    what: str
    examples: list[object]  # all of them
    mend: Callable[[], object] | None = None  # None where only a backup or a new import can


def find_drift(deep: bool, watcher: Watcher) -> list[Drift]:
    """`deep` reads every original, to compare it with its hash."""
    return [it for it in (*_of_index(watcher), *_of_files(deep, watcher)) if it.examples]


def _of_index(watcher: Watcher) -> Iterator[Drift]:
    items, indexed = sorted(Item.objects.values_list("pk", flat=True)), indexing.items_matching([EVERYTHING])
    suspects = indexed.difference(items)
    for start in range(0, len(items), AT_ONCE):
        watcher(start / len(items), "Comparing the index with the database")
        suspects |= indexing.out_of_step(items[start : start + AT_ONCE])
    # Again, and without what is on its way, since an item may have been changed while it was being compared.
    suspects -= set(pending.owed_by_pipeline().values_list("item_id", flat=True))
    waiting = sorted(suspects)
    wrong = {it for at in range(0, len(waiting), AT_ONCE) for it in indexing.out_of_step(waiting[at : at + AT_ONCE])}
    kinds = {
        "Items that the index lacks": wrong - indexed,
        "Items that are out of date in the index": wrong & indexed & set(items),
        "Deleted items that the index still has": (wrong & indexed).difference(items),
    }
    for what, found in kinds.items():
        yield Drift(what, [*sorted(found)], partial(pending.queue, Pending.Stage.INDEX, found))
    if not embedding.owed().exists() and vectors.file_is_amiss():
        yield Drift("Files that differ from the database", ["the vectors for search by meaning"], _mend_vectors)


def _mend_vectors() -> None:
    while vectors.mend_file():
        pass


def _of_files(deep: bool, watcher: Watcher) -> Iterator[Drift]:
    watcher(1, "Comparing the files with the database")
    sources = list(SourceFile.objects.all())
    originals = {it.original: (it.name, it.sha256) for it in sources}
    rows = Record.objects.exclude(sha256="").values_list("record_set", "name", "sha256")
    originals |= {original_path(record_set, sha256): (name, sha256) for record_set, name, sha256 in rows}
    originals |= {path: (title, "") for path, title in Memo.objects.exclude(file="").values_list("file", "title")}
    stored = set(files_under(""))

    def named(paths: set[str]) -> list[object]:
        return [f"{originals[path][0]} ({path})" for path in sorted(paths)]

    yield Drift("Original files that are missing", named(originals.keys() - stored))
    if deep:
        changed = {it for it in originals.keys() & stored if originals[it][1] not in ("", _hash_of(it))}
        yield Drift("Original files whose content has changed", named(changed))
    for source in sources:
        with_pictures = source.sections.filter(html__contains=PICTURE_PREFIX).values_list("html", flat=True)
        names = {name for html in with_pictures for name in picture_names(html) if not CROP_NAME.fullmatch(name)}
        mend = partial(_take_pictures_again, source) if source.original in stored else None
        yield Drift(
            f"Missing pictures of {source}", [*sorted(it for it in names if source.picture(it) not in stored)], mend
        )

    folders = {it.folder for it in sources} | set(TrainedModel.objects.values_list("folder", flat=True))
    strays = [
        path
        for path in sorted(stored - originals.keys())
        if path.partition("/")[0] not in (STRAYS, uploads.FOLDER)
        and "/".join(path.split("/")[:2]) not in folders
        and default_storage.get_modified_time(path) < timezone.now() - YOUNG
    ]
    yield Drift(
        f"Files that nothing refers to (mending moves them to {STRAYS}/)", [*strays], partial(_put_aside, strays)
    )


def _hash_of(path: str) -> str:
    with local_path(path) as local, local.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _take_pictures_again(source: SourceFile) -> None:
    with local_path(source.original) as path:
        for name, content in read_file(path, source.name, lambda done: None).pictures.items():
            default_storage.save(source.picture(name), ContentFile(content))


def _put_aside(paths: list[str]) -> None:
    """Never deleted, since the database may be the one that is wrong."""
    for path in paths:
        with default_storage.open(path) as file:
            default_storage.save(f"{STRAYS}/{path}", file)
        default_storage.delete(path)
