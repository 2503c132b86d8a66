"""The files that commands write."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from uuid import uuid4

from core.errors import Refusal


@contextmanager
def new_file(path: Path, force: bool, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """It gets its name only once it is whole, so a failure leaves an earlier file as it was."""
    if path.exists() and not force:
        raise Refusal(f"{path} is there already, and may have edits. Choose another name, or give --force.")
    part = path.with_name(f"{path.name}.{uuid4().hex}.part")
    try:
        part.touch(mode)
        with part.open("wb") as file:
            yield file
        part.replace(path)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            part.unlink()
