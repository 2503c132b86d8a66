"""The comparison is worth something only while both sides do the same work."""

import json
import re
from collections import Counter

import requests

from benchmarks import corpus
from benchmarks.baseline import __main__ as baseline
from benchmarks.searching import BASELINE, BASELINE_CONF
from benchmarks.services import new_core
from benchmarks.sites import Site
from portal.management.commands import serve
from tests.fixtures.services import service


def test_the_baseline_is_served_as_we_are():
    assert (baseline.THREADS, baseline.MOST_PROCESSES) == (serve.THREADS, serve.MOST_PROCESSES)


def test_the_baseline_shows_a_whole_page_for_one_request_to_solr(tmp_path):
    tags = {name: [f"Top {name}"] for name in ("concepts", "discipline", "element", "material", "phase")}
    row = {"url": "/a/", "number": "1.1", "title": "Pipes", "body": "Lay the pipe.", "manual": "Guide", "place": "1 Up"}
    (tmp_path / "rows").write_text(f"{json.dumps(row | tags)}\n" * 12)
    with new_core(service("MILEPOST_TEST_SOLR_URL"), BASELINE_CONF) as core:
        site = Site(tmp_path, SOLR_URL=core)
        site.step(BASELINE, "index", tmp_path / "rows")
        with site.serving(BASELINE) as port:
            page = requests.get(f"http://127.0.0.1:{port}/search/?q=pipe").text
        beans = requests.get(f"{core}/admin/mbeans", {"stats": "true", "key": "/select", "cat": "QUERY"}).json()
    assert beans["solr-mbeans"][1]["/select"]["stats"]["QUERY./select.requests"] == 1
    assert page.count('<a href="/a/">1.1 <em>Pipes</em></a>') == page.count("Lay the <em>pipe</em>") == 10
    assert page.count("<strong>Guide</strong> › 1 Up") == 10
    assert len(re.findall(r"(Top \w+|Guide) <span>12</span>", page)) == 5
    assert "page=2" in page


def test_the_ontology_has_2000_concepts_on_three_levels():
    levels = {term.label: term.level for term in corpus.TERMS}
    assert Counter(levels.values()) == {1: 48, 2: 288, 3: 1664}
    assert all(levels.get(term.broader, 0) == term.level - 1 for term in corpus.TERMS)


def test_no_query_repeats():
    assert len(set(corpus.distinct(corpus.query, 3000, "test"))) == 3000
