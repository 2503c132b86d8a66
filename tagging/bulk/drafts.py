"""A batch between its preview and its applying."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from core.errors import Refusal
from ontology.graph import Graph
from tagging.bulk.rehearsing import Pick, Rehearsal, Wish
from tagging.decisions import Verdict, decide
from tagging.models import Batch, DraftBatch

KEPT_FOR = timedelta(days=30)
LONGEST_NAME = 200


@transaction.atomic
def start_draft(name: str, content: dict[str, Any], user: User) -> DraftBatch:
    DraftBatch.objects.filter(created__lt=timezone.now() - KEPT_FOR).delete()
    return DraftBatch.objects.create(name=name[:LONGEST_NAME], content=content, user=user)


def selection(verdicts: Mapping[int, Verdict], picks: Sequence[Pick], left_out: Sequence[Pick] = ()) -> dict[str, Any]:
    """The content of a draft that does the same to all its sections."""
    return {"verdicts": list(verdicts.items()), "picks": picks, "left_out": left_out}


def wishes_of(content: dict[str, Any], graph: Graph) -> list[Wish]:
    picks, left_out = (list(map(Pick._make, content[name])) for name in ("picks", "left_out"))
    if any(concept not in graph.nodes for concept, _ in content["verdicts"]):
        raise Refusal("One of the concepts has been merged, deprecated or deleted meanwhile. Choose them again.")
    return [Wish(concept, Verdict(verdict), picks, left_out) for concept, verdict in content["verdicts"]]


@transaction.atomic
def apply_draft(draft: DraftBatch, rehearsal: Rehearsal, seen: str, name: str) -> Batch:
    """`seen` is the fingerprint of the preview. A draft that has been applied gives its batch again."""
    if applied := DraftBatch.objects.select_for_update().values_list("batch", flat=True).get(pk=draft.pk):
        return Batch.objects.get(pk=applied)
    if seen != rehearsal.fingerprint:
        raise Refusal("Nothing was applied, as something has changed since your preview. This is the new one.")
    if not rehearsal.choices:
        raise Refusal("There is nothing to apply.")
    batch = decide(rehearsal.choices, draft.user, name)
    DraftBatch.objects.filter(pk=draft.pk).update(batch=batch)
    return batch
