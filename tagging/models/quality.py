from typing import Any

from django.db import models
from django.urls import reverse

from tagging.models.decisions import Batch, Flag


class Sample(models.Model):
    """Tags or sections that were drawn at random, for people to judge."""

    class Kind(models.TextChoices):
        PRECISION = "precision"
        RECALL = "recall"

    kind = models.CharField(max_length=10, choices=Kind)
    # What it was drawn from. These are plain ids, as it must not seem wider when a facet or concept is deleted.
    facets: "models.JSONField[list[int] | None, list[int] | None]" = models.JSONField(null=True)  # none for all
    concept_id = models.BigIntegerField(null=True)
    scope_name = models.TextField()
    population = models.PositiveIntegerField()
    who = models.CharField(max_length=150)
    when = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ("view",)
        verbose_name_plural = "tag quality"

    def __str__(self) -> str:
        return f"{self.kind.capitalize()} sample {self.pk}: {self.scope_name}"

    def get_absolute_url(self) -> str:
        return reverse("admin:judge_sample", args=[self.pk])


class Drawn(models.Model):
    """A tag or a section of a sample. They are stored in random order, so those judged so far are a sample too."""

    sample = models.ForeignKey(Sample, models.CASCADE, related_name="drawn")
    item_id = models.BigIntegerField()  # it may be gone
    tags: "models.JSONField[list[dict[str, Any]], list[dict[str, Any]]]" = models.JSONField()  # as they were then

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Item {self.item_id} in sample {self.sample_id}"


class Judgement(models.Model):
    """These are only ever added. The last one whose batch is not undone holds."""

    drawn = models.ForeignKey(Drawn, models.CASCADE, related_name="judgements")
    batch = models.ForeignKey(Batch, models.PROTECT, related_name="judgements")
    outcomes: "models.JSONField[list[list[Any]], list[list[Any]]]" = models.JSONField()  # each an estimates.Outcome

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"A judgement on {self.drawn}"


class Review(Flag):
    """The review queue's place in the admin."""

    class Meta:
        default_permissions = ()
        proxy = True
        verbose_name_plural = "review queue"
