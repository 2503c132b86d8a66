"""How the test searches stand: now, against the run before, and over time."""

from dataclasses import dataclass
from itertools import pairwise

from core.visibility import Visitor
from manuals.models import Section
from search.models.usage import Outcome, ScoringRun, SearchTest
from search.usage.keyed_sections import sections_for
from search.usage.test_searches import ndcg

SHOWN_RUNS = 20


@dataclass(frozen=True, slots=True)
class Expected:
    section: Section | None  # None if it is gone or hidden
    rank: int | None
    earlier_rank: int | None


@dataclass(frozen=True, slots=True)
class Standing:
    test: SearchTest
    expected: list[Expected]
    score: float | None  # None until it has been scored as it is now
    change: float | None  # None if the run before did not have it as it is now


@dataclass(frozen=True, slots=True)
class Step:
    """A run, with the queries that it moved."""

    run: ScoringRun
    better: list[str]
    worse: list[str]


@dataclass(frozen=True, slots=True)
class Scoreboard:
    standings: list[Standing]  # those that got worse first, then from the lowest score
    trend: list[Step]  # the latest first

    @property
    def is_waiting(self) -> bool:
        return any(standing.score is None for standing in self.standings)


def scoreboard(user: Visitor) -> Scoreboard:
    tests = list(SearchTest.objects.prefetch_related("sections"))
    runs = list(ScoringRun.objects.select_related("cause")[: SHOWN_RUNS + 1])
    outcomes = [*(run.outcomes for run in runs), {}, {}]
    sections = sections_for({key for test in tests for key in test.section_keys}, user)
    standings = [_standing(test, outcomes[0], outcomes[1], sections) for test in tests]
    standings.sort(key=lambda standing: (min(standing.change or 0, 0), standing.score or 0))
    trend = [_step(run, *pair) for run, pair in zip(runs[:SHOWN_RUNS], pairwise(outcomes), strict=False)]
    return Scoreboard(standings, trend)


def _standing(
    test: SearchTest, latest: dict[str, Outcome], earlier: dict[str, Outcome], sections: dict[str, Section]
) -> Standing:
    asked: Outcome = {"query": test.query, "ranks": dict.fromkeys(test.section_keys)}
    now = _same_test(latest.get(str(test.pk)), asked)
    before = _same_test(earlier.get(str(test.pk)), asked)
    expected = [
        Expected(sections.get(key), (now or asked)["ranks"][key], (before or now or asked)["ranks"][key])
        for key in test.section_keys
    ]
    return Standing(test, expected, ndcg(now) if now else None, ndcg(now) - ndcg(before) if now and before else None)


def _step(run: ScoringRun, latest: dict[str, Outcome], earlier: dict[str, Outcome]) -> Step:
    changes = {
        now["query"]: ndcg(now) - ndcg(before)
        for test, now in latest.items()
        if (before := _same_test(earlier.get(test), now))
    }
    better = [query for query, change in changes.items() if change > 0]
    return Step(run, better, [query for query, change in changes.items() if change < 0])


def _same_test(outcome: Outcome | None, other: Outcome) -> Outcome | None:
    """The outcome, if it can be compared with the other. Editing a test makes the search neither better nor worse."""
    is_same = outcome and outcome["query"] == other["query"] and outcome["ranks"].keys() == other["ranks"].keys()
    return outcome if is_same else None
