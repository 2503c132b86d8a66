"""Links from the rows of one register to those of another."""

from typing import Any

from django.db import models

from records.linkage.thresholds import NEVER, PRECISION
from records.models.registers import Register, Row
from tagging.models.decisions import Ruling


class Linkage(models.Model):
    left = models.ForeignKey(Register, models.PROTECT, related_name="+", verbose_name="link the rows of")
    right = models.ForeignKey(Register, models.PROTECT, related_name="+", verbose_name="to those of")
    precision = models.FloatField(default=PRECISION)  # that is wanted of the links that nobody reviews
    threshold = models.FloatField(default=NEVER)
    report: "models.JSONField[dict[str, Any], dict[str, Any]]" = models.JSONField(default=dict)  # of the last run

    class Meta:
        constraints = [models.UniqueConstraint(fields=["left", "right"], name="one_linkage")]

    def __str__(self) -> str:
        return f"{self.left} → {self.right}"


class Link(models.Model):
    """A pair that may be one thing. Derived, and replaced at each run."""

    linkage = models.ForeignKey(Linkage, models.CASCADE, related_name="links", db_index=False)
    left = models.ForeignKey(Row, models.CASCADE, related_name="+", db_index=False)
    right = models.ForeignKey(Row, models.CASCADE, related_name="+", db_index=False)
    score = models.FloatField()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["linkage", "score"])]

    def __str__(self) -> str:
        return f"{self.left} → {self.right}"


class LinkDecision(Ruling):
    """It belongs to the two rows, and so outlives the linkage."""

    left = models.ForeignKey(Row, models.PROTECT, related_name="+")
    right = models.ForeignKey(Row, models.PROTECT, related_name="+")
    match = models.BooleanField()

    class Meta:
        default_permissions = ()
        verbose_name_plural = "decisions on links"

    def __str__(self) -> str:
        return f"{self.left} is {'' if self.match else 'not '}{self.right}"
