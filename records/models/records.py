from pathlib import PurePosixPath

from django.db import models
from django.urls import reverse

from core.models import Collection, Item

LONGEST_NAME = 200


class RecordSet(models.Model):
    """Records that came from one place, and are shown or hidden together."""

    collection = models.OneToOneField(Collection, models.CASCADE, related_name="record_set")
    name = models.CharField(max_length=LONGEST_NAME, unique=True)
    source = models.TextField("folder", blank=True)  # that was last imported into it

    class Meta:
        verbose_name = "collection of records"
        verbose_name_plural = "collections of records"
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


def originals_folder(record_set: int) -> str:
    return f"records/{record_set}"


def original_path(record_set: int, sha256: str) -> str:
    """In the file store. It goes by content, so storing a file twice does no harm."""
    return f"{originals_folder(record_set)}/{sha256[:2]}/{sha256}"


class Record(models.Model):
    """A stand-alone document."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="record")
    record_set = models.ForeignKey(RecordSet, models.CASCADE, "records", db_index=False, verbose_name="collection")
    name = models.TextField("file")  # its file's, with the folders that it was in
    sha256 = models.CharField(max_length=64, blank=True, db_index=True)  # empty if no file is kept
    size = models.PositiveBigIntegerField(default=0)
    modified = models.BigIntegerField(default=0)  # its file's time, by which an unchanged one need not be opened
    wording = models.CharField(max_length=32, blank=True, db_index=True)  # the item's hash, to find duplicates by
    html = models.TextField(blank=True)  # sanitised; without it, the item's text is shown as it is
    warnings: "models.JSONField[list[str], list[str]]" = models.JSONField(default=list)
    added = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["record_set", "name"], name="one_record_for_a_file")]

    def __str__(self) -> str:
        return self.item.title

    def get_absolute_url(self) -> str:
        return reverse("record", args=[self.item.key_id])

    @property
    def pinned_url(self) -> str:
        """As a section has one. A record has no editions."""
        return self.get_absolute_url()

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.name).name

    @property
    def original(self) -> str:
        return original_path(self.record_set_id, self.sha256)


class SkippedFile(models.Model):
    """A file that became no record: it could not be read, or a record has the very same bytes."""

    record_set = models.ForeignKey(RecordSet, models.CASCADE, "skipped", db_index=False, verbose_name="collection")
    name = models.TextField("file")
    reason = models.TextField(blank=True)
    copy_of = models.ForeignKey(Record, models.CASCADE, null=True, related_name="copies")
    when = models.DateTimeField(auto_now=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["record_set", "name"], name="skipped_once")]

    def __str__(self) -> str:
        return self.name
