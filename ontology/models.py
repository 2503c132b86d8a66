from typing import Any

from django.db import models
from django.urls import reverse

LONGEST_LABEL = 300


class Facet(models.Model):
    name = models.CharField(max_length=LONGEST_LABEL, unique=True)
    position = models.PositiveIntegerField(default=0, help_text="Facets with lower numbers stand higher in the rail.")

    class Meta:
        ordering = ["position", "name"]

    def __str__(self) -> str:
        return self.name


class Concept(models.Model):
    iri = models.TextField("IRI", unique=True, editable=False)
    slug = models.CharField(max_length=100, unique=True, editable=False)  # outlives renaming, so shared links do too
    label = models.CharField("preferred label", max_length=LONGEST_LABEL)
    facet = models.ForeignKey(Facet, models.PROTECT, related_name="concepts")
    parents = models.ManyToManyField(
        "self",
        symmetrical=False,
        related_name="children",
        blank=True,
        verbose_name="broader concepts",
        help_text="A section tagged with this concept also counts under each of these.",
    )
    related = models.ManyToManyField("self", blank=True, verbose_name="related concepts")
    definition = models.TextField(blank=True)
    # What each file said of it last time, by the file's name. The next import applies only the difference.
    imported: "models.JSONField[dict[str, Any], dict[str, Any]]" = models.JSONField(default=dict, editable=False)

    class Meta:
        ordering = ["label"]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("concept", args=[self.slug])


class Label(models.Model):
    """A name of a concept other than its preferred one."""

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="synonyms")
    text = models.CharField(max_length=LONGEST_LABEL)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["concept", "text"], name="label_once")]

    def __str__(self) -> str:
        return self.text


class Revision(models.Model):
    """One row, which every change to the ontology locks and raises."""

    number = models.BigIntegerField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.number)


class PendingConcept(models.Model):
    """A changed or deleted concept whose items the pipeline has still to find."""

    concept_id = models.BigIntegerField()
    labels = models.JSONField(default=list)  # those that were added or removed

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Concept {self.concept_id}"
