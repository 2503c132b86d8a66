"""A table's rows as lines of JSON, which SQLite and PostgreSQL both take back."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.db import connection, models
from django.db.models.functions import Cast

from core.queries import insert_rows

Table = type[models.Model]
Column = Any  # a model's field

ROWS_AT_ONCE = 500


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query in it sees the database as it was at the start, and no writer waits for it."""
    with connection.cursor() as cursor:
        # `atomic` would take SQLite's write lock.
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            cursor.execute("SELECT COUNT(*) FROM django_migrations")  # the snapshot is of the first read
            yield
        finally:
            cursor.execute("ROLLBACK")


def tables_of(registry: Any) -> dict[str, Table]:
    return {it._meta.db_table: it for it in registry.get_models(include_auto_created=True) if not it._meta.proxy}


def lines_of(table: Table) -> Iterator[bytes]:
    """The first has the columns' names. JSON goes as its text, since parsing it would take most of the time."""
    columns = table._meta.concrete_fields
    yield f"{json.dumps([it.column for it in columns])}\n".encode()
    values = [Cast(it.name, models.TextField()) if isinstance(it, models.JSONField) else it.attname for it in columns]
    encode = json.JSONEncoder(default=_as_text).encode
    rows = table._base_manager.order_by("pk").values_list(*values).iterator(ROWS_AT_ONCE)
    while some := list(islice(rows, ROWS_AT_ONCE)):
        yield "".join(f"{encode(row)}\n" for row in some).encode()


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def load(table: Table, lines: Iterable[bytes]) -> None:
    rows, by_name = map(json.loads, lines), {it.column: it for it in table._meta.concrete_fields}
    names = next(rows)
    readers = [(at, reader) for at, name in enumerate(names) if (reader := _reader_for(by_name[name]))]
    while some := list(islice(rows, ROWS_AT_ONCE)):
        for row in some:
            for at, reader in readers:
                row[at] = None if row[at] is None else reader(row[at])
        insert_rows(table, names, some)


def _reader_for(column: Column) -> Callable[[Any], Any] | None:
    if isinstance(column, models.DateField | models.UUIDField | models.BinaryField):
        return lambda value: column.get_db_prep_save(column.to_python(value), connection)
    if connection.vendor == "sqlite":
        return None
    # PostgreSQL cannot store NUL, which SQLite can.
    if isinstance(column, models.JSONField):
        return lambda text: text.replace("\\\\", "\\u005c").replace("\\u0000", "")
    return (lambda text: text.replace("\0", "")) if isinstance(column, models.CharField | models.TextField) else None


def last_ids(tables: Iterable[Table]) -> dict[str, int]:
    """That have been given out. Samples and the history name rows that may be gone, so no id may come twice."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name, seq FROM sqlite_sequence WHERE seq > 0")
            return dict(cursor.fetchall())
        found = {}
        for name in (it._meta.db_table for it in tables if it._meta.auto_field):
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))", [name])
            found[name] = cursor.fetchone()[0]
        return {name: last for name, last in found.items() if last}


def set_last_id(table: str, last: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
