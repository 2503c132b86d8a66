"""People's decisions on values."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction

from core import pending
from core.errors import Refusal
from core.history import name_of as name_of_user
from core.models import Item, Pending
from records.extraction.kinds import normalise
from records.models import ValueDecision
from records.models.values import LONGEST_VALUE
from records.values.finding import name_of
from records.values.resolving import Verdict, settle
from records.values.schema import Schema
from tagging.decisions import took_effect
from tagging.models import Batch


class Word(NamedTuple):
    """A decision that is yet to be made."""

    verdict: str
    text: str
    entry: str = ""
    instead_of: str = ""


@transaction.atomic
def decide_values(item: Item, pk: int, words: Sequence[Word], user: User | None, summary: str) -> Batch:
    """On the field with this id."""
    batch = Batch.objects.create(who=name_of_user(user))
    ValueDecision.objects.bulk_create(
        ValueDecision(key_id=item.key_id, field_id=pk, batch=batch, **it._asdict()) for it in words
    )
    took_effect(batch, user, summary)
    return batch


def typed_value(typed: str, pk: int, schema: Schema) -> Word:
    """It is looked up as a found one is. One that the register lacks holds too."""
    field = schema.fields[pk]
    if len(text := normalise(field, typed)) > LONGEST_VALUE:
        raise Refusal(f"A value can have {LONGEST_VALUE} characters at most.")
    entries = lookup.get(typed) or lookup.get(text) if (lookup := schema.lookups().get(field.name)) else ()
    return (
        Word(Verdict.YES, name_of(entries[0], schema), str(entries[0].id))
        if len(entries) == 1
        else Word(Verdict.YES, text)
    )


def follow_batch(batch: Batch) -> None:
    """A record's content type depends on decisions, and its fields on that."""
    records = Item.objects.filter(key__in=batch.decisions.values("key"), record__isnull=False)
    pending.queue(Pending.Stage.TAG, records.values_list("pk", flat=True))
    keys = ValueDecision.objects.filter(batch=batch).values("key")
    if items := list(Item.objects.filter(key__in=keys).values_list("pk", flat=True)):
        settle(pending.lock_items(items))
        pending.queue(Pending.Stage.INDEX, items)
