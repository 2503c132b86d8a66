"""Stored files, through Django's storage API alone, so that the store need not be a local disk."""

import posixpath
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage


class WholeFiles(FileSystemStorage):
    """A file appears under its name only once it is complete, so a killed worker or a full disk leaves no half."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name  # a slice that is done again replaces what it had stored

    def _save(self, name: str, content: "File[bytes]") -> str:
        part = f"{name}.{uuid4().hex}.part"
        try:
            super()._save(part, content)  # type: ignore[misc]
            Path(self.path(part)).replace(self.path(name))
        finally:
            self.delete(part)
        return name


def files_under(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (posixpath.join(folder, name) for name in files)
        for name in folders:
            yield from files_under(posixpath.join(folder, name))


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
