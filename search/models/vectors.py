from django.db import models

from core.models import Item


class Vector(models.Model):
    """What a model made of a text. Derived, and shared by the editions in which that text is the same."""

    model = models.CharField(max_length=40)
    hash = models.CharField(max_length=32)  # of the text
    numbers = models.BinaryField()  # a signed byte each

    class Meta:
        default_permissions = ("view",)
        constraints = [models.UniqueConstraint(fields=["hash", "model"], name="one_vector_for_a_text")]
        verbose_name_plural = "search by meaning"

    def __str__(self) -> str:
        return f"{self.hash} by {self.model}"


class ItemVector(models.Model):
    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="meaning")
    vector = models.ForeignKey(Vector, models.DO_NOTHING, related_name="uses")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Vector of item {self.pk}"
