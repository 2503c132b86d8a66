from pathlib import PurePath
from typing import Any, NamedTuple
from uuid import uuid4

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from core.models import Collection, Item

LONGEST_TITLE = 300


class Manual(models.Model):
    title = models.CharField(max_length=LONGEST_TITLE)
    slug = models.CharField(max_length=100, unique=True, editable=False)  # outlives renaming, so links do too
    short_names = models.CharField(
        max_length=LONGEST_TITLE, blank=True, help_text="What people call it, separated by commas: HEC-22, HEC 22."
    )
    publisher = models.CharField(max_length=LONGEST_TITLE, blank=True)

    class Meta:
        ordering = [Lower("title")]
        constraints = [
            models.UniqueConstraint(
                Lower("title"), name="one_manual_for_a_title", violation_error_message="Another manual has this title."
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("manual", args=[self.slug])

    @property
    def latest_edition(self) -> "Edition | None":
        """Of those in force."""
        return self.editions.filter(collection__status=Collection.Status.IN_FORCE).first()

    @property
    def short_name_list(self) -> list[str]:
        return [name.strip() for name in self.short_names.split(",") if name.strip()]


class Edition(models.Model):
    manual = models.ForeignKey(Manual, models.CASCADE, related_name="editions")
    collection = models.OneToOneField(Collection, models.CASCADE, related_name="edition", editable=False)
    # The edition that was the latest when this one was made. Its sections pass their keys on.
    base = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="+")
    # A draft that holds only some chapters, which go into its base when it is published.
    partial = models.BooleanField(default=False, editable=False)
    changes = models.PositiveIntegerField(default=0, editable=False)  # to its outline, so that a stale page is noticed
    name = models.CharField(max_length=100, blank=True)
    year = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1800), MaxValueValidator(2200)]
    )

    class Meta:
        default_permissions = ()  # those of the manual apply
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name or str(self.year or "Undated")

    @property
    def is_draft(self) -> bool:
        return self.collection.status == Collection.Status.DRAFT


class Draft(Edition):
    """An edition that is not published yet, as the admin lists it."""

    class Meta:
        default_permissions = ()
        proxy = True

    @property
    def kind(self) -> str:
        return (
            "Chapters for the present edition" if self.partial else "A new edition" if self.base_id else "A new manual"
        )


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


class Ancestor(NamedTuple):
    id: int
    key: str
    number: str
    title: str


class Section(models.Model):
    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="section")
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="sections", db_index=False)
    source = models.ForeignKey(SourceFile, models.CASCADE, related_name="sections")
    parent = models.ForeignKey("self", models.DO_NOTHING, null=True, related_name="children")
    position = models.PositiveIntegerField()  # reading order within the edition
    depth = models.PositiveSmallIntegerField()
    number = models.TextField(blank=True)
    page = models.PositiveIntegerField(null=True)
    page_label = models.TextField(blank=True)
    trail = models.JSONField(default=list)  # its ancestors from the top, so that showing its place needs no query
    html = models.TextField(blank=True)

    class Meta:
        default_permissions = ()
        ordering = ["position"]
        indexes = [models.Index(fields=["edition", "position"]), models.Index(fields=["edition", "depth"])]

    def __str__(self) -> str:
        return f"{self.number} {self.item.title}".strip()

    def get_absolute_url(self) -> str:
        return reverse("section", args=[self.item.key_id])

    def with_subsections(self) -> "models.QuerySet[Section]":
        onward = Section.objects.filter(edition=self.edition_id, position__gte=self.position)
        end = onward.filter(depth__lte=self.depth).exclude(pk=self.pk).values_list("position", flat=True).first()
        return onward if end is None else onward.filter(position__lt=end)

    @property
    def ancestors(self) -> list[Ancestor]:
        return [Ancestor(*step) for step in self.trail]
