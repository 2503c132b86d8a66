from typing import NamedTuple

from django.db import models
from django.urls import reverse

from core.models import Item
from manuals.models.files import SourceFile
from manuals.models.manuals import Edition


class Ancestor(NamedTuple):
    id: int
    number: str
    title: str


class Section(models.Model):
    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="section")
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="sections", db_index=False)
    source = models.ForeignKey(SourceFile, models.CASCADE, related_name="sections")
    parent = models.ForeignKey("self", models.DO_NOTHING, null=True, related_name="children", db_index=False)
    position = models.PositiveIntegerField()  # reading order within the edition
    depth = models.PositiveSmallIntegerField()
    number = models.TextField(blank=True)
    page = models.PositiveIntegerField(null=True)
    page_label = models.TextField(blank=True)
    trail = models.JSONField(default=list)  # its ancestors from the top, so that showing its place needs no query
    html = models.TextField(blank=True)
    place = models.TextField()  # tells it from its file's other sections, whatever is done to those
    hand_written = models.BooleanField(default=False)  # then `source` is only the file of its neighbour
    # If a librarian has corrected it: its number, title, html and hash as they were imported.
    imported: "models.JSONField[dict[str, str] | None, dict[str, str] | None]" = models.JSONField(null=True)

    class Meta:
        default_permissions = ()
        ordering = ["position"]
        indexes = [
            models.Index(fields=["edition", "position"]),
            models.Index(fields=["edition", "depth", "position"]),
            models.Index(fields=["parent", "position"]),
        ]

    def __str__(self) -> str:
        return f"{self.number} {self.item.title}".strip()

    def get_absolute_url(self) -> str:
        return reverse("section", args=[self.item.key_id])

    @property
    def pinned_url(self) -> str:
        """It goes on leading to this edition when there are later ones."""
        return f"{self.get_absolute_url()}?edition={self.edition_id}"

    def with_subsections(self) -> "models.QuerySet[Section]":
        onward = Section.objects.filter(edition=self.edition_id, position__gte=self.position)
        end = onward.filter(depth__lte=self.depth).exclude(pk=self.pk).values_list("position", flat=True).first()
        return onward if end is None else onward.filter(position__lt=end)

    @property
    def ancestors(self) -> list[Ancestor]:
        return [Ancestor(*step) for step in self.trail]


class Anchor(models.Model):
    """Something in a section that others can refer to: its own number, or a caption's. Derived, like tags."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="anchors")
    kind = models.CharField(max_length=12)
    number = models.CharField(max_length=40, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.kind} {self.number}"


class Reference(models.Model):
    """A section's mention of a number. It is resolved when it is shown, so a manual that comes later is linked too."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="references")
    kind = models.CharField(max_length=12)
    number = models.CharField(max_length=40, db_index=True)
    chapter = models.CharField(max_length=40, blank=True)
    before = models.TextField(blank=True)  # the words on each side, where they may name another publication
    after = models.TextField(blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.kind} {self.number}"
