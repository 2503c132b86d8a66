from django.db import models

from core.models import Collection, Item


class RecordSet(models.Model):
    """Records that came from one place, and are shown or hidden together."""

    collection = models.OneToOneField(Collection, models.CASCADE, related_name="record_set")
    name = models.CharField(max_length=200, unique=True)

    class Meta:
        verbose_name = "collection of records"
        verbose_name_plural = "collections of records"
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Record(models.Model):
    """A stand-alone document."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="record")
    name = models.TextField()  # its file's, with the folders that it was in

    def __str__(self) -> str:
        return self.item.title
