"""Errors that are meant for people."""

import errno

DISK_FULL = "The server's disk is full, so this could not be stored. Try again when an administrator has made room."


class Refusal(Exception):
    """Something that Milepost cannot do as asked. The message names the cause and is shown as it is."""


def is_disk_full(fault: BaseException | None) -> bool:
    """As the system, SQLite or PostgreSQL says it, in this fault or in what caused it."""
    return fault is not None and (
        getattr(fault, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(fault, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(fault, "sqlstate", None) == "53100"
        or is_disk_full(fault.__cause__ or fault.__context__)
    )
