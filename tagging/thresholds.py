"""The scores that librarians have chosen for single concepts."""

from django.contrib.auth.models import User
from django.db import transaction

from core import pending
from core.errors import Refusal
from core.history import record
from core.jobs.queue import pipeline_job
from core.models import Job, Pending
from ontology.models import Concept
from tagging.models import Tag, Threshold


def thresholds() -> dict[int, float]:
    return dict(Threshold.objects.values_list("concept", "value"))


@transaction.atomic
def set_threshold(concept: Concept, value: float | None, user: User | None) -> None:
    """None goes back to the usual one."""
    if value is not None and not 0 <= value <= 1:
        raise Refusal("A threshold is a number from 0 to 1.")
    # The pipeline holds this row while it stores tags, so each batch is either retagged here or sees the new value.
    Job.objects.select_for_update().get(pk=pipeline_job().pk)
    before = thresholds().get(concept.pk)
    Threshold.objects.filter(concept=concept).delete()
    if value is not None:
        Threshold.objects.create(concept=concept, value=value)
    named = "the usual one" if value is None else f"{value:g}"
    record(user, concept, f"Set the threshold of “{concept}” to {named}", before, value)
    pending.queue(Pending.Stage.TAG, Tag.objects.filter(concept=concept).values_list("item", flat=True))
