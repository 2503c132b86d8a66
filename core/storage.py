"""Stored files, through Django's storage API alone, so that the store need not be a local disk."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.storage import default_storage


@contextmanager
def local_copy(stored: str, name: str) -> Iterator[Path]:
    """A stored file as a path, with the suffix of `name`."""
    with TemporaryDirectory(prefix="milepost-") as folder:
        path = Path(folder, "file" + Path(name).suffix[:10])
        with default_storage.open(stored) as source, path.open("wb") as copy:
            shutil.copyfileobj(source, copy)
        yield path


def delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        for name in folders:
            delete_folder(f"{folder}/{name}")
        for name in files:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)
