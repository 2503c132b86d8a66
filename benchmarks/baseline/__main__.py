"""The baseline's two steps: `index SECTIONS.jsonl`, which prints the seconds it took, and `serve`."""

import json
import os
import socket
import sys
import time
from itertools import islice
from pathlib import Path

import django
from django.apps import apps
from django.core.management import call_command
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

# As `milepost serve` has them.
THREADS = 4
MOST_PROCESSES = 4


def index(path: str) -> None:
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)
    section = apps.get_model("baseline", "Section")
    with Path(path).open() as lines:
        while batch := list(islice(lines, 5000)):
            section.objects.bulk_create(section(**json.loads(line)) for line in batch)
    started = time.perf_counter()
    call_command("update_index", verbosity=0, batchsize=2000)  # our batch, which halves its commits
    print(time.perf_counter() - started)


def serve(*_: str) -> None:
    with socket.create_server(("127.0.0.1", 0)) as trial:
        port = trial.getsockname()[1]
    print(f"The baseline is at http://127.0.0.1:{port}/", flush=True)
    Granian(
        "django.core.wsgi:get_wsgi_application",
        factory=True,
        port=port,
        interface=Interfaces.WSGI,
        workers=min(os.cpu_count() or 1, MOST_PROCESSES),
        blocking_threads=THREADS,
        log_level=LogLevels.error,
        workers_kill_timeout=5,
        websockets=False,
    ).serve()


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "benchmarks.baseline.settings"
    (index if sys.argv[1] == "index" else serve)(*sys.argv[2:])
