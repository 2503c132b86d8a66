"""Who changed what."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Model

from core.jobs.queue import wake_pipeline
from core.models import HistoryEntry


def name_of(user: User | None) -> str:
    return user.get_username() if user else "command line"


def record(user: User | None, subject: Model | None, summary: str, before: Any = None, after: Any = None) -> None:
    """Call this in the transaction that makes the change."""
    HistoryEntry.objects.create(
        who=name_of(user),
        model=subject._meta.label_lower if subject else "",
        object_id=subject.pk if subject else None,
        summary=summary,
        before=before,
        after=after,
    )
    wake_pipeline()  # also where it has nothing to do, for the jobs that follow it
