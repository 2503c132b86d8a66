"""Working on a file in a process of its own, so that a file which crashes or hangs a library fails only one job."""

import gc
import json
import logging
import os
import pkgutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from core.errors import Refusal
from core.processes import start_module

log = logging.getLogger(__name__)

MOST_SECONDS = 60 * 60  # enough to recognise the text of some 2,000 scanned pages on two cores
MOST_MEMORY = 4 * 1024**3  # for each process, where the system can limit it
DAMAGED = "The file could not be read, and is probably damaged. Save it again and retry."
TOO_LARGE = f"Reading it needs more than {MOST_MEMORY // 1024**3} GB of memory. Split it into chapters."
_PROGRESS = "progress "

Progress = Callable[[float], None]
Outcome = tuple[Any, dict[str, bytes]]  # what JSON can hold, and files by name
Task = Callable[[Path, Any, Progress], Outcome]


def run_isolated(
    task: Task, path: Path, argument: Any = None, progress: Progress = lambda done: None, seconds: int | None = None
) -> Outcome:
    seconds = MOST_SECONDS if seconds is None else seconds
    with TemporaryDirectory(prefix="milepost-") as name:
        folder = Path(name)
        (folder / "task").write_text(json.dumps([f"{task.__module__}:{task.__name__}", str(path), argument]))
        if _timed_out(folder, progress, seconds):
            raise Refusal(f"Reading it took more than {seconds // 60} minutes. Split it into chapters.")
        if (folder / "refusal").exists():
            raise Refusal((folder / "refusal").read_text("utf-8"))
        if not (folder / "result").exists():
            log.error("%s stopped:\n%s", task.__name__, (folder / "log").read_text("utf-8", "replace")[-4000:])
            raise Refusal(DAMAGED)
        files = {file.name: file.read_bytes() for file in (folder / "files").iterdir()}
        return json.loads((folder / "result").read_bytes()), files


def _timed_out(folder: Path, progress: Progress, seconds: int) -> bool:
    timed_out = threading.Event()
    options: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "start_new_session": True}
    with (folder / "log").open("wb") as errors, start_module(__name__, str(folder), stderr=errors, **options) as child:

        def give_up() -> None:
            timed_out.set()
            kill(child.pid)

        timer = threading.Timer(seconds, give_up)
        timer.start()
        try:
            for line in child.stdout or ():
                if line.startswith(_PROGRESS.encode()):
                    progress(float(line.split()[1]))
                elif line.strip() == b"end":
                    break
        finally:
            timer.cancel()
            kill(child.pid)
    return timed_out.is_set()


def kill(process: int) -> None:
    """With any processes that it started."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(process, signal.SIGTERM)
        else:
            os.killpg(process, signal.SIGKILL)


def _end_with_parent() -> None:
    os.read(0, 1)
    kill(os.getpid())


def limit_memory() -> None:
    gc.set_threshold(200_000)  # readers make many objects and few cycles
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))


def storable_json(result: Any) -> bytes:
    """PostgreSQL stores neither NUL nor half of a surrogate pair, and damaged text has both."""
    text = json.dumps(result, ensure_ascii=False).replace("\\\\", "\\u005c").replace("\\u0000", "")
    return text.encode("utf-8", "replace")


def _main(folder: Path) -> None:
    task, path, argument = json.loads((folder / "task").read_text())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    limit_memory()
    try:
        result, files = pkgutil.resolve_name(task)(Path(path), argument, _print_progress)
        (folder / "files").mkdir()
        for name, content in files.items():
            (folder / "files" / name).write_bytes(content)
        (folder / "part").write_bytes(storable_json(result))
        (folder / "part").rename(folder / "result")
    except Refusal as refusal:
        (folder / "refusal").write_text(str(refusal), "utf-8")
    except MemoryError:
        (folder / "refusal").write_text(TOO_LARGE, "utf-8")
    print("end", flush=True)


def _print_progress(done: float) -> None:
    print(f"{_PROGRESS}{done}", flush=True)


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
