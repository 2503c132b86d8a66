"""The search report: the counts of a period, added up by query."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q, Sum
from django.utils import timezone

from search.models.usage import SearchCount

LISTED = 100

# For each list: its title, the queries that are on it, and what they are sorted by.
LISTS = {
    "top": ("Top searches", Q(searched__gt=0), "-searched"),
    "empty": ("No result", Q(found_nothing__gt=0), "-found_nothing"),
    "unclicked": ("No click", Q(clicked=0, found_something__gt=0), "-found_something"),
}


@dataclass(frozen=True, slots=True)
class Row:
    query: str
    searches: int
    empty: int
    clicks: int


@dataclass(frozen=True, slots=True)
class Report:
    total: Row
    rows: list[Row]


def search_report(listing: str, days: int) -> Report:
    """Today is one of the days."""
    counts = SearchCount.objects.filter(day__gt=timezone.localdate() - timedelta(days))
    sums = {
        "searched": Sum("searches", default=0),
        "found_nothing": Sum("empty", default=0),
        "clicked": Sum("clicks", default=0),
    }
    _, condition, order = LISTS[listing]
    by_query = counts.values("query").annotate(**sums, found_something=Sum("searches") - Sum("empty"))
    rows = by_query.filter(condition).order_by(order, "query").values_list("query", *sums)[:LISTED]
    return Report(Row("", *counts.aggregate(**sums).values()), [Row(*row) for row in rows])
