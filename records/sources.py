"""The files of an intake: those in a folder, or those that were uploaded."""

import os
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from django.core.files import File
from django.core.files.storage import default_storage

from core.errors import Refusal
from manuals.archives import MOST_UNPACKED, is_clutter, is_zip, plain_name

MOST_UPLOADED = 10_000  # files; more come from a folder


class Source(NamedTuple):
    name: str  # with its folders
    place: str  # a path, or a name in the file store
    size: int
    modified: int = 0  # none for an upload


def files_in(folder: Path) -> list[Source]:
    """By name. A folder that cannot be opened is among them, so that it is reported."""
    found: list[Source] = []

    def add(path: str, size: int = -1, modified: int = 0) -> None:
        name = path[len(str(folder)) :].lstrip(os.sep).replace(os.sep, "/")
        found.append(Source(name.encode(errors="replace").decode(), path, size, modified))

    for above, folders, names in os.walk(folder, onerror=lambda error: add(error.filename)):
        folders[:] = [it for it in folders if not is_clutter(it)]
        for path in (Path(above, it) for it in names if not is_clutter(it) and it.lower() != "thumbs.db"):
            if path.is_file():
                add(str(path), (facts := path.stat()).st_size, facts.st_mtime_ns)
    return sorted(found)


def store_uploads(files: Sequence["File[bytes]"], folder: str) -> list[Source]:
    """The members of a zip keep the folders that they are in. Of two with one name, the later is kept."""
    stored = {}
    for at, (name, content) in enumerate(it for file in files for it in _members(file)):
        try:
            place = default_storage.save(f"{folder}/{at}{PurePosixPath(name).suffix[:10]}", content)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise Refusal(f"The zip is damaged at {name}.") from error
        stored[name] = Source(name, place, default_storage.size(place))
    return sorted(stored.values())


def _members(file: "File[bytes]") -> Iterator[tuple[str, "File[bytes]"]]:
    if not is_zip(name := plain_name(file)):
        yield name, file
        return
    try:
        with zipfile.ZipFile(file) as archive:
            members = [it for it in archive.infolist() if not it.is_dir() and not is_clutter(it.filename)]
            if len(members) > MOST_UPLOADED or sum(it.file_size for it in members) > MOST_UNPACKED:
                limit = f"{MOST_UPLOADED:,} files and {MOST_UNPACKED // 1024**3} GB"
                raise Refusal(f"{name}: a zip can hold {limit}. For more, use `milepost import_records`.")
            if any(it.flag_bits & 1 for it in members):
                raise Refusal(f"{name}: the zip needs a password. Make one without.")
            for member in members:
                with archive.open(member) as content:
                    yield member.filename.replace("\\", "/"), File(content)
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise Refusal(f"{name}: this is not a zip, or it is damaged ({error}).") from error
