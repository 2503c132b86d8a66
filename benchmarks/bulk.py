"""Bulk tagging over HTTP, on a generated site: from the choice to the preview, the batch, search and the undo."""

import json
import re
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lxml import html

from benchmarks.sites import FILLING, Site, generated_site, print_table
from benchmarks.workbench import Visitor

SECTIONS = 10_000
PAGES = "/admin/tagging/draftbatch/"
PATIENCE = 120  # seconds, for search to show a change


def run(options: Namespace) -> None:
    with generated_site(options.keep, "bulk") as site:
        sections = site.step(FILLING, "grow", SECTIONS)
        terms = site.home / "untagged.csv"
        terms.write_text("term,facet\nBulk subject,Subject\n")
        site.timed("import_ontology", terms)
        with site.serving() as port:
            rows = _Librarian(site, port).rows(sections)
        seconds, memory = site.timed_with_memory("export_tags", site.home / "tags.csv", "--force")
        with (site.home / "tags.csv").open() as file:
            rows.append(
                [f"`export_tags`: {sum(1 for _ in file) - 1:,} tags, in {memory / 1e6:.0f} MB", f"{seconds:.2f}"]
            )
    print_table(f"Bulk tagging, {sections:,} sections", ["", "Seconds"], rows)


class _Librarian(Visitor):
    def __init__(self, site: Site, port: int) -> None:
        super().__init__(site, port)
        self.timed: list[list[str]] = []
        self.concept = json.loads(self.get("", "/admin/ontology/concept/lookup/?term=Bulk+subject"))["results"][0]["id"]

    def rows(self, sections: int) -> list[list[str]]:
        self._cycle("Every result", f"{PAGES}results/", {}, sections)
        tree = re.findall(rf"{PAGES}manual/\d+/", self.get("", PAGES))[0]
        with self._timing("A manual: its tree"):
            page = html.fromstring(self.get("", tree))
        chapters, count = page.xpath("//*[@class='ticks']/li/label/input/@value"), len(page.xpath("//*[@name='tick']"))
        self._cycle(f"Its {len(chapters)} chapters, {count:,} sections", tree, {"tick": chapters}, count)
        return self.timed

    def _cycle(self, name: str, path: str, chosen: dict[str, Any], count: int) -> None:
        with self._timing(f"{name}: preview"):
            preview = self._post(path, {"add": self.concept, **chosen})
        fields = dict(html.document_fromstring(preview.text).forms[-1].form_values())
        batch = preview
        for step, values, expected in (("apply", fields, count), ("undo", {}, 0)):
            with self._timing(f"{name}: {step}, until search shows it"):
                with self._timing(f"{name}: {step}"):
                    batch = self._post(batch.url.removeprefix(self.url), {**values, step: ""})
                self._await(expected)

    def _post(self, path: str, values: dict[str, Any]) -> Any:
        token = {"csrfmiddlewaretoken": self.session.cookies["csrftoken"]}
        response = self.session.post(self.url + path, values | token)
        response.raise_for_status()
        return response

    def _await(self, count: int) -> None:
        deadline = time.monotonic() + PATIENCE
        while json.loads(self.get("", "/api/search?concept=Bulk+subject"))["count"] != count:
            if time.monotonic() > deadline:
                raise TimeoutError(f"Search does not show {count:,} sections")
            time.sleep(0.1)

    @contextmanager
    def _timing(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.timed.append([name, f"{time.perf_counter() - started:.2f}"])
