"""For the few paths on which the ORM's own work would take several times as long as the database's."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

from django.db import connection, connections, transaction
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL

MOST_IDS = 100  # each length has its own SQL, so longer lists are not worth keeping it for


class Prepared:
    """A `values_list` whose SQL is composed once. Its only parameters may be constants, or else one list of ids."""

    def __init__(self, make: Callable[..., QuerySet[Any, Any]]) -> None:
        self._make = make
        self._composed: dict[int | None, tuple[str, Sequence[Any], Any, Any]] = {}

    def rows(self, ids: Sequence[int] | None = None) -> list[Any]:
        if ids is not None and not 0 < len(ids) <= MOST_IDS:
            return list(self._make(ids))
        length = None if ids is None else len(ids)
        if length not in self._composed:
            compiler = (self._make() if length is None else self._make(range(1, length + 1))).query.get_compiler(
                "default"
            )
            sql, constants = compiler.as_sql()
            self._composed[length] = (
                sql,
                constants,
                compiler,
                compiler.get_converters([it[0] for it in compiler.select]),
            )
        sql, constants, compiler, converters = self._composed[length]
        with connection.cursor() as cursor:
            cursor.execute(sql, constants if ids is None else ids)
            rows = cursor.fetchall()
        return list(map(tuple, compiler.apply_converters(rows, converters))) if converters else rows


class Watched(Prepared):
    """For a few rows that every page needs. They are read again only if the database may have changed."""

    def __init__(self, make: Callable[[], QuerySet[Any, Any]]) -> None:
        super().__init__(make)
        self._last = threading.local()  # as each thread has its own connection

    def rows(self, ids: Sequence[int] | None = None) -> list[Any]:
        state = _database_state()
        if state is None or state != getattr(self._last, "state", None):
            self._last.rows, self._last.state = super().rows(), state
        return cast(list[Any], self._last.rows)


def _database_state() -> tuple[object, ...] | None:
    """It differs after any write. None in a transaction, which may be undone."""
    wrapper = connections["default"]
    if (database := wrapper.connection) is None or wrapper.in_atomic_block:
        return None
    if isinstance(database, sqlite3.Connection):
        return database, database.total_changes, database.execute("PRAGMA data_version").fetchall()
    with wrapper.cursor() as cursor:
        cursor.execute("SELECT pg_current_snapshot()::text")
        return database, cursor.fetchone()


def among(ids: Iterable[int]) -> RawSQL:
    """For `__in` with many ids. The ORM would check and convert each of them, and SQLite limits their number."""
    return RawSQL(",".join([f"{id_:d}" for id_ in ids]) or "0", ())  # with NULL, `exclude` would give nothing


def insert_rows(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> int:
    """`bulk_create` without making objects. The values must be ready for the database. Returns how many there were."""
    quote, values = connection.ops.quote_name, list(rows)
    table = f"{quote(model._meta.db_table)} ({', '.join(map(quote, fields))})"
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(fields))})", values)
        elif values:
            with connection.wrap_database_errors, cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
    return len(values)
