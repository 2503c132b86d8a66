from pathlib import PurePath
from uuid import uuid4

from django.db import models
from django.urls import reverse

from core.models import Key
from manuals.models.manuals import LONGEST_TITLE, Edition


def memo_path(memo: "Memo", name: str) -> str:
    return f"memos/{uuid4().hex}/{PurePath(name).name[-100:]}"


class Memo(models.Model):
    """An amendment that is issued between editions."""

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="memos", verbose_name="amends")
    title = models.CharField(max_length=LONGEST_TITLE, help_text="“Design Memo 23-03: Stormwater management”.")
    date = models.DateField(help_text="When it takes effect.")
    summary = models.TextField(blank=True, help_text="What it changes, in a sentence or two. Readers see this.")
    file = models.FileField(upload_to=memo_path, max_length=200, blank=True)
    incorporated_in = models.ForeignKey(
        Edition,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="The first edition that has its changes. Until you name one, later editions show the memo too.",
    )

    class Meta:
        default_permissions = ()
        ordering = ["-date"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("memo", args=[self.pk])


class Amendment(models.Model):
    memo = models.ForeignKey(Memo, models.CASCADE, related_name="amendments")
    key = models.ForeignKey(Key, models.PROTECT, related_name="amendments")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Amended by {self.memo}"
