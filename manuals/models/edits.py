from django.db import models

from core.models import Key
from manuals.models.manuals import Edition


class Edit(models.Model):
    """Something that a librarian did to a section by hand. These are only ever added."""

    class Kind(models.TextChoices):
        CORRECTED = "corrected"
        WRITTEN = "written"
        MOVED = "moved"
        DELETED = "deleted"
        DELETED_WITH_PARENT = "with parent", "deleted with the section above it"

    key = models.ForeignKey(Key, models.PROTECT, related_name="edits")
    edition = models.ForeignKey(Edition, models.SET_NULL, null=True, related_name="edits")
    kind = models.CharField(max_length=12, choices=Kind)
    who = models.CharField(max_length=150)
    when = models.DateTimeField(auto_now_add=True)
    reason = models.TextField(blank=True)
    # The section's number, title, html and hash.
    before: "models.JSONField[dict[str, str], dict[str, str]]" = models.JSONField(default=dict)
    after: "models.JSONField[dict[str, str], dict[str, str]]" = models.JSONField(default=dict)

    class Meta:
        default_permissions = ()
        ordering = ["-pk"]

    def __str__(self) -> str:
        content = self.after or self.before
        return f"“{content['number']} {content['title']}” {self.get_kind_display().lower()} by {self.who}".replace(
            "“ ", "“"
        )


class EditReview(models.Model):
    """An edit that could not be carried into a new edition, and waits for a librarian."""

    edit = models.ForeignKey(Edit, models.PROTECT, related_name="reviews")
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="reviews")
    cause = models.TextField()
    settled = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        verbose_name = "correction to review"
        verbose_name_plural = "corrections to review"

    def __str__(self) -> str:
        return str(self.edit)
