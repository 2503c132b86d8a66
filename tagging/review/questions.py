"""What the review page needs of any queue: questions with their evidence, and answers with their keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from django.contrib.auth.models import User


class Answer(NamedTuple):
    value: str
    label: str
    key: str


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    evidence: dict[str, Any]  # for the queue's template


@dataclass(frozen=True, slots=True)
class Waiting:
    count: int
    urgent: list[str]  # ids. These come before all others.
    others: list[str]  # the first of them, in order


class Receipt(NamedTuple):
    batch: int  # for undoing it
    summary: str
    warning: str = ""


class Queue(Protocol):
    """For one user. An id that is not one of its own gives no question, and answering it raises a Refusal."""

    user: User
    template: str
    answers: Sequence[Answer]

    def waiting(self, most: int) -> Waiting: ...

    def questions(self, ids: Sequence[str]) -> list[Question]: ...

    def answer(self, question: str, value: str) -> Receipt: ...
