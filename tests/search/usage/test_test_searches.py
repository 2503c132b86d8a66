import pytest
from django.contrib.auth.models import AnonymousUser

from core.attachments import attached_to
from core.errors import Refusal
from core.jobs import queue, runner
from core.models import Job
from portal.pipeline import catch_up
from search.models.usage import ScoringRun, SearchTest
from search.usage import test_searches
from search.usage.scoreboard import scoreboard
from search.usage.test_searches import ndcg, save_test_search
from tests.fixtures.library import add_concept, add_manual, section


@pytest.fixture
def key(site):
    add_manual("Drainage", "# 1 Culverts\nConcrete.\n# 2 Ditches\nGrass.")
    return section("Ditches").item.key_id


def score():
    job = Job.objects.get(kind="score_tests")
    runner.run(job.pk)
    job.refresh_from_db()
    assert job.state == "done", job.error
    return scoreboard(AnonymousUser())


@pytest.mark.parametrize(
    ("ranks", "expected"),
    [([1], 1), ([2, 1], 1), ([3], 0.5), ([10], 0.2891), ([11], 0), ([None], 0), ([1, None], 0.6131), ([2, 3], 0.6934)],
)
def test_the_score_is_ndcg_at_ten(ranks, expected):
    assert ndcg({"query": "", "ranks": dict(enumerate(ranks))}) == pytest.approx(expected, abs=1e-4)


def test_a_run_is_kept_with_its_cause_only_when_something_moved(key):
    save_test_search(SearchTest(), "swale", [key], None)
    assert scoreboard(AnonymousUser()).is_waiting
    assert [(it.score, it.change) for it in score().standings] == [(0, None)]
    add_concept("Bridge")
    queue.wake("score_tests")
    assert len(score().trend) == 1

    add_concept("Swale", "ditch")
    queue.wake("score_tests")
    board = score()
    assert [(step.run.score, step.better, step.worse) for step in board.trend] == [(1, ["swale"], []), (0, [], [])]
    assert "Swale" in board.trend[0].run.cause.summary
    assert [(it.rank, it.earlier_rank) for it in board.standings[0].expected] == [(1, None)]


def test_a_search_gets_worse_when_its_section_goes(key):
    save_test_search(SearchTest(), "concrete", [section("Culverts").item.key_id], None)
    save_test_search(SearchTest(), "grass", [key], None)
    assert attached_to([key]) == {key: ["the test search “grass”"]}
    score()
    add_manual("Drainage", "# 1 Culverts\nConcrete.", edition="2030")
    queue.wake("score_tests")
    board = score()
    assert [(it.test.query, it.change) for it in board.standings] == [("grass", -1), ("concrete", 0)]
    assert (board.trend[0].run.score, board.trend[0].worse) == (0.5, ["grass"])


def test_editing_a_test_is_neither_better_nor_worse_and_old_runs_go(key, monkeypatch):
    monkeypatch.setattr(test_searches, "KEPT_RUNS", 2)
    test = SearchTest()
    for query in ("ditch", "swale", "grass"):
        save_test_search(test, query, [key], None)
        board = score()
    assert [(step.run.score, step.better, step.worse) for step in board.trend] == [(1, [], []), (0, [], [])]


def test_a_half_made_index_is_not_scored(key):
    add_manual("Bridges", "# 1 Piers\nScour.", settle=False)
    save_test_search(SearchTest(), "scour", [section("Piers").item.key_id], None)
    assert score().is_waiting
    catch_up()
    queue.wake("score_tests")
    assert score().trend[0].run.score == 1


def test_without_tests_nothing_is_scored(key):
    queue.wake("score_tests")
    score()
    assert not ScoringRun.objects.exists()


def test_a_repeated_test_or_one_too_many_is_refused(key, monkeypatch):
    monkeypatch.setattr(test_searches, "MOST_TESTS", 1)
    save_test_search(SearchTest(), "grass ditch", [key], None)
    with pytest.raises(Refusal, match="already"):
        save_test_search(SearchTest(), "Grass  ditch", [key], None)
    with pytest.raises(Refusal, match="at most"):
        save_test_search(SearchTest(), "swale", [key], None)
