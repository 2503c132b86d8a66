from django.db import models

from core.models import Item, Key
from ontology.models import Concept
from tagging.methods.evidence import Method


class Tag(models.Model):
    """A concept that a method found on an item. Tags are derived, and are replaced whenever the item is retagged."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="tags", db_index=False)
    # No constraint, so that deleting a concept never collides with a batch of tags. The pipeline clears them away.
    concept = models.ForeignKey(Concept, models.DO_NOTHING, related_name="tags", db_constraint=False)
    source = models.CharField(max_length=12, choices=[(it.value, it.value) for it in Method])
    score = models.FloatField()
    mentions = models.PositiveIntegerField()
    evidence = models.JSONField()  # the first few passages that caused it

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["item", "concept", "source"], name="tag_once")]

    def __str__(self) -> str:
        return f"{self.concept} on {self.item}"


class Decision(models.Model):
    """A person's word on a concept for a section, or for a chapter with all below it. These are only ever added."""

    class Verdict(models.TextChoices):
        YES = "yes"
        NO = "no"
        WITHDRAWN = "withdrawn"

    key = models.ForeignKey(Key, models.PROTECT, related_name="decisions")
    concept = models.ForeignKey(Concept, models.PROTECT, related_name="decisions")
    for_chapter = models.BooleanField(default=False)
    verdict = models.CharField(max_length=10, choices=Verdict)
    batch = models.UUIDField(db_index=True)
    who = models.CharField(max_length=150)
    when = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ("add",)

    def __str__(self) -> str:
        what = "the rejection of" if self.verdict == self.Verdict.NO else "the tag"
        return f"{what} “{self.concept}”{' for its subsections too' * self.for_chapter}, by {self.who}"
