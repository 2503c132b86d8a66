"""A zip of chapter files."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import IO

from django.core.files import File

from core.errors import Refusal
from core.text.ordering import natural
from manuals.reading import formats

ZIP = ".zip"
SUFFIXES = (*formats.SUFFIXES, ZIP)
MOST_FILES = 500  # in one manual
MOST_UNPACKED = 2 * 1024**3


@dataclass
class Unpacked:
    files: list["File[bytes]"] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def is_zip(name: str) -> bool:
    return name.lower().endswith(ZIP)


def is_clutter(name: str) -> bool:
    """What macOS and Word leave beside people's files."""
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in PurePosixPath(name).parts)


def plain_name(file: "File[bytes]") -> str:
    return Path(file.name or "").name.encode(errors="replace").decode()


@contextmanager
def unpacked(files: Sequence["File[bytes]"]) -> Iterator[Unpacked]:
    """The files, with the members of each zip in its place. Each has passed the checks that need no reading."""
    result = Unpacked()
    with TemporaryDirectory(prefix="milepost-") as folder:
        try:
            for file in files:
                if is_zip(plain_name(file)):
                    _unpack(file, Path(folder), result)
                else:
                    formats.check_file(plain_name(file), file.size)
                    result.files.append(file)
            if len(result.files) > MOST_FILES:
                raise Refusal(f"A manual can have {MOST_FILES} files at most.")
            yield result
        finally:
            for file in result.files:
                file.close()


def _unpack(file: "File[bytes]", folder: Path, result: Unpacked) -> None:
    name = plain_name(file)
    try:
        with zipfile.ZipFile(file) as archive:
            for member in _readable_members(archive, name, result.warnings):
                inside = PurePosixPath(member.filename.replace("\\", "/"))
                copy: IO[bytes] = (folder / f"{len(result.files)}{inside.suffix}").open("w+b")  # never the zip's path
                result.files.append(File(copy, inside.name))
                with archive.open(member) as content:  # which stops at the size that the zip declares
                    copyfileobj(content, copy)
                copy.seek(0)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise Refusal(f"{name}: this is not a zip, or it is damaged ({error}).") from error


def _readable_members(archive: zipfile.ZipFile, name: str, warnings: list[str]) -> list[zipfile.ZipInfo]:
    members = [member for member in archive.infolist() if not member.is_dir() and not is_clutter(member.filename)]
    readable = [member for member in members if member.filename.lower().endswith(formats.SUFFIXES)]
    if not readable:
        raise Refusal(f"{name}: the zip has no file of a type that can be read ({', '.join(formats.SUFFIXES)}).")
    if len(readable) > MOST_FILES:
        raise Refusal(f"{name}: the zip has {len(readable):,} files, and a manual can have {MOST_FILES} at most.")
    if sum(member.file_size for member in readable) > MOST_UNPACKED:
        raise Refusal(f"{name}: the zip unpacks to more than {MOST_UNPACKED // 1024**3} GB.")
    for member in readable:
        if member.flag_bits & 1:
            raise Refusal(f"{name}: the zip needs a password. Make one without.")
        formats.check_file(f"{name}: {member.filename}", member.file_size)
    if others := [member.filename for member in members if member not in readable]:
        more = f" and {len(others) - 5:,} more" * (len(others) > 5)
        warnings.append(f"{name}: left out, as their type cannot be read: {', '.join(others[:5])}{more}.")
    return sorted(readable, key=lambda member: natural(member.filename))
