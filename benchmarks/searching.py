"""Search on a generated site: beside stock Haystack on Solr, and as the site grows. No query repeats."""

import os
import random
import re
import subprocess
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from urllib.parse import quote_plus

from benchmarks import corpus
from benchmarks.latency import Timing, time_pages
from benchmarks.services import new_core
from benchmarks.sites import FILLING, ROOT, Site, generated_site, print_table

BASELINE = "benchmarks.baseline"
OUR_CONF, BASELINE_CONF = ROOT / "search/backends/configset/conf", ROOT / "benchmarks/baseline/conf"
SIDE_BY_SIDE_REQUESTS = 500
REQUESTS = 200
WARM_UP = 30  # enough without a JVM


def run(options: Namespace) -> None:
    with generated_site(options.keep, "search") as site:
        sections = site.step(FILLING, "grow", options.sections)
        if solr := os.environ.get("MILEPOST_TEST_SOLR_URL"):
            _side_by_side(site, sections, solr, options.warm_up)
        else:
            print(
                '\nThe comparison needs Solr, and is skipped: scripts/services start && eval "$(scripts/services env)"'
            )
        _print_pages("Our other pages", {sections: _our_pages(site)})
        if solr:
            with new_core(solr, OUR_CONF) as core:
                figure = _by_meaning(site.with_settings(SOLR_URL=core), fill_index=True)
            print(f"\nA question, by meaning too, on Solr (p50 / p95 in ms): {figure}")


def run_growth(options: Namespace) -> None:
    columns = {}
    with generated_site(options.keep, "growth") as site:
        for size in sorted(options.sizes):
            if site.step(FILLING, "grow", size) > size:
                print(f"\nThe kept site has outgrown {size:,} sections, so that size is skipped.")
                continue
            columns[size] = _our_pages(site)
            _print_pages("Growth", columns)  # at each size, since the next takes ten times as long


def _side_by_side(site: Site, sections: int, solr: str, warm_up: int) -> None:
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="milepost-baseline-")))
        on_solr = site.with_settings(SOLR_URL=stack.enter_context(new_core(solr, OUR_CONF)))
        baseline = Site(scratch, SOLR_URL=stack.enter_context(new_core(solr, BASELINE_CONF)))
        site.step(FILLING, "export", scratch / "sections.jsonl")
        seconds = [
            site.step(FILLING, "index"),
            on_solr.step(FILLING, "index"),
            baseline.step(BASELINE, "index", scratch / "sections.jsonl"),
        ]
        ports = [stack.enter_context(it) for it in (site.serving(), on_solr.serving(), baseline.serving(BASELINE))]
        queries = _queries(warm_up + SIDE_BY_SIDE_REQUESTS, "side by side")
        timings = time_pages(ports, [f"/search/?q={query}" for query in queries], warm_up)
    rows = [
        ["Results page, p50 / p95 in ms", *map(str, timings)],
        ["As a share of the baseline's", *(timing.ratio_to(timings[-1]) for timing in timings)],
        ["Sections found, mean", *(f"{_mean_found(timing):,.0f}" for timing in timings)],
        ["Size of the page in kB, mean", *(f"{mean(map(len, timing.pages)) / 1000:.0f}" for timing in timings)],
        ["Sections indexed a second", *(f"{sections / it:,.0f}" for it in seconds)],
        ["As a multiple of the baseline's", *(f"{seconds[-1] / it:.1f}" for it in seconds)],
    ]
    title = f"Search by words, {sections:,} sections and {len(corpus.TERMS):,} concepts"
    print_table(title, ["", "Embedded", "Our Solr backend", "Stock Haystack on Solr"], rows)


def _mean_found(timing: Timing) -> float:
    """By the pages' own headings. It shows whether the servers did the same work."""
    headings = (re.search(rb"<h1[^>]*>\s*([\d,]+) section", page) for page in timing.pages)
    return mean(int(found[1].replace(b",", b"")) if found else 0 for found in headings)


def _our_pages(site: Site) -> dict[str, str]:
    count = WARM_UP + REQUESTS
    labels = [quote_plus(term.label) for term in corpus.TERMS if term.level < 3]
    concepts = random.Random(0).sample(labels, count)
    filtered = zip(_queries(count, "filter"), concepts, strict=True)
    kinds = {
        "Results page": [f"/search/?q={query}" for query in _queries(count, "results")],
        "Results page with a filter": [f"/search/?q={query}&concept={concept}" for query, concept in filtered],
        "A question": [f"/search/?q={quote_plus(it)}" for it in corpus.distinct(corpus.question, count, "questions")],
        "Browsing a concept": [f"/search/?concept={concept}" for concept in concepts],
        "`/api/search`": [f"/api/search?q={query}" for query in _queries(count, "api")],
        "Autocomplete": [
            f"/suggestions/?q={quote_plus(it)}" for it in corpus.distinct(corpus.unfinished, count, "typing")
        ],
        "Results page for a misspelt query": [
            f"/search/?q={it}" for it in corpus.distinct(corpus.misspelt, count, "slips")
        ],
        "Section page": site.step(FILLING, "section_urls", count),
        "Home page": ["/"] * count,
    }
    with site.serving() as port:
        figures = {name: str(time_pages([port], urls, WARM_UP)[0]) for name, urls in kinds.items()}
    command = median(site.timed("search", query, "--json") for query in corpus.distinct(corpus.query, 5, "command"))
    return figures | {"A question, by meaning too": _by_meaning(site), "`milepost search`": f"{command * 1000:.0f}"}


def _by_meaning(site: Site, fill_index: bool = False) -> str:
    """`fill_index` is for a site that has its vectors, and a new index."""
    site = site.with_settings(MILEPOST_MODEL=str(site.home / "fetched-model"))
    try:
        site.timed("fetch_model", "--no-wait")
    except subprocess.CalledProcessError:
        return "skipped: the model could not be fetched"
    queries = corpus.distinct(corpus.question, WARM_UP + REQUESTS, "questions")
    site.step(FILLING, *(["index"] if fill_index else ["give_vectors", *queries]))
    with site.serving() as port:
        return str(time_pages([port], [f"/search/?q={quote_plus(query)}" for query in queries], WARM_UP)[0])


def _queries(count: int, seed: str) -> list[str]:
    return [quote_plus(query) for query in corpus.distinct(corpus.query, count, seed)]


def _print_pages(title: str, columns: dict[int, dict[str, str]]) -> None:
    rows = [[name, *(column[name] for column in columns.values())] for name in next(iter(columns.values()))]
    print_table(f"{title}, embedded (p50 / p95 in ms)", ["", *(f"{size:,} sections" for size in columns)], rows)
