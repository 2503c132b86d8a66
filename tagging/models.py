from django.db import models

from core.models import Item
from ontology.models import Concept


class Tag(models.Model):
    """A concept that a method found on an item. Tags are derived, and are replaced whenever the item is retagged."""

    class Source(models.TextChoices):
        PHRASE = "phrase"

    item = models.ForeignKey(Item, models.CASCADE, related_name="tags", db_index=False)
    # No constraint, so that deleting a concept never collides with a batch of tags. The pipeline clears them away.
    concept = models.ForeignKey(Concept, models.DO_NOTHING, related_name="tags", db_constraint=False)
    source = models.CharField(max_length=12, choices=Source)
    score = models.FloatField()
    mentions = models.PositiveIntegerField()
    evidence = models.JSONField()  # the first few passages that caused it

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["item", "concept", "source"], name="tag_once")]

    def __str__(self) -> str:
        return f"{self.concept} on {self.item}"
