"""A throw-away site, used through the installed command as people use it."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from benchmarks import corpus

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "samples"
DATA = Path(os.environ.get("MILEPOST_TEST_DATA", ROOT.parent / "shared" / "data"))
FILLING = "benchmarks.step"
COMMAND = Path(sys.executable).with_name("milepost")


class Site:
    def __init__(self, home: Path, **settings: str) -> None:
        # Never the services of a real site.
        inherited = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "SOLR_URL", "REDIS_URL")}
        self.home = home
        self.settings = settings
        self.environment = inherited | {"MILEPOST_HOME": str(home), "MILEPOST_LOG_LEVEL": "warning"} | settings

    def with_settings(self, **settings: str) -> "Site":
        return Site(self.home, **self.settings | settings)

    def step(self, module: str, *arguments: object) -> Any:
        """Run a module with this site's settings, and give the JSON that it prints."""
        command = [sys.executable, "-m", module, *map(str, arguments)]
        return json.loads(subprocess.check_output(command, env=self.environment, cwd=ROOT))

    def timed(self, *arguments: str | Path) -> float:
        """Seconds from the start of the command to its end."""
        started = time.perf_counter()
        subprocess.run([COMMAND, *arguments], env=self.environment, check=True, capture_output=True)
        return time.perf_counter() - started

    def timed_with_memory(self, *arguments: str | Path) -> tuple[float, int]:
        """Also the most bytes that the command and its processes held at once, counting shared pages in each."""
        started, most = time.perf_counter(), 0
        command = psutil.Popen(
            [COMMAND, *arguments], env=self.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while command.poll() is None:
            with suppress(psutil.NoSuchProcess):
                most = max(most, sum(it.memory_info().rss for it in [command, *command.children(recursive=True)]))
            time.sleep(0.1)
        if command.returncode:
            raise subprocess.CalledProcessError(command.returncode, arguments)
        return time.perf_counter() - started, most

    @contextmanager
    def serving(self, module: str = "portal") -> Iterator[int]:
        """Gives the port, once it answers."""
        command = [sys.executable, "-m", module, "serve", "--port", "0"]
        with subprocess.Popen(command, env=self.environment, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
            try:
                port = next(int(found[1]) for line in server.stdout or () if (found := re.search(r":(\d+)/", line)))
                while server.poll() is None and not _answers(port):
                    time.sleep(0.05)
                yield port
            finally:
                server.terminate()


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def new_site() -> Iterator[Site]:
    """With the starter ontology."""
    with TemporaryDirectory(prefix="milepost-bench-") as home:
        site = Site(Path(home))
        site.timed("import_ontology", SAMPLES / "ontology.owl")
        yield site


@contextmanager
def generated_site(keep: Path | None, name: str) -> Iterator[Site]:
    """It has no model, so it searches by words alone."""
    with TemporaryDirectory(prefix="milepost-bench-") as scratch:
        home = (keep or Path(scratch)).resolve() / name
        site = Site(home, MILEPOST_MODEL=str(home / "no-model"))
        if not home.exists():
            site.timed("import_ontology", corpus.write_ontology(Path(scratch, "terms.csv")))
        yield site


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    """As Markdown, ready for docs/benchmarks.md."""
    print(f"\n{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(row)} |", flush=True)
