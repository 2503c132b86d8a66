from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse

from ontology.terms import LONGEST_LABEL, AppliesTo

APPLIES_TO = {
    AppliesTo.MANUALS.value: "Manuals",
    AppliesTo.BOTH.value: "Manuals and records",
    AppliesTo.RECORDS.value: "Records, as content types",
}


class Facet(models.Model):
    name = models.CharField(max_length=LONGEST_LABEL, unique=True)
    position = models.PositiveIntegerField(default=0, help_text="Facets with lower numbers stand higher in the rail.")
    wider = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="nested",
        verbose_name="part of",
        help_text="A wider facet, such as Agency topic. Those in it stand together in the rail, under its name.",
    )
    applies_to = models.CharField(
        max_length=10,
        choices=APPLIES_TO,
        default=AppliesTo.MANUALS.value,
        help_text="A section or record gets every subject that it names. A record gets one content type, the best.",
    )
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="facets",
        help_text="Who answers for its tags, and sees its review queue and figures on signing in.",
    )

    class Meta:
        ordering = ["position", "name"]

    def __str__(self) -> str:
        return self.name


class Concept(models.Model):
    """Concepts are read from `current_graph()`, and written by `changes` alone."""

    iri = models.TextField("IRI", unique=True)
    slug = models.CharField(max_length=100, unique=True)  # outlives renaming, so shared links do too
    label = models.CharField(max_length=LONGEST_LABEL)
    facet = models.ForeignKey(Facet, models.PROTECT, related_name="concepts")
    revision = models.BigIntegerField()  # at which it was last changed
    details: "models.JSONField[dict[str, Any], dict[str, Any]]" = models.JSONField(default=dict)  # the rest of its Term

    class Meta:
        ordering = ["label"]
        indexes = [models.Index(fields=["id", "revision"])]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("concept", args=[self.slug])


class Revision(models.Model):
    """One row, which every change to the ontology locks and raises."""

    number = models.BigIntegerField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.number)


class PendingConcept(models.Model):
    """A changed or deleted concept whose items the pipeline has still to find. The fields are those of a Reach."""

    concept_id = models.BigIntegerField()
    phrases = models.JSONField(default=list)
    everywhere = models.BooleanField(default=False)
    regrouped = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Concept {self.concept_id}"
