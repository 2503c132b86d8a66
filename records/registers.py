"""Importing and deleting registers."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import ProtectedError
from django.urls import reverse
from django.utils import timezone
from django.utils.module_loading import import_string

from core.errors import Refusal
from core.history import record
from core.jobs.attempt import Attempt
from core.jobs.uploads import using_upload
from core.queries import among, insert_rows
from core.text.tables import Table, find_table
from ontology.exchange.vocabulary import counted
from records.linkage.identity import Known, carry_over, propose_key, repeats
from records.models import Register, Row

MOST_BYTES = 200_000_000
MOST_COLUMNS = 500
LONGEST_NAME = 200
MOST_UNKEYED = 0.1  # of the rows; a column with more repeats than this is no key


@dataclass(frozen=True)
class Import:
    """What a file would do to a register."""

    register: Register  # as it is now, and unsaved if it is new
    file_name: str
    table: Table
    columns: list[str]
    key_column: str
    rows: list[dict[str, str]]
    added: list[int]  # positions in `rows`
    changed: dict[int, int]  # the id of the row at each position
    moved: dict[int, int]  # likewise, of those that only stand on another line
    gone: list[int]  # ids
    back: int
    warnings: list[str]

    @property
    def counts(self) -> str:
        if not self.register.pk:
            return f"{counted(len(self.rows), 'row')} and {counted(len(self.columns), 'column')}"
        added, changed = len(self.added) + self.back, len(self.changed) - self.back
        return f"{counted(added, 'row')} added, {changed:,} changed, {len(self.gone):,} gone"

    @property
    def summary(self) -> str:
        return f"Imported {self.file_name} as “{self.register}”: {self.counts}"


def name_for(file_name: str) -> str:
    return Path(file_name).stem[:LONGEST_NAME]


def prepare_import(data: bytes, file_name: str, name: str, key_column: str | None = None, **where: Any) -> Import:
    """Nothing is stored. Without a `key_column`, it is the register's own or else one that is proposed.

    `where` is the sheet and header, for `find_table`.
    """
    if not 0 < len(name := " ".join(name.split())) <= LONGEST_NAME:
        raise Refusal(f"A register needs a name of at most {LONGEST_NAME} characters.")
    table = find_table(data, file_name, **where)
    if len(table.columns) > MOST_COLUMNS:
        raise Refusal(f"{file_name} has more than {MOST_COLUMNS} columns. Leave out those that are not needed.")
    if not table.lines:
        raise Refusal(f"{file_name} has no rows below its header.")
    register = Register.objects.filter(name__iexact=name).first() or Register(name=name)
    spelled = {column.casefold(): column for column in register.columns}  # fields and linkages know them by name
    columns = [spelled.get(column.casefold(), column) for column in table.columns]
    rows = [{column: cell for column, cell in zip(columns, cells, strict=True) if cell} for _, cells in table.lines]
    warnings = list(table.warnings)
    if lost := [column for column in register.columns if column not in columns]:
        warnings.append(f"The file lacks {_listed(lost)}, which the register had.")
    key_column = _key_column(key_column, register, columns, rows, warnings)

    stored = Row.objects.filter(register=register.pk).order_by("-present", "line")
    known, state = [], {}
    for pk, key, cells, line, present in stored.values_list("pk", "key", "cells", "line", "present").iterator(5000):
        known.append(Known(pk, key, cells))
        state[pk] = (key, cells, present), line
    carried = carry_over(known, rows, key_column, [column for column in columns if column in register.columns])
    changed = {at: pk for at, pk in carried.items() if state[pk][0] != (rows[at].get(key_column, ""), rows[at], True)}
    moved = {at: pk for at, pk in carried.items() if at not in changed and state[pk][1] != table.lines[at][0]}
    added = [at for at in range(len(rows)) if at not in carried]
    gone = [pk for pk in state.keys() - carried.values() if state[pk][0][2]]
    back = sum(not state[pk][0][2] for pk in changed.values())
    return Import(register, file_name, table, columns, key_column, rows, added, changed, moved, gone, back, warnings)


def _key_column(
    chosen: str | None, register: Register, columns: list[str], rows: list[dict[str, str]], warnings: list[str]
) -> str:
    if chosen is None:
        keeps = register.pk and register.key_column in ("", *columns)
        chosen = register.key_column if keeps else propose_key(columns, rows)
    if not chosen:
        warnings.append("There is no key column, so a row that is edited will count as a new row in the next import.")
        return ""
    column = next((it for it in columns if it.casefold() == chosen.strip().casefold()), None)
    if column is None:
        raise Refusal(f"There is no column named “{chosen}”. The file has {_listed(columns)}.")
    if count := repeats(column, rows):
        commonest, times = Counter(cells.get(column, "") for cells in rows).most_common(1)[0]
        example = f", such as “{commonest}”" if commonest and times > 1 else ""
        problem = f"“{column}” is empty or repeated in {counted(count, 'row')}{example}."
        if count > max(1, MOST_UNKEYED * len(rows)):
            raise Refusal(f"{problem} Choose another key column, or none.")
        warnings.append(f"{problem} Those rows are told apart by their content.")
    return column


def _listed(columns: list[str]) -> str:
    return f"the column{'s' * (len(columns) > 1)} " + ", ".join(f"“{column}”" for column in columns[:30])


def import_register(
    planned: Import, user: User | None, writing: Callable[[], AbstractContextManager[object]] = transaction.atomic
) -> Register:
    def values(at: int) -> tuple[str, str, str, int, bool]:
        cells = planned.rows[at]
        text = "\n".join(cells.values()).casefold()
        return cells.get(planned.key_column, ""), json.dumps(cells), text, planned.table.lines[at][0], True

    fields = ["key", "cells", "text", "line", "present"]
    added = list(map(values, planned.added))
    changed = [(*values(at), pk) for at, pk in planned.changed.items()]
    with writing():
        register = Register.objects.select_for_update().get_or_create(name=planned.register.name)[0]
        if register.revision != planned.register.revision:
            raise Refusal(f"Someone else has just imported “{register}”. Import your file again.")
        insert_rows(Row, ["register_id", *fields], ((register.pk, *row) for row in added))
        _update_rows(fields, changed)
        _update_rows(["line"], ((planned.table.lines[at][0], pk) for at, pk in planned.moved.items()))
        Row.objects.filter(pk__in=among(planned.gone)).update(present=False)
        same_columns = (register.columns, register.key_column) == (planned.columns, planned.key_column)
        differs = bool(added or changed or planned.gone or not same_columns)
        register.columns, register.key_column, register.size = planned.columns, planned.key_column, len(planned.rows)
        register.file_name, register.imported = planned.file_name, timezone.now()
        register.revision += differs
        register.save()
        record(user, register, planned.summary)
        if differs:
            _announce(register)
    return register


def _update_rows(fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row ends with its id. `bulk_update` would take minutes."""
    columns = ", ".join(f"{connection.ops.quote_name(field)} = %s" for field in fields)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {Row._meta.db_table} SET {columns} WHERE id = %s", list(rows))


def _announce(register: Register) -> None:
    for listener in settings.REGISTER_CHANGED:
        import_string(listener)(register)


@transaction.atomic
def delete_register(register: Register, user: User | None) -> None:
    record(user, register, f"Deleted the register “{register}”")
    _announce(register)
    try:
        register.delete()
    except ProtectedError as error:
        kinds = sorted({str(it._meta.verbose_name_plural) for it in error.protected_objects})
        raise Refusal(f"“{register}” cannot be deleted, because {' and '.join(kinds)} refer to it.") from error


def run_import(attempt: Attempt) -> bool:
    """Of an upload that has been previewed."""
    options = dict(attempt.job.arguments)
    del options["upload"]
    attempt.report(0.1, f"Reading {options['file_name']}")
    with using_upload(attempt) as stored:
        with default_storage.open(stored) as file:
            planned = prepare_import(file.read(), **options)
        attempt.report(0.6, "Storing the rows")
        url = reverse("admin:register_rows", args=[import_register(planned, attempt.job.user, attempt.writing).pk])
        with attempt.writing():
            next_step = {"url": url, "label": "See its rows"}
            attempt.conclude({"summary": planned.summary, "warnings": planned.warnings, "next": next_step})
    return False
