"""What best answers and test searches share: a query, and sections that a person chose for it."""

from collections.abc import Collection

from core.errors import Refusal
from core.jobs.queue import wake
from core.text.words import stems
from search.query.parser import LONGEST_QUERY

SCORING_JOB = "score_tests"


def check_choice(query: str, keys: Collection[str], most: int) -> None:
    if not stems(query):
        raise Refusal("Type a search that has at least one word or number.")
    if len(query) > LONGEST_QUERY:
        raise Refusal(f"A search can have {LONGEST_QUERY:,} characters at most.")
    if not keys:
        raise Refusal("Tick at least one section, or paste its address.")
    if len(set(keys)) > most:
        raise Refusal(f"Choose {most} sections at most.")


def score_again() -> None:
    wake(SCORING_JOB)
