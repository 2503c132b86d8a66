import logging
import os
import socket
import subprocess
import sys
import threading
import time
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connections

from core.errors import Refusal
from core.processes import start_module
from portal.management.base import MilepostCommand
from portal.site_setup import create_first_admin

log = logging.getLogger(__name__)

EVERY_INTERFACE = ("0.0.0.0", "::")
THREADS = 4  # in each web process: enough to cover waiting for the database and Solr
MOST_PROCESSES = 4


class Command(MilepostCommand):
    help = "Serve the site, with its background worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--processes", type=int, default=min(os.cpu_count() or 1, MOST_PROCESSES))

    def handle(self, *, host: str, port: int, processes: int, **_: Any) -> None:
        from granian import Granian
        from granian.constants import Interfaces
        from granian.log import LogLevels

        address, port = _free_address(host, port)
        name = "localhost" if host in EVERY_INTERFACE else f"[{host}]" if ":" in host else host
        _allow_hosts([name, socket.gethostname()] if host in EVERY_INTERFACE else [name])
        password = create_first_admin()
        connections.close_all()  # the web processes must not share a connection
        threading.Thread(target=_keep_worker_running, daemon=True).start()
        threading.Thread(
            target=self.announce, args=(f"http://{name}:{port}/", name, port, password), daemon=True
        ).start()
        Granian(
            "portal.wsgi:application",
            address=address,
            port=port,
            interface=Interfaces.WSGI,
            workers=1 if sys.platform == "win32" else processes,
            blocking_threads=THREADS,
            log_level=LogLevels.error,
            log_dictconfig={"root": {"handlers": ["console"], "level": "WARNING"}},
            respawn_failed_workers=True,
            workers_kill_timeout=5,
            websockets=False,
        ).serve()

    def announce(self, url: str, name: str, port: int, password: str | None) -> None:
        """As soon as the address answers."""
        if password:
            self.stdout.write(f"Sign in as admin with this password, which is shown only once: {password}")
            self.stdout.flush()
        while True:
            try:
                socket.create_connection((name.strip("[]"), port), timeout=1).close()
                break
            except OSError:
                time.sleep(0.05)
        self.stdout.write(f"Milepost is at {url} (press Ctrl+C to stop it)")
        self.stdout.flush()


def _free_address(host: str, port: int) -> tuple[str, int]:
    """Granian shares a port that another Granian has, which would mix two sites. So the port is tried first."""
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as trial:
            return trial.getsockname()[0], trial.getsockname()[1]
    except (OSError, OverflowError) as error:
        raise Refusal(f"Cannot listen on {host}, port {port}: {error}. Choose another with --port.") from error


def _allow_hosts(names: list[str]) -> None:
    settings.ALLOWED_HOSTS += names
    os.environ["MILEPOST_HOSTS"] = ",".join(settings.ALLOWED_HOSTS)  # for web processes that start afresh


def _keep_worker_running() -> None:
    while True:
        with start_module("portal", "work", stdin=subprocess.PIPE) as worker:
            status = worker.wait()
        time.sleep(1)  # after Ctrl+C, this process is gone by now
        log.warning("The background worker stopped with status %s and is started again", status)
