"""Extracted values as search sees them. All of this is derived."""

from django.db import models

from core.models import Item


class ValueFacet(models.Model):
    """A filter whose values come from a field, or from a column of a register that a field looks up."""

    name = models.CharField(max_length=200, unique=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class FacetValue(models.Model):
    facet = models.ForeignKey(ValueFacet, models.CASCADE, related_name="values", db_index=False)
    text = models.CharField(max_length=300)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["facet", "text"], name="facet_value_once")]

    def __str__(self) -> str:
        return self.text


class ItemValue(models.Model):
    """A value that an item counts under, with people's decisions taken into account."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="facet_values", db_index=False)
    value = models.ForeignKey(FacetValue, models.CASCADE, related_name="items")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["item", "value"], name="item_value_once")]

    def __str__(self) -> str:
        return f"{self.value} on {self.item}"
