from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from tagging.methods.levels import Level
from tagging.quality.estimates import ENOUGH, MEASURES, Outcome, Round, Scope, estimate, trend
from tagging.quality.statistics import Share, best_of, curve, cut_at

SENSE, ABOUT, RECALL = MEASURES
ALL, FIRST, BOTH, ONE = Scope(), Scope(frozenset([1])), Scope(frozenset([1, 2])), Scope(frozenset([1]), 10)


def round_of(scope, *outcomes, kind="precision"):
    return Round(0, kind, scope, datetime(2026, 1, 1), outcomes)


def tags(items, subject, judged, level=Level.ABOUT, method="phrase"):
    """Subjects 10 to 19 are in group 1, and so on."""
    return [Outcome(item, subject, subject // 10, method, level, judged) for item in items]


@given(st.integers(0, 300), st.integers(0, 300))
def test_the_interval_is_wilsons(hits, misses):
    if hits + misses:
        expected = binomtest(hits, hits + misses).proportion_ci(method="wilson")
        assert Share(hits, hits + misses).interval == pytest.approx(tuple(expected), abs=1e-9)


def test_what_was_missed_lowers_recall_at_every_threshold():
    examples = [(0.9, True)] * 6 + [(0.4, True)] * 3 + [(0.0, True)] + [(0.42, False), (0.2, False)]
    cuts = {it.threshold: (it.precision, it.recall) for it in curve(examples)}
    assert cuts[0.05] == (Share(9, 11), Share(9, 10))
    assert cuts[0.4] == (Share(9, 10), Share(9, 10))
    assert cuts[0.45] == (Share(6, 6), Share(6, 10))
    assert 0.95 not in cuts
    assert cut_at(0, examples).recall == Share(9, 10)
    assert best_of(curve(examples)).threshold == 0.35


@pytest.mark.parametrize("examples", [[], [(0.9, True)] * 9 + [(0.1, False)] * 50, [(0.9, True)] * 50])
def test_too_few_examples_give_no_curve(examples):
    assert curve(examples) == []


def test_a_narrow_sample_says_nothing_of_a_wider_scope():
    rounds = [
        round_of(ALL, *tags(range(5), 10, Level.ABOUT), *tags(range(5), 20, Level.ABOUT)),
        round_of(FIRST, *tags(range(5, 15), 11, Level.REJECTED)),
        round_of(ONE, *tags(range(20, 40), 10, Level.REJECTED)),
    ]
    shares = [estimate(SENSE, rounds, scope).share for scope in (ALL, BOTH, FIRST, ONE)]
    assert shares == [Share(10, 10), Share(10, 10), Share(5, 15), Share(5, 25)]


def test_a_new_sample_takes_over_once_it_has_enough():
    old = round_of(ALL, *tags(range(100), 10, Level.REJECTED))
    few, enough = (round_of(ALL, *tags(range(100, 100 + it), 10, Level.ABOUT)) for it in (ENOUGH - 1, ENOUGH))
    assert estimate(SENSE, [old, few], ALL).share == Share(ENOUGH - 1, 100 + ENOUGH - 1)
    assert estimate(SENSE, [old, enough], ALL).share == Share(ENOUGH, ENOUGH)
    tiny = round_of(ALL, *tags([0], 10, Level.ABOUT))
    assert [share.value for _, share in trend(SENSE, [old, tiny, enough], ALL)] == [0, 1]


def test_a_tag_that_was_drawn_twice_counts_once():
    rounds = [round_of(ALL, *tags([1], 10, judged)) for judged in (Level.REJECTED, Level.ABOUT)]
    assert estimate(SENSE, rounds, ALL).share == Share(1, 1)


def test_each_measure_has_its_own_examples():
    judged = [
        *tags([1], 10, Level.MENTIONS),
        *tags([2], 10, Level.ABOUT, method="rule"),
        *tags([3], 10, Level.REJECTED, Level.MENTIONS),
    ]
    wanted = [*tags([4], 10, Level.ABOUT, Level.MENTIONS), *tags([5], 10, Level.ABOUT, Level.UNCERTAIN, "learned")]
    rounds = [round_of(ALL, *judged), round_of(ALL, *wanted, *tags([6], 10, Level.ABOUT, 0, ""), kind="recall")]
    assert [estimate(it, rounds, ALL).share for it in MEASURES] == [Share(2, 3), Share(1, 2), Share(1, 3)]
    assert [estimate(it, rounds, ALL, "rule").share for it in MEASURES] == [Share(1, 1), Share(1, 1), Share(0, 3)]
