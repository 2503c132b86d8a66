"""Every kind of page that links lead to, the API and the commands, on the samples and on a large site."""

import random
import re
import time
from argparse import Namespace
from collections import defaultdict, deque
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import parse_qs, urljoin, urlsplit

from lxml import html

from benchmarks import corpus
from benchmarks.records import add_records
from benchmarks.sites import FILLING, SAMPLES, Site, generated_site, new_site, print_table
from benchmarks.workbench import Visitor

OF_A_KIND = 3  # addresses
SLOW = 100  # ms, from which a page is listed by itself

Times = dict[str, list[float]]  # in ms, by kind


def run(options: Namespace) -> None:
    with new_site() as small, generated_site(options.keep, "everything") as large:
        small.timed("load_samples")
        if large.step(FILLING, "grow", options.sections) == options.sections:
            add_records(large, options.sections // 10)
        pages, commands = [_pages(it) for it in (small, large)], [_commands(it) for it in (small, large)]
    rows = []
    for interface in ("/", "/admin/", "/api/"):
        medians = [[median(it) for kind, it in times.items() if _interface(kind) == interface] for times in pages]
        rows.append([f"{len(medians[1])} kinds under `{interface}`, median", *(f"{median(it):.0f}" for it in medians)])
    for kind in sorted((it for it in pages[1] if median(pages[1][it]) >= SLOW), key=lambda it: -median(pages[1][it])):
        rows.append([f"`{kind}`", *(f"{median(it[kind]):,.0f}" if kind in it else "" for it in pages)])
    header = ["", "The samples", f"{options.sections:,} sections"]
    print_table("Pages, in ms", header, rows)
    print_table(
        "Commands, in s", header, [[f"`{it}`", *(f"{times[it]:.1f}" for times in commands)] for it in commands[0]]
    )


def _interface(kind: str) -> str:
    return next((it for it in ("/admin/", "/api/") if kind.startswith(it)), "/")


def _kind(url: str) -> str:
    """Without its ids and slugs. Of the parameters, only the first one's name counts."""
    parts = urlsplit(url)
    path = re.sub(r"^(/api)?/(manuals|sections|concepts|records|tags/\d+)/[^/]+", r"\1/\2/…", parts.path)
    return re.sub(r"/\d+(?=/|$)", "/…", path) + "".join(f"?{it}" for it in list(parse_qs(parts.query))[:1])


def _pages(site: Site) -> Times:
    chance, times, seen = random.Random(), defaultdict[str, list[float]](list), set[str]()
    site.step(FILLING, "finish_jobs")
    with site.serving() as port:
        visitor = Visitor(site, port)
        waiting = deque(["/", "/admin/", "/sitemap.xml", *_of_api(visitor)])
        waiting += (f"/search/?q={corpus.query(chance)}+OR+culvert" for _ in range(OF_A_KIND))
        while waiting:
            if len(times[kind := _kind(url := waiting.popleft())]) == OF_A_KIND:
                continue
            for _ in range(2):  # the first visit to a kind loads its code
                started = time.perf_counter()
                response = visitor.session.get(visitor.url + url)
                seconds = time.perf_counter() - started
                if times[kind] or seconds > 5:
                    break
            if response.status_code in (400, 404):  # past a limit, or the import report of a generated manual
                continue
            response.raise_for_status()
            times[kind].append(seconds * 1000)
            if "html" in response.headers["Content-Type"] and response.text.strip():
                links = {urljoin(response.url, it) for it in html.fromstring(response.text).xpath("//a/@href")}
                ours = {it.removeprefix(visitor.url).partition("#")[0] for it in links if it.startswith(visitor.url)}
                waiting += chance.sample(sorted(ours - seen), len(ours - seen))
                seen |= ours
        token = {"Authorization": f"Bearer {site.step(FILLING, 'make_token')}"}
        for _ in range(OF_A_KIND):
            visitor.get("/api/suggest", "/api/suggest", data=None, headers=token, json={"text": corpus.markdown(1, 3)})
    return {kind: it for kind, it in times.items() if it} | {
        name: it.milliseconds for name, it in visitor.timings.items()
    }


def _of_api(visitor: Visitor) -> list[str]:
    def some(path: str, name: str, part: str = "results") -> list[str]:
        listed = visitor.session.get(visitor.url + path).json()[part]
        return [it[name] for it in random.sample(listed, OF_A_KIND)]

    manuals = [f"/api/manuals/{it}" for it in some("/api/manuals", "slug")]
    sections = [f"/api/sections/{it}" for it in some(manuals[0], "key", "sections")]
    return [
        *(
            "/api/manuals",
            "/api/concepts",
            "/api/concepts?q=con",
            "/api/records",
            "/api/search",
            "/api/search?in=records",
        ),
        *(*manuals, *sections, *(f"{it}/tags" for it in sections)),
        *(
            f"/api/{kind}/{it}"
            for kind, name in (("concepts", "slug"), ("records", "key"))
            for it in some(f"/api/{kind}", name)
        ),
    ]


def _commands(site: Site) -> dict[str, float]:
    with TemporaryDirectory() as name:
        folder, number = Path(name), time.time_ns()
        (folder / "manual.md").write_text(corpus.markdown(number, 100))
        (folder / "terms.csv").write_text(f"term,facet\n{random.choice(corpus.WORDS[2000:])},Element\n")
        commands: list[list[str | Path]] = [
            ["search", "culvert"],
            ["import_manual", folder / "manual.md", "--title", f"Timed {number}"],
            ["import_ontology", folder / "terms.csv"],
            ["import_synonyms", SAMPLES / "synonyms.txt"],
            ["import_records", SAMPLES / "records", "--collection", f"Timed {number}"],
            ["import_register", SAMPLES / "projects.csv", "--name", f"Timed {number}"],
            ["export_ontology", folder / "terms.owl"],
            ["export_tags", folder / "tags.csv"],
            ["export_values"],
            ["verify"],
            ["backup", folder / "site.zip"],
        ]
        times = {str(it[0]): site.timed(*it) for it in commands}
        return times | {"restore": Site(folder / "restored").timed("restore", folder / "site.zip")}
