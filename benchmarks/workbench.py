"""The experts' pages over HTTP, and retagging, on a generated site with a large ontology."""

import random
import re
import time
from argparse import Namespace
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import requests
from lxml import html

from benchmarks import corpus
from benchmarks.latency import Timing
from benchmarks.sites import FILLING, Site, generated_site, print_table

CONCEPTS = 40_000
EDITS = 30
PASSWORD = "for a throw-away site"


def run(options: Namespace) -> None:
    with generated_site(options.keep, "workbench") as site, TemporaryDirectory() as scratch:
        sections = site.step(FILLING, "grow", options.sections)
        site.timed("import_ontology", corpus.write_ontology(Path(scratch, "more.csv"), corpus.further_terms(CONCEPTS)))
        tagging, indexing, memory = site.step(FILLING, "retag")
        print(f"\nRetagging took {tagging:.0f} s, and indexing {indexing:.0f} s more, in {memory / 1e6:,.0f} MB.")
        rows = [[name, str(timing)] for name, timing in _pages(site).items()]
    print_table(f"The workbench, {sections:,} sections and {CONCEPTS:,} concepts", ["", "p50 / p95 in ms"], rows)


class Visitor:
    """Signed in as an administrator. It keeps the time of each named request."""

    def __init__(self, site: Site, port: int) -> None:
        self.url, self.session = f"http://127.0.0.1:{port}", requests.Session()
        self.timings: dict[str, Timing] = defaultdict(Timing)
        site.step(FILLING, "make_admin", PASSWORD)
        self.send(
            "", "/account/sign-in/", self.get("", "/account/sign-in/"), {"username": "admin", "password": PASSWORD}
        )

    def get(self, name: str, path: str, **options: Any) -> str:
        started = time.perf_counter()
        response = self.session.request(
            "POST" if "data" in options else "GET", self.url + path, allow_redirects=False, **options
        )
        if name:
            self.timings[name].milliseconds.append((time.perf_counter() - started) * 1000)
        response.raise_for_status()
        return response.text

    def send(self, name: str, path: str, page: str, values: dict[str, Any], **options: Any) -> str:
        """Send a page's last form, with these values changed."""
        fields = html.document_fromstring(page).forms[-1].form_values()
        return self.get(name, path, data=[it for it in fields if it[0] not in values] + list(values.items()), **options)


def _pages(site: Site) -> dict[str, Timing]:
    chance, pages, fetched = random.Random(), "/admin/ontology/concept/", {"HX-Request": "true"}
    with site.serving() as port:
        expert = Visitor(site, port)
        for term in chance.sample(corpus.TERMS, EDITS):
            found = expert.get("Searching the tree", f"{pages}?q={term.label}", headers=fetched)
            concept = re.findall(r"(\d+)/change/", found)[0]
            expert.get("Opening a branch", f"{pages}?under={concept}", headers=fetched)
            path = f"{pages}{concept}/change/"
            editor = expert.get("The editor", path)
            empty = re.findall(r'name="(label-\d+-text)"', editor)[-1]
            labels = {
                "Preview of a common word": chance.choice(corpus.WORDS[30:200]),
                "Preview of a synonym": chance.choice(corpus.WORDS[2000:20_000]),
            }
            for name, label in labels.items():
                expert.send(name, path, editor, {empty: label}, headers=fetched)
            expert.send("Saving it", path, editor, {empty: labels["Preview of a synonym"], "save": ""})
            expert.get("The tree, straight after that", f"{pages}?show={concept}")
            expert.get("A results page, after that", f"/search/?q={corpus.query(chance)}")
            time.sleep(2)  # for the retagging, which would otherwise share the cores with the next requests
    return expert.timings
