"""The site's extraction ontology. It is read from `current_schema()`, and written by `values.editing` alone."""

from typing import Any

from django.db import models

from ontology.models import Facet
from records.extraction.values import THRESHOLD
from records.models.registers import Register


class StoredField(models.Model):
    """A deleted one keeps its row, so that its decisions hold again if a field of that name is added."""

    name = models.CharField(max_length=100)
    details: "models.JSONField[dict[str, Any], dict[str, Any]]" = models.JSONField(default=dict)  # as in a file
    on_records = models.BooleanField(default=True)
    content_types: "models.JSONField[list[str], list[str]]" = models.JSONField(default=list)  # IRIs; none for all
    on_sections = models.BooleanField(default=False)
    register = models.ForeignKey(Register, models.PROTECT, null=True, related_name="fields")
    column = models.TextField(blank=True)
    # No constraint, so that a field whose facet is deleted can say so.
    facet = models.ForeignKey(Facet, models.DO_NOTHING, null=True, related_name="+", db_constraint=False)
    is_filter = models.BooleanField(default=True)
    filter_columns: "models.JSONField[list[str], list[str]]" = models.JSONField(default=list)  # of its register
    threshold = models.FloatField(default=THRESHOLD)
    deleted = models.BooleanField(default=False)
    widened = models.CharField(max_length=32, blank=True)  # its signature when the pipeline last queued its items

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
        verbose_name = "group of fields"
        verbose_name_plural = "groups of fields"

    def __str__(self) -> str:
        return self.name
