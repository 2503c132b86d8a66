"""Searches whose right results are known, and the job that scores them after each change."""

from collections.abc import Collection, Iterator, Sequence
from math import log2
from statistics import fmean

from django.contrib.auth.models import User
from django.db import transaction

from core.errors import Refusal
from core.history import record
from core.jobs.attempt import Attempt
from core.models import HistoryEntry
from core.pending import owed_by_pipeline
from core.visibility import any_reader
from search.models.usage import ExpectedSection, Outcome, ScoringRun, SearchTest
from search.results import search
from search.state import SearchState
from search.usage.choices import check_choice, score_again
from search.usage.counting import normalised

SCORED_RANKS = 10  # the first page
DEEPEST_RANK = 30  # further down, a section is as good as not found
MOST_TESTS = 500  # all are run after each change
KEPT_RUNS = 100


def existing_test(query: str, besides: SearchTest | None = None) -> SearchTest | None:
    wanted = normalised(query)
    return next(
        (test for test in SearchTest.objects.all() if test != besides and normalised(test.query) == wanted), None
    )


@transaction.atomic
def save_test_search(test: SearchTest, query: str, keys: Sequence[str], user: User | None) -> None:
    query = " ".join(query.split())
    check_choice(query, keys, SCORED_RANKS)
    if existing_test(query, besides=test):
        raise Refusal(f"“{query}” is a test search already. Change that one.")
    if not test.pk and SearchTest.objects.count() >= MOST_TESTS:
        raise Refusal(f"There can be {MOST_TESTS} test searches at most. Delete one first.")
    before = _snapshot(test) if test.pk else None
    test.query = query
    test.save()
    test.sections.all().delete()
    ExpectedSection.objects.bulk_create(ExpectedSection(test=test, key_id=key) for key in dict.fromkeys(keys))
    record(user, test, f"{'Changed' if before else 'Added'} the test search “{test}”", before, _snapshot(test))
    score_again()


@transaction.atomic
def delete_test_search(test: SearchTest, user: User | None) -> None:
    record(user, test, f"Deleted the test search “{test}”", _snapshot(test))
    test.delete()
    score_again()


def _snapshot(test: SearchTest) -> dict[str, object]:
    return {"query": test.query, "sections": test.section_keys}


def expectations_of(keys: Collection[str]) -> Iterator[tuple[str, str]]:
    for expected in ExpectedSection.objects.filter(key__in=keys).select_related("test"):
        yield expected.key_id, f"the test search “{expected.test}”"


def run_scoring(attempt: Attempt) -> bool:
    tests = list(SearchTest.objects.prefetch_related("sections"))
    # A half-made index would show as a loss. The pipeline wakes this job again when it has caught up.
    if not tests or owed_by_pipeline().exists():
        return False
    cause = HistoryEntry.objects.order_by("pk").last()
    outcomes = {}
    for done, test in enumerate(tests):
        attempt.report(done / len(tests), "Running the test searches")
        outcomes[str(test.pk)] = _outcome(test)
    last = ScoringRun.objects.first()
    if not last or last.outcomes != outcomes:
        with attempt.writing():
            ScoringRun.objects.create(cause=cause, score=fmean(map(ndcg, outcomes.values())), outcomes=outcomes)
            ScoringRun.objects.exclude(pk__in=ScoringRun.objects.values("pk")[:KEPT_RUNS]).delete()
    return False


def _outcome(test: SearchTest) -> Outcome:
    hits = search(SearchState.of(test.query, {}), any_reader(), page_size=DEEPEST_RANK).hits
    ranks = {hit.key: rank for rank, hit in enumerate(hits, 1)}
    return {"query": test.query, "ranks": {key: ranks.get(key) for key in test.section_keys}}


def ndcg(outcome: Outcome) -> float:
    """1 when the expected sections come first, in any order, and 0 when none is on the first page."""
    ranks = outcome["ranks"].values()
    return _gain([rank for rank in ranks if rank]) / (_gain(range(1, len(ranks) + 1)) or 1)


def _gain(ranks: Collection[int]) -> float:
    return sum(1 / log2(rank + 1) for rank in sorted(ranks) if rank <= SCORED_RANKS)
