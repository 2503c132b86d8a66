"""A process that reads one file after another, within limits. One that a file kills or hangs is replaced."""

import gc
import json
import logging
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from core.errors import Refusal
from core.processes import start_module
from core.text.wording import wording_hash
from manuals.reading.isolation import DAMAGED, TOO_LARGE, kill, limit_memory, storable_json
from records.reading.texts import Read

log = logging.getLogger(__name__)

MOST_SECONDS = 20 * 60  # for a file
LONGEST_TEXT = 10_000_000  # characters


class Worker:
    """For one thread."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, path: Path) -> tuple[Read, str]:
        """With the hash of its wording."""
        pipe = subprocess.PIPE
        process = self._process = self._process or start_module(
            __name__, stdin=pipe, stdout=pipe, start_new_session=True
        )
        assert process.stdin and process.stdout  # noqa: PT018
        started, timer, answer = time.monotonic(), threading.Timer(MOST_SECONDS, kill, [process.pid]), b""
        timer.start()
        with suppress(OSError):
            process.stdin.write(f"{json.dumps(str(path))}\n".encode())
            process.stdin.flush()
            answer = process.stdout.readline()
        timer.cancel()
        if not answer.endswith(b"\n"):
            self.close()
            is_late = time.monotonic() - started >= MOST_SECONDS
            raise Refusal(f"Reading it took more than {MOST_SECONDS // 60} minutes." if is_late else DAMAGED)
        if isinstance(result := json.loads(answer), str):
            raise Refusal(result)
        return Read(**result[0]), result[1]

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                kill(process.pid)


def _answer(path: Path) -> object:
    from records.reading.files import read_record

    try:
        read = read_record(path)
    except Refusal as refusal:
        return str(refusal)
    except MemoryError:
        return TOO_LARGE
    except Exception:
        log.exception("%s could not be read", path)
        return DAMAGED
    if len(read.text) > LONGEST_TEXT:
        return f"It has more than {LONGEST_TEXT:,} characters of text."
    return [asdict(read), wording_hash(read.text)] if read.text.strip() else "The file has no text."


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    kill(os.getpid())


def _main() -> None:
    limit_memory()
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing that a library prints is taken for an answer
    for line in sys.stdin:
        answers.write(storable_json(_answer(Path(json.loads(line)))) + b"\n")
        answers.flush()
        gc.collect(0)  # a few cycles can hold a whole parsed file


if __name__ == "__main__":
    _main()
