"""The values that extraction found, and people's decisions on them.

An `entry` is what a value was looked up as: "r" and the id of a register's row, or "c" and that of a concept.
"""

from typing import Any

from django.db import models

from core.models import Item, Key
from records.models.fields import StoredField
from tagging.models.decisions import Ruling

LONGEST_VALUE = 300


class FoundValue(models.Model):
    """Derived, and replaced whenever its item is extracted again."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="found_values")
    field = models.ForeignKey(StoredField, models.CASCADE, related_name="found")
    text = models.CharField(max_length=LONGEST_VALUE)
    entry = models.CharField(max_length=20, blank=True)
    candidates: "models.JSONField[list[Any], list[Any]]" = models.JSONField(default=list)  # entries with their texts
    score = models.FloatField()
    mentions: "models.JSONField[list[Any], list[Any]]" = models.JSONField()  # each a start and the words there
    evidence: "models.JSONField[list[str], list[str]]" = models.JSONField()
    instance = models.CharField(max_length=120, blank=True)  # of its field's group, such as "Contact 2"
    waiting = models.BooleanField(default=False)  # for review

    class Meta:
        default_permissions = ()
        verbose_name_plural = "review of records"
        indexes = [models.Index(fields=["field"], condition=models.Q(waiting=True), name="waiting_values")]

    def __str__(self) -> str:
        return self.text


class Gap(models.Model):
    """A field that is expected of a record, and has no value there. Derived."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="gaps")
    field = models.ForeignKey(StoredField, models.CASCADE, related_name="gaps")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.item} has no {self.field}"


class ValueDecision(Ruling):
    class Verdict(models.TextChoices):
        YES = "yes", "confirmed"
        NO = "no", "rejected"
        WITHDRAWN = "withdrawn", "withdrawn"

    key = models.ForeignKey(Key, models.PROTECT, related_name="value_decisions")
    field = models.ForeignKey(StoredField, models.PROTECT, related_name="decisions")
    text = models.CharField(max_length=LONGEST_VALUE, blank=True)  # none for all the values that are not confirmed
    entry = models.CharField(max_length=20, blank=True)
    instead_of = models.CharField(max_length=LONGEST_VALUE, blank=True)  # what was found, if this corrects it
    verdict = models.CharField(max_length=10, choices=Verdict)

    class Meta:
        default_permissions = ()  # that on tags' decisions serves

    def __str__(self) -> str:
        what = f"“{self.text}”" if self.text else "any other value"
        return f"{what} as {self.field}, {self.get_verdict_display()} by {self.batch.who}"
