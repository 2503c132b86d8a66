"""Reading a file in a process of its own, so that a file which crashes or hangs its reader fails only one job."""

import json
import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from core.errors import Refusal
from core.processes import start_module
from manuals.reading.blocks import Document

log = logging.getLogger(__name__)

MOST_SECONDS = 30 * 60
MOST_MEMORY = 4 * 1024**3  # for each process. Windows has no such limit to set.
_PROGRESS = "progress "


def read_in_subprocess(path: Path, name: str, progress: Callable[[float], None]) -> Document:
    with TemporaryDirectory(prefix="milepost-") as folder:
        results = Path(folder)
        timed_out = _run(path, results, progress)
        if timed_out:
            raise Refusal(f"{name}: reading it took more than {MOST_SECONDS // 60} minutes. Split it into chapters.")
        if (results / "refusal").exists():
            raise Refusal(f"{name}: {(results / 'refusal').read_text('utf-8')}")
        if not (results / "document").exists():
            log.error("The reader of %s stopped:\n%s", name, (results / "log").read_text("utf-8", "replace")[-4000:])
            raise Refusal(f"{name}: the file could not be read, and is probably damaged. Save it again and retry.")
        document = Document.from_json(json.loads((results / "document").read_bytes()))
        document.pictures = {picture.name: picture.read_bytes() for picture in (results / "pictures").iterdir()}
    return document


def _run(path: Path, results: Path, progress: Callable[[float], None]) -> bool:
    timed_out = threading.Event()
    with (
        (results / "log").open("wb") as errors,
        start_module(
            __name__, str(path), str(results), stdout=subprocess.PIPE, stderr=errors, start_new_session=True
        ) as reader,
    ):

        def give_up() -> None:
            timed_out.set()
            _kill(reader)

        timer = threading.Timer(MOST_SECONDS, give_up)
        timer.start()
        try:
            for line in reader.stdout or ():
                if line.startswith(_PROGRESS.encode()):
                    progress(float(line.split()[1]))
                elif line.strip() == b"end":
                    break
        finally:
            timer.cancel()
            _kill(reader)
    return timed_out.is_set()


def _kill(reader: "subprocess.Popen[bytes]") -> None:
    """With any processes that it started."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            reader.kill()
        else:
            os.killpg(reader.pid, signal.SIGKILL)


def _main(path: Path, results: Path) -> None:
    from manuals.reading.formats import read

    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    try:
        document = read(path, lambda done: print(f"{_PROGRESS}{done}", flush=True))
        (results / "pictures").mkdir()
        for name, content in document.pictures.items():
            (results / "pictures" / name).write_bytes(content)
        # PostgreSQL stores neither NUL nor half of a surrogate pair, and damaged text has both.
        text = json.dumps(document.as_json(), ensure_ascii=False).replace("\\\\", "\\u005c").replace("\\u0000", "")
        (results / "part").write_bytes(text.encode("utf-8", "replace"))
        (results / "part").rename(results / "document")
    except Refusal as refusal:
        (results / "refusal").write_text(str(refusal), "utf-8")
    except MemoryError:
        message = f"reading it needs more than {MOST_MEMORY // 1024**3} GB of memory. Split it into chapters."
        (results / "refusal").write_text(message, "utf-8")
    print("end", flush=True)


if __name__ == "__main__":
    _main(Path(sys.argv[1]), Path(sys.argv[2]))
