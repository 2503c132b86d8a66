"""The site's extraction ontology. It is read from `current_schema()`, and written by `values.editing` alone."""

from typing import Any

from django.db import models

from ontology.models import Facet
from records.models.registers import Register


class StoredField(models.Model):
    """A deleted one keeps its row, so that its decisions hold again if a field of that name is added."""

    name = models.CharField(max_length=100)
    # As in a file, but for what the other columns hold, which can be renamed.
    details: "models.JSONField[dict[str, Any], dict[str, Any]]" = models.JSONField(default=dict)
    content_types: "models.JSONField[list[str], list[str]]" = models.JSONField(default=list)  # IRIs; none for all
    register = models.ForeignKey(Register, models.PROTECT, null=True, related_name="fields")
    # No constraint, so that a field whose facet is deleted can say so.
    facet = models.ForeignKey(Facet, models.DO_NOTHING, null=True, related_name="+", db_constraint=False)
    deleted = models.BooleanField(default=False)

    class Meta:
        verbose_name = "field"

    def __str__(self) -> str:
        return self.name


class StoredGroup(models.Model):
    """Its fields are given by their ids, so that they can be renamed."""

    name = models.CharField(max_length=100, unique=True)
    members: "models.JSONField[list[Any], list[Any]]" = models.JSONField()  # each a field, its fewest and its most
    constraints: "models.JSONField[list[Any], list[Any]]" = models.JSONField()  # each a field, a relation and a field
    most = models.PositiveIntegerField(null=True)

    class Meta:
        default_permissions = ()  # those on fields serve

    def __str__(self) -> str:
        return self.name
