"""What the queues of content types and of values share: a record, and a few numbered choices."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from zlib import crc32

from django.contrib.auth.models import User

from core.errors import Refusal
from core.queries import among
from records.catalogue import visible_records
from records.models import Record
from tagging.review.questions import Answer, Question

NONE = "none"
ANSWERS = (Answer("1", "The first", "1"), Answer("2", "The second", "2"), Answer("3", "The third", "3"))
CHANGED = "That question has changed, or has been answered, since it was shown."
_ID = re.compile(r"([0-9]{1,12})-([0-9]{1,12})(?:-[0-9]+)?")


@dataclass
class Choosing:
    """A question's id is an item, a facet or field, and a mark of the choices that were shown."""

    user: User
    template: str = "admin/records/question.html"
    answers: Sequence[Answer] = (*ANSWERS, Answer(NONE, "None of these", "n"))

    def questions(self, ids: Sequence[str]) -> list[Question]:
        raise NotImplementedError

    def records(self, items: Collection[int]) -> dict[int, Record]:
        return visible_records(self.user).filter(pk__in=among(items)).select_related("item", "record_set").in_bulk()

    def as_shown(self, question: str, value: str) -> Question:
        now = next((it for it in self.questions([question]) if it.id == question), None)
        if now is None:
            raise Refusal(CHANGED)
        if value != NONE and int(value) > len(now.evidence["choices"]):
            raise Refusal(f"That question has no choice number {value}.")
        return now


def pairs_in(ids: Sequence[str]) -> list[tuple[int, int]]:
    return [(int(parts[1]), int(parts[2])) for it in ids if (parts := _ID.fullmatch(it))]


def id_of(item: int, subject: int, choices: object) -> str:
    return f"{item}-{subject}-{crc32(repr(choices).encode())}"
