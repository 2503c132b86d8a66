from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils.text import capfirst

from core.models import Collection, Readership

LONGEST_TITLE = 300


class Manual(models.Model):
    class Authority(models.TextChoices):
        POLICY = "policy", "Agency policy"
        REFERENCE = "reference", "Reference"

    title = models.CharField(max_length=LONGEST_TITLE)
    slug = models.CharField(max_length=100, unique=True, editable=False)  # outlives renaming, so links do too
    short_names = models.CharField(
        max_length=LONGEST_TITLE, blank=True, help_text="What people call it, separated by commas: HEC-22, HEC 22."
    )
    publisher = models.CharField(max_length=LONGEST_TITLE, blank=True)
    authority = models.CharField(
        max_length=12,
        choices=Authority,
        default=Authority.REFERENCE,
        help_text="Whether your agency's staff must follow it. Readers can filter by this.",
    )
    readership = models.OneToOneField(Readership, models.PROTECT, editable=False, verbose_name="readers")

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
    def published_editions(self) -> "models.QuerySet[Edition]":
        return self.editions.filter(partial=False).exclude(collection__status=Collection.Status.DRAFT)

    @property
    def latest_edition(self) -> "Edition | None":
        """Of those in force, if any is."""
        published = self.published_editions
        return published.filter(collection__status=Collection.Status.IN_FORCE).first() or published.first()

    @property
    def short_name_list(self) -> list[str]:
        return [name.strip() for name in self.short_names.split(",") if name.strip()]


class Edition(models.Model):
    manual = models.ForeignKey(Manual, models.CASCADE, related_name="editions")
    collection = models.OneToOneField(Collection, models.CASCADE, related_name="edition", editable=False)
    # The edition that it follows, whose sections pass their keys on.
    base = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="+")
    # It holds only some chapters: a draft of them for its base or, once that is published, those that they replaced.
    partial = models.BooleanField(default=False, editable=False)
    rank = models.PositiveIntegerField(default=0, editable=False)  # higher is later
    changes = models.PositiveIntegerField(default=0, editable=False)  # to its outline, so that a stale page is noticed
    from_blocks = models.BooleanField(default=True, editable=False)  # its sections are just what its files' blocks give
    # The librarian's own matches: by a section's id, the key that it takes, or "" for a new one.
    matches: "models.JSONField[dict[str, str], dict[str, str]]" = models.JSONField(default=dict, editable=False)
    name = models.CharField(max_length=100, blank=True, help_text="“2024” or “Fourth edition”.")
    number = models.CharField("publication number", max_length=100, blank=True)
    effective = models.DateField("effective date", null=True, blank=True)
    year = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1800), MaxValueValidator(2200)]
    )

    class Meta:
        default_permissions = ()  # those of the manual apply
        ordering = ["-rank", "-pk"]

    def __str__(self) -> str:
        return self.name or str(self.year or "Undated")

    def get_absolute_url(self) -> str:
        return reverse("manual", args=[self.manual.slug], query={"edition": self.pk})

    @property
    def label(self) -> str:
        """For use in a sentence."""
        label = str(self) if "edition" in self.name.casefold() else f"{self} edition"
        return f"{label}, earlier text" if self.partial and not self.is_draft else label

    @property
    def moment(self) -> tuple[int, bool, int]:
        """For sorting from the oldest. Replaced chapters come just before their edition."""
        return self.base.rank if self.partial and self.base else self.rank, not self.partial, self.pk

    @property
    def is_in_force(self) -> bool:
        return self.collection.status == Collection.Status.IN_FORCE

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


class Publication(models.Model):
    """The publishing of an edition, or of chapters for one, with what it takes to undo that."""

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="publications")
    # What it is compared with: the edition before it, or the holder of the chapters that it replaced.
    earlier = models.ForeignKey(Edition, models.SET_NULL, null=True, related_name="+")
    partial = models.BooleanField()
    when = models.DateTimeField(auto_now_add=True)
    summary = models.TextField()
    superseded = models.JSONField(default=list)  # collections
    sources = models.JSONField(default=list)  # the files that it brought
    order = models.JSONField(default=list)  # for chapters: the edition's sections before it
    changes = models.PositiveIntegerField()  # the edition's count, when it was published

    class Meta:
        default_permissions = ()
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Revised chapters for the {self.edition.label}" if self.partial else capfirst(self.edition.label)

    def get_absolute_url(self) -> str:
        return reverse("changes", args=[self.edition.manual.slug], query={"publication": self.pk})
