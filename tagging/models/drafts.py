from typing import Any

from django.conf import settings
from django.db import models

from tagging.models.decisions import Batch


class DraftBatch(models.Model):
    """What a librarian has chosen or uploaded, kept from the preview until it is applied, which happens once."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)
    created = models.DateTimeField(auto_now_add=True)
    content: "models.JSONField[dict[str, Any], dict[str, Any]]" = models.JSONField()
    batch = models.OneToOneField(Batch, models.CASCADE, null=True, related_name="draft")

    class Meta:
        default_permissions = ()
        verbose_name_plural = "bulk tagging"

    def __str__(self) -> str:
        return self.name
