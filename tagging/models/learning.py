from typing import Any

from django.db import models


class LabelFile(models.Model):
    """Texts from elsewhere, each with all its subjects, to learn from."""

    name = models.CharField(max_length=255, unique=True)
    who = models.CharField(max_length=150)
    when = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ("add", "delete")

    def __str__(self) -> str:
        return self.name


class LabelledText(models.Model):
    file = models.ForeignKey(LabelFile, models.CASCADE, related_name="texts")
    hash = models.CharField(max_length=32)
    subjects: "models.JSONField[list[str], list[str]]" = models.JSONField()  # IRIs
    title = models.TextField()
    text = models.TextField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.title or self.text[:60]


class TrainedModel(models.Model):
    """The outcome of one training."""

    when = models.DateTimeField(auto_now_add=True)
    who = models.CharField(max_length=150, blank=True)  # none if it started by itself
    in_use = models.BooleanField(default=False)
    folder = models.CharField(max_length=60, blank=True)  # in the file store; none once its files are cleared away
    format = models.PositiveSmallIntegerField()
    outcome = models.TextField()  # why it was adopted or not
    report: "models.JSONField[dict[str, Any], dict[str, Any]]" = models.JSONField()
    decisions = models.PositiveIntegerField()  # what there was to learn from, to tell when there is more
    label_files: "models.JSONField[list[int], list[int]]" = models.JSONField()

    class Meta:
        default_permissions = ("view", "add")
        verbose_name_plural = "learning"
        constraints = [models.UniqueConstraint(fields=["in_use"], condition=models.Q(in_use=True), name="one_model")]

    def __str__(self) -> str:
        return f"Model {self.pk}"
