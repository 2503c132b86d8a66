"""The words that "did you mean" offers. All of it is derived, by search/suggesting/lexicon.py."""

from django.db import models


class CollectionWords(models.Model):
    """A published collection's share of the lexicon. It outlives the collection, so that it can be subtracted."""

    collection_id = models.BigIntegerField(primary_key=True)
    edits = models.PositiveBigIntegerField(default=0)  # raised whenever one of its texts changes
    fingerprint = models.CharField(max_length=100, blank=True)  # of the collection, when it was counted
    counts: "models.JSONField[dict[str, int], dict[str, int]]" = models.JSONField(default=dict)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Words of collection {self.collection_id}"


class Lexicon(models.Model):
    """One row: the sum of the collections' counts."""

    version = models.UUIDField()
    counts: "models.JSONField[dict[str, int], dict[str, int]]" = models.JSONField(default=dict)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.version)
