from typing import Any

from django.db import models

from ontology.models import Facet


class RecordModel(models.Model):
    """The outcome of one training: of a facet's content types, or else of all fields."""

    facet = models.ForeignKey(Facet, models.CASCADE, null=True, related_name="+")
    when = models.DateTimeField(auto_now_add=True)
    who = models.CharField(max_length=150)
    format = models.PositiveSmallIntegerField()
    in_use = models.BooleanField(default=False)
    data = models.BinaryField(default=b"")  # only while it is in use
    outcome = models.TextField()  # why it was adopted or not
    report: "models.JSONField[dict[str, Any], dict[str, Any]]" = models.JSONField(default=dict)

    class Meta:
        default_permissions = ("add",)
        verbose_name_plural = "content types"

    def __str__(self) -> str:
        return f"Model {self.pk}"
