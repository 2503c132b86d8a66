"""Counting searches and clicks. A request only touches memory, and a thread writes the counts in batches."""

import logging
import threading
import time
from collections import Counter
from datetime import timedelta
from multiprocessing.util import Finalize
from typing import Literal

from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from search.models.usage import LONGEST_COUNTED, SearchCount

log = logging.getLogger(__name__)

FLUSH_SECONDS = 5
KEPT_DAYS = 400  # so that a whole year can be reported
MOST_WAITING = 10_000  # different counts; it bounds memory, and the next batch, while the database is down
LONGEST_ACRONYM = 6

Event = Literal["found", "empty", "click"]

# The ORM cannot add to a row or insert it in one statement. SQLite and PostgreSQL write this alike.
_ADD = """
    INSERT INTO search_searchcount AS counts (day, query, searches, empty, clicks) VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (day, query) DO UPDATE SET searches = counts.searches + excluded.searches,
        empty = counts.empty + excluded.empty, clicks = counts.clicks + excluded.clicks
"""

_waiting: Counter[tuple[str, Event]] = Counter()
_lock = threading.Lock()


def note_search(query: str, found: int) -> None:
    _note(query, "found" if found else "empty")


def note_click(query: str) -> None:
    _note(query, "click")


def normalised(query: str) -> str:
    """In lower case and with single spaces. Short words in capitals stay, as ROW and OR are not row and or."""
    words = query.replace("\0", " ").split()
    return " ".join(word if word.isupper() and len(word) <= LONGEST_ACRONYM else word.lower() for word in words)


def _note(query: str, event: Event) -> None:
    query = normalised(query)
    if 0 < len(query) <= LONGEST_COUNTED:
        with _lock:
            if len(_waiting) < MOST_WAITING or (query, event) in _waiting:
                _waiting[query, event] += 1


def flush() -> None:
    """Write what this process has counted. If that fails, the counts wait for the next time."""
    with _lock:
        batch = _waiting.copy()
        _waiting.clear()
    if not batch:
        return
    try:
        _store(batch)
    except DatabaseError as error:
        log.warning("The counts of searches could not be stored yet: %s", error)
        with _lock:
            _waiting.update(batch)


def _store(batch: Counter[tuple[str, Event]]) -> None:
    today = timezone.localdate()
    rows = [
        (str(today), query, batch[query, "found"] + batch[query, "empty"], batch[query, "empty"], batch[query, "click"])
        for query in sorted({query for query, _ in batch})  # in one order, so that two processes cannot deadlock
    ]
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.executemany(_ADD, rows)
        SearchCount.objects.filter(day__lte=today - timedelta(KEPT_DAYS)).delete()


def keep_flushing() -> None:
    """Call this once in each web process."""

    def loop() -> None:
        while True:
            time.sleep(FLUSH_SECONDS)
            flush()
            connection.close()

    threading.Thread(target=loop, daemon=True).start()
    Finalize(None, flush, exitpriority=0)  # a web server's forked process does not run `atexit`
