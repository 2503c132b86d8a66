from typing import Self

from django.db import models

from core.models import Key
from ontology.models import Concept


class Batch(models.Model):
    """Decisions that were made together. Undoing it leaves them stored, and those before them hold again."""

    name = models.CharField(max_length=200, blank=True)  # none for a decision made by itself
    who = models.CharField("by", max_length=150)
    when = models.DateTimeField(auto_now_add=True)
    undone_by = models.CharField(max_length=150, blank=True)

    class Meta:
        default_permissions = ("view",)
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return self.name or f"A decision by {self.who}"


class Ruling(models.Model):
    """What decisions on tags, values and links share. They are only ever added, and the last word on a thing holds."""

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="%(class)ss")

    class Meta:
        abstract = True

    @classmethod
    def in_effect(cls) -> "models.QuerySet[Self]":
        """The oldest first, without those that were undone."""
        return cls._default_manager.filter(batch__undone_by="").order_by("pk")


class Decision(Ruling):
    """A person's word on a concept for a section, or for a chapter with all below it."""

    class Verdict(models.TextChoices):
        YES = "yes", "about it"
        MENTIONS = "mentions", "mentions it"
        NO = "no", "rejected"
        WITHDRAWN = "withdrawn", "withdrawn"
        EXCEPTION = "exception", "an exception"  # to what was decided for a chapter above: the methods decide here

    key = models.ForeignKey(Key, models.PROTECT, related_name="decisions")
    concept = models.ForeignKey(Concept, models.PROTECT, related_name="decisions")
    for_chapter = models.BooleanField(default=False)
    verdict = models.CharField(max_length=10, choices=Verdict)

    class Meta:
        default_permissions = ("add",)

    def __str__(self) -> str:
        what = {"no": "the rejection of", "exception": "the exception from"}.get(self.verdict, "the tag")
        return f"{what} “{self.concept}”{' for its subsections too' * self.for_chapter}, by {self.batch.who}"


class Completed(models.Model):
    """A person has decided on everything that a section is about, so it is about no other concept."""

    key = models.ForeignKey(Key, models.PROTECT, related_name="completions")
    batch = models.ForeignKey(Batch, models.PROTECT, related_name="completions")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"The tags of {self.key_id} are complete"


class Flag(models.Model):
    """A reader thinks that a tag is wrong."""

    key = models.ForeignKey(Key, models.PROTECT, related_name="flags")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="flags")
    who = models.CharField(max_length=150, blank=True)
    note = models.CharField(max_length=500, blank=True)
    when = models.DateTimeField(auto_now_add=True)
    answer = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="flags")  # none while it is open

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"A flag on “{self.concept}”"
