"""The comparison is worth something only while both sides do the same work."""

from collections import Counter

from benchmarks import corpus
from benchmarks.baseline import __main__ as baseline
from portal.management.commands import serve


def test_the_baseline_is_served_as_we_are():
    assert (baseline.THREADS, baseline.MOST_PROCESSES) == (serve.THREADS, serve.MOST_PROCESSES)


def test_the_ontology_has_2000_concepts_on_three_levels():
    levels = {term.label: term.level for term in corpus.TERMS}
    assert Counter(levels.values()) == {1: 48, 2: 288, 3: 1664}
    assert all(levels.get(term.broader, 0) == term.level - 1 for term in corpus.TERMS)


def test_no_query_repeats():
    assert len(set(corpus.distinct(corpus.query, 3000, "test"))) == 3000
