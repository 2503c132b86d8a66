from django.db import models

from core.models import Item
from ontology.models import Concept
from tagging.methods.evidence import Method
from tagging.methods.levels import Level


class Tag(models.Model):
    """A concept that the methods found on an item. Tags are derived, and are replaced whenever the item is retagged."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="tags", db_index=False)
    # No constraint, so that deleting a concept never collides with a batch of tags. The pipeline clears them away.
    concept = models.ForeignKey(Concept, models.DO_NOTHING, related_name="tags", db_constraint=False)
    method = models.CharField(max_length=12, choices=[(it.value, it.value) for it in Method])
    score = models.FloatField()
    level = models.SmallIntegerField(choices=[(it.value, it.label) for it in Level])  # before people's decisions
    mentions = models.PositiveIntegerField()
    passages = models.JSONField()
    reasons = models.JSONField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["item", "concept"], name="tag_once")]

    def __str__(self) -> str:
        return f"{self.concept} on {self.item}"


class Threshold(models.Model):
    """The score that a concept's tags need, whatever their method."""

    concept = models.OneToOneField(Concept, models.CASCADE, primary_key=True, related_name="threshold")
    value = models.FloatField()

    class Meta:
        default_permissions = ("change",)

    def __str__(self) -> str:
        return f"{self.value:g} for {self.concept}"
