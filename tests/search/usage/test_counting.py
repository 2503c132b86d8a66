from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from search.models.usage import SearchCount
from search.usage import counting
from search.usage.counting import flush, note_click, note_search
from search.usage.report import Row, search_report
from search.usage.visits import is_click, is_new_search


@pytest.fixture(autouse=True)
def no_counts(transactional_db):
    flush()
    SearchCount.objects.all().delete()


def stored():
    return sorted(SearchCount.objects.values_list("query", "searches", "empty", "clicks"))


def days_ago(days, query, **counts):
    SearchCount.objects.create(day=timezone.localdate() - timedelta(days), query=query, **counts)


def test_noting_asks_nothing_of_the_database_and_batches_add_up(django_assert_num_queries):
    with django_assert_num_queries(0):
        note_search("Box  Culvert ", 3)
        note_search("box culvert", 0)
        note_click("box Culvert")
    flush()
    note_search("box\0culvert", 3)
    flush()
    flush()
    assert stored() == [("box culvert", 3, 1, 1)]


def test_an_acronym_is_counted_apart_from_the_word_and_pasted_text_not_at_all():
    for query in ("ROW", "row", "Row", "DRAINAGE", " ", "word " * 100):
        note_search(query, 1)
    flush()
    assert stored() == [("ROW", 1, 0, 0), ("drainage", 1, 0, 0), ("row", 2, 0, 0)]


def test_counts_outlast_a_database_that_is_down_within_a_limit(monkeypatch):
    def down(batch):
        raise OperationalError

    with monkeypatch.context() as patch:
        patch.setattr(counting, "_store", down)
        patch.setattr(counting, "MOST_WAITING", 1)
        note_search("scour", 1)
        flush()
        note_search("scour", 1)
        note_search("riprap", 1)
    flush()
    assert stored() == [("scour", 2, 0, 0)]


def test_old_days_are_pruned():
    days_ago(400, "old", searches=1)
    days_ago(399, "kept", searches=1)
    note_search("new", 1)
    flush()
    assert [query for query, *_ in stored()] == ["kept", "new"]


def test_the_report_adds_up_the_period_for_each_list():
    days_ago(0, "culvert", searches=5)
    days_ago(6, "culvert", searches=4, clicks=2)
    days_ago(0, "scour", searches=6)
    days_ago(1, "colvert", searches=2, empty=2)
    days_ago(0, "only clicked", clicks=1)
    days_ago(7, "too old", searches=50, empty=1)

    week = search_report("top", 7)
    assert week.rows == [Row("culvert", 9, 0, 2), Row("scour", 6, 0, 0), Row("colvert", 2, 2, 0)]
    assert week.total == Row("", 17, 2, 3)
    assert [row.query for row in search_report("empty", 7).rows] == ["colvert"]
    assert [row.query for row in search_report("unclicked", 7).rows] == ["scour"]
    assert [row.query for row in search_report("unclicked", 1).rows] == ["scour", "culvert"]


@pytest.mark.parametrize(
    ("headers", "search", "click"),
    [
        ({}, True, False),
        ({"Referer": "http://testserver/search/?q=pipe"}, True, False),
        ({"Referer": "http://testserver/sections/abc/?q=box+culvert"}, True, False),
        ({"Referer": "http://testserver/search/?q=box%20culvert+&concept=pipe&page=2"}, False, True),
        ({"Referer": "http://testserver/search/?q=box+culvert", "User-Agent": "Googlebot/2.1"}, False, False),
        ({"Referer": "http://testserver/admin/search/searchcount/"}, False, False),
        ({"User-Agent": "Mozilla/5.0 (compatible; bingbot/2.0)"}, False, False),
        ({"Referer": "http://testserver/account/sign-in/?next=/search/"}, False, False),
        ({"Sec-Purpose": "prefetch"}, False, False),
        ({"Cache-Control": "max-age=0"}, False, False),
    ],
)
def test_only_a_readers_new_search_or_click_counts(rf, headers, search, click):
    request = rf.get("/", {"q": "box culvert"}, headers=headers)
    assert (is_new_search(request), is_click(request)) == (search, click)
