"""Stored files, through Django's storage API alone, so that the store need not be a local disk."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.storage import FileSystemStorage, default_storage


@contextmanager
def local_path(stored: str) -> Iterator[Path]:
    """A stored file as a path to read: its own if it is on this disk, or else a copy."""
    if isinstance(default_storage, FileSystemStorage):
        yield Path(default_storage.path(stored))
        return
    with TemporaryDirectory(prefix="milepost-") as folder:
        path = Path(folder, Path(stored).name)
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
