"""The pairs of rows that are in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User

from core.errors import Refusal
from core.queries import among
from records.choices import pairs_in
from records.linking import decide_pairs, doubtful_pairs
from records.models import Linkage, Row
from tagging.review.questions import Answer, Question, Receipt, Waiting


@dataclass
class LinkQueue:
    user: User
    linkage: Linkage
    template: str = "admin/records/link_question.html"
    answers: Sequence[Answer] = (Answer("yes", "The same", "y"), Answer("no", "Different", "n"))

    def waiting(self, most: int) -> Waiting:
        doubtful = doubtful_pairs(self.linkage).values_list("left", "right")
        return Waiting(doubtful.count(), [], [f"{left}-{right}" for left, right in doubtful[:most]])

    def questions(self, ids: Sequence[str]) -> list[Question]:
        pairs, registers = pairs_in(ids), (self.linkage.left, self.linkage.right)
        rows = Row.objects.filter(pk__in=among(it for pair in pairs for it in pair)).in_bulk()
        questions = []
        for pair in pairs:
            if [rows[it].register_id for it in pair if it in rows] == [it.pk for it in registers]:
                sides = [
                    (register, [(name, rows[pk].cells[name]) for name in register.columns if name in rows[pk].cells])
                    for pk, register in zip(pair, registers, strict=True)
                ]
                questions.append(Question(f"{pair[0]}-{pair[1]}", {"sides": sides, "rows": [rows[it] for it in pair]}))
        return questions

    def answer(self, question: str, value: str) -> Receipt:
        if not (shown := self.questions([question])):
            raise Refusal("That pair is not of this linkage.")
        left, right = shown[0].evidence["rows"]
        summary = f"Decided that “{left}” is {'' if value == 'yes' else 'not '}“{right}”"
        return Receipt(decide_pairs({(left.pk, right.pk): value == "yes"}, self.user, summary).pk, summary)
