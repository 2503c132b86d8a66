"""Throw-away cores and databases on the servers that `scripts/services` starts."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import requests


@contextmanager
def new_core(server: str, conf: Path) -> Iterator[str]:
    """Gives its URL. Solr reads a core's files only from its own home, so it must be on this machine."""
    name, admin = f"bench_{uuid4().hex}", f"{server}/admin/cores"
    home = Path(requests.get(f"{server}/admin/info/system").json()["solr_home"])
    shutil.copytree(conf, home / name / "conf")
    try:
        requests.get(admin, {"action": "CREATE", "name": name}).raise_for_status()
        yield f"{server}/{name}"
    finally:
        requests.get(admin, {"action": "UNLOAD", "core": name})
        shutil.rmtree(home / name)


@contextmanager
def new_database(server: str) -> Iterator[str]:
    name = f"test_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
