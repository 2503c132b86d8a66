"""The values that are in doubt. A question is about one field of one record."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Max, QuerySet

from core.queries import among
from core.visibility import visible_to
from records.choices import ANSWERS, NONE, Choosing, id_of, pairs_in
from records.models import FoundValue, Row
from records.values.deciding import Word, decide_values
from records.values.resolving import Verdict
from records.values.schema import current_schema
from tagging.passages import marked_in
from tagging.review.questions import Question, Receipt, Waiting


@dataclass
class ValueQueue(Choosing):
    field: int | None = None

    def _doubtful(self) -> QuerySet[FoundValue]:
        values = FoundValue.objects.filter(
            waiting=True, field__deleted=False, item__collection__in=visible_to(self.user)
        )
        return values.filter(field=self.field) if self.field else values

    def waiting(self, most: int) -> Waiting:
        rows = (
            self._doubtful().values_list("item", "field").annotate(best=Max("score")).order_by("-best", "item", "field")
        )
        ids = [f"{item}-{field}" for item, field, _ in rows[:most]]
        return Waiting(rows.count(), [], [it.id for it in self.questions(ids)])

    def questions(self, ids: Sequence[str]) -> list[Question]:
        pairs, values, schema = pairs_in(ids), defaultdict(list), current_schema()
        records = self.records({item for item, _ in pairs})
        for value in self._doubtful().filter(item__in=among(records)).order_by("-score", "text"):
            values[value.item_id, value.field_id].append(value)
        rows = row_labels([value for its in values.values() for value in its])
        questions = []
        for item, field in (it for it in pairs if values[it] and it[1] in schema.fields):
            takes_one, text = schema.fields[field].most == 1, records[item].item.text
            asked = values[item, field][: None if takes_one else 1]
            choices = [it for value in asked for it in choices_for(value, text, rows)]
            shown = choices[: len(ANSWERS)]
            evidence = {"record": records[item], "asked": schema.fields[field].name, "field": field, "choices": shown}
            marked = [(it["text"], it["entry"]) for it in shown]
            questions.append(Question(id_of(item, field, marked), evidence | {"more": len(choices) - len(shown)}))
        return questions

    def answer(self, question: str, value: str) -> Receipt:
        shown = self.as_shown(question, value).evidence
        record, choices = shown["record"], shown["choices"]
        if value == NONE:
            words = [Word(Verdict.NO, text) for text in dict.fromkeys(it["found"] for it in choices)]
            summary = f"Rejected the suggestions for “{shown['asked']}” of “{record}”"
        else:
            chosen = choices[int(value) - 1]
            words = [Word(Verdict.YES, chosen["text"], chosen["entry"], chosen["found"])]
            summary = f"Decided that “{shown['asked']}” of “{record}” is “{chosen['text']}”"
        return Receipt(decide_values(record.item, shown["field"], words, self.user, summary).pk, summary)


def row_labels(values: Sequence[FoundValue]) -> dict[str, str]:
    """Of the rows that they may mean, by entry."""
    entries = [entry for it in values for entry in (it.entry, *(pair[0] for pair in it.candidates))]
    rows = Row.objects.filter(pk__in=among(int(it[1:]) for it in entries if it.startswith("r"))).select_related(
        "register"
    )
    return {f"r{it.pk}": it.label(it.register) for it in rows}


def choices_for(value: FoundValue, text: str, rows: dict[str, str]) -> Iterator[dict[str, Any]]:
    """The entries that it may mean, or else itself."""
    for entry, name in value.candidates or [(value.entry, value.text)]:
        yield {
            "text": name,
            "entry": entry,
            "found": value.text,
            "detail": rows.get(entry, ""),
            "score": value.score,
            "reasons": value.evidence,
            "passages": passages_of(value, text)[:1],
        }


def passages_of(value: FoundValue, text: str) -> list[str]:
    """Without those that an edit has moved."""
    return [marked_in(text, at, at + len(words)) for at, words in value.mentions if text.startswith(words, at)]
