"""Many readers at once, while manuals are being imported, in both deployments."""

import os
import random
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote_plus

import requests

from benchmarks import corpus
from benchmarks.latency import Timing
from benchmarks.searching import OUR_CONF
from benchmarks.services import new_core, new_database
from benchmarks.sites import FILLING, Site, generated_site, print_table

READERS = 50
SECONDS = 120
WORKERS = 2  # of Celery


def run(options: Namespace) -> None:
    with generated_site(options.keep, "load") as site, TemporaryDirectory() as scratch:
        sections, backup = site.step(FILLING, "grow", options.sections), Path(scratch, "site.zip")
        urls = site.step(FILLING, "section_urls", 5000)
        print(f"\nThe backup took {site.timed('backup', backup):.0f} s, and has {backup.stat().st_size / 1e6:,.0f} MB.")
        columns = {"Embedded": _under_load(site, urls)}
        if "MILEPOST_TEST_SOLR_URL" in os.environ:
            with _agency(Path(scratch, "agency"), backup) as agency:
                columns["Agency"] = _under_load(agency, urls)
    rows = [[name, *(it[name] for it in columns.values())] for name in columns["Embedded"]]
    print_table(f"{READERS} readers for {SECONDS} s during imports, {sections:,} sections", ["", *columns], rows)


@contextmanager
def _agency(home: Path, backup: Path) -> Iterator[Site]:
    with (
        new_core(os.environ["MILEPOST_TEST_SOLR_URL"], OUR_CONF) as solr,
        new_database(os.environ["MILEPOST_TEST_DATABASE_URL"]) as database,
    ):
        site = Site(home, SOLR_URL=solr, DATABASE_URL=database, REDIS_URL=os.environ["MILEPOST_TEST_REDIS_URL"])
        print(f"Restoring it to PostgreSQL and Solr took {site.timed('restore', backup):.0f} s.")
        celery = [sys.executable, "-m", "celery", "-A", "portal.celery", "worker", "--concurrency", str(WORKERS)]
        with subprocess.Popen(celery, env=site.environment, stdout=subprocess.DEVNULL) as workers:
            try:
                yield site
            finally:
                workers.terminate()


def _under_load(site: Site, sections: list[str]) -> dict[str, str]:
    token = site.step(FILLING, "make_token")
    with site.serving() as port, ThreadPoolExecutor(READERS + 1) as people:
        _read(port, sections, time.monotonic() + 10, -1)  # for Solr's JVM
        end = time.monotonic() + SECONDS
        librarian = people.submit(_keep_importing, port, token, end)
        readers = list(people.map(lambda seed: _read(port, sections, end, seed), range(READERS)))
        timing = Timing([it for times, _ in readers for it in times])
        return {
            "Pages a second": f"{len(timing.milliseconds) / SECONDS:.0f}",
            "p50 / p95 in ms": str(timing),
            "Errors": str(sum(errors for _, errors in readers)),
            "Sections imported and searchable meanwhile": f"{librarian.result():,}",
        }


def _read(port: int, sections: list[str], end: float, seed: int) -> tuple[list[float], int]:
    """One reader, who never pauses. Gives the milliseconds of each page, and how many failed."""
    chance, times, errors = random.Random(seed), [], 0
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as server:
        while (started := time.monotonic()) < end:
            query = f"/search/?q={quote_plus(corpus.query(chance))}"
            filtered = f"{query}&concept={quote_plus(chance.choice(corpus.TERMS[:84]).label)}"
            typing = f"/suggestions/?q={quote_plus(corpus.unfinished(chance))}"
            (url,) = chance.choices([query, filtered, chance.choice(sections), typing], [4, 1, 3, 2])
            try:
                server.request("GET", url)
                (response := server.getresponse()).read()
                errors += response.status != 200
            except (OSError, HTTPException):
                errors += 1
                server.close()
            times.append((time.monotonic() - started) * 1000)
    return times, errors


def _keep_importing(port: int, token: str, end: float) -> int:
    """One manual after another. Gives how many sections could be searched by the end."""
    api, headers, done = f"http://127.0.0.1:{port}/api", {"Authorization": f"Bearer {token}"}, 0
    while time.monotonic() < end:
        number = time.time_ns()
        files, form = {"files": ("manual.md", corpus.markdown(number))}, {"title": f"Load {number}", "publish": True}
        job = requests.post(f"{api}/manuals", form, files=files, headers=headers).json()
        while job["state"] != "done" and time.monotonic() < end:
            if job["state"] == "failed":
                raise RuntimeError(job["error"])
            time.sleep(0.5)
            job = requests.get(f"{api}/jobs/{job['id']}", headers=headers).json()
        done += corpus.SECTIONS_IN_A_MANUAL * (job["state"] == "done")
    return done
