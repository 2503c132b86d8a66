from pathlib import PurePath
from typing import Any
from uuid import uuid4

from django.db import models
from django.urls import reverse

from manuals.models.manuals import Edition


def new_folder() -> str:
    return f"sources/{uuid4().hex}"


class SourceFile(models.Model):
    """An original file: a whole manual, or some chapters of one. It has no edition while it is being imported."""

    edition = models.ForeignKey(Edition, models.CASCADE, null=True, related_name="sources")
    name = models.TextField()
    folder = models.CharField(max_length=60, default=new_folder)  # in the file store
    sha256 = models.CharField(max_length=64, db_index=True)
    cover_title = models.TextField(blank=True)  # by which a revised file is known, whatever the manual is called now
    position = models.PositiveIntegerField(default=0)
    warnings = models.JSONField(default=list)
    added = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()
        ordering = ["position"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("source", args=[self.pk])

    @property
    def original(self) -> str:
        return f"{self.folder}/original{PurePath(self.name).suffix.lower()}"

    @property
    def is_pdf(self) -> bool:
        return self.name.lower().endswith(".pdf")

    def picture(self, name: str) -> str:
        return f"{self.folder}/pictures/{name}"


class Reading(models.Model):
    """A file's blocks. They are large, so they have a table of their own."""

    source = models.OneToOneField(SourceFile, models.CASCADE, primary_key=True)
    document: "models.JSONField[dict[str, Any], dict[str, Any]]" = models.JSONField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Blocks of {self.source}"
