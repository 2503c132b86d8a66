"""Pages and the API over HTTP, one request at a time, with queries that do not repeat."""

import json
import random
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from http.client import HTTPConnection
from statistics import median, quantiles

from benchmarks.corpus import WORDS
from benchmarks.sites import ROOT, Site, new_site, print_table

SMALL_SITE = 1000
REQUESTS = 200
WARM_UP = 20


def run(options: Namespace) -> None:
    sizes = [SMALL_SITE, options.sections]
    columns = []
    for sections in sizes:
        with new_site() as site:
            fill = [sys.executable, "-m", "benchmarks.corpus", str(sections)]
            seconds = float(subprocess.check_output(fill, env=site.environment, cwd=ROOT))
            columns.append({"Tagging and indexing, sections a second": f"{sections / seconds:,.0f}", **_timings(site)})
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print_table("Search (p50 / p95 in ms)", ["", *(f"{sections:,} sections" for sections in sizes)], rows)


def _timings(site: Site) -> dict[str, str]:
    chance = random.Random(1)

    def words() -> str:
        """One or two, from common to rare."""
        return "+".join(WORDS[int(10 ** chance.uniform(1.5, 3.7))] for _ in range(chance.randint(1, 2)))

    with site.serving() as port:
        connection = HTTPConnection("127.0.0.1", port)
        facets = json.loads(_get(connection, "/api/search"))["facets"][:-1]
        concepts = [value["slug"] for facet in facets for value in facet["values"]]
        found = (json.loads(_get(connection, f"/api/search?q={words()}"))["results"] for _ in range(100))
        sections = [result["url"] for results in found for result in results]
        kinds: dict[str, Callable[[], str]] = {
            "Results page": lambda: f"/search/?q={words()}",
            "Results page with a filter": lambda: f"/search/?q={words()}&concept={chance.choice(concepts)}",
            "Browsing a concept": lambda: f"/search/?concept={chance.choice(concepts)}",
            "`/api/search`": lambda: f"/api/search?q={words()}",
            "Section page": lambda: chance.choice(sections),
            "Home page": lambda: "/",
        }
        timings = {name: _percentiles(connection, [url() for _ in range(REQUESTS)]) for name, url in kinds.items()}
    command = median(site.timed("search", words().replace("+", " "), "--json") for _ in range(5))
    return timings | {"`milepost search`": f"{command * 1000:.0f}"}


def _get(connection: HTTPConnection, url: str) -> bytes:
    connection.request("GET", url)
    response = connection.getresponse()
    if response.status != 200:
        raise RuntimeError(f"{url} gave {response.status}")
    return response.read()


def _percentiles(connection: HTTPConnection, urls: list[str]) -> str:
    milliseconds = []
    for url in urls:
        started = time.perf_counter()
        _get(connection, url)
        milliseconds.append((time.perf_counter() - started) * 1000)
    cuts = quantiles(milliseconds[WARM_UP:], n=20)
    return f"{cuts[9]:.1f} / {cuts[18]:.1f}"
