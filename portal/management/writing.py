"""The files that commands write."""

from collections.abc import Iterable
from pathlib import Path

from core.errors import Refusal


def write_file(path: Path, pieces: Iterable[str], force: bool) -> None:
    if path.exists() and not force:
        raise Refusal(f"{path} is there already, and may have edits. Choose another name, or give --force.")
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(pieces)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from error
