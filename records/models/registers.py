"""Master-data tables: projects, routes, structures."""

from collections.abc import Iterator

from django.db import models

LABEL_CELLS = 3  # enough to tell rows apart in a list


class Register(models.Model):
    name = models.CharField(max_length=200, unique=True)
    columns: "models.JSONField[list[str], list[str]]" = models.JSONField(default=list)
    key_column = models.TextField(blank=True)  # without one, a row is known by its content
    revision = models.PositiveIntegerField(default=0)  # rises with each import that changes anything
    size = models.PositiveIntegerField("rows", default=0)
    file_name = models.TextField("file", blank=True)
    imported = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def present_rows(self) -> "models.QuerySet[Row]":
        """Those of the last import, in its order."""
        return self.rows.filter(present=True).order_by("line")

    def cells_by_row(self) -> Iterator[tuple[int, dict[str, str]]]:
        return self.present_rows.values_list("pk", "cells").iterator(5000)


class Row(models.Model):
    """An import never deletes one, so that what people decided about it holds again if it comes back."""

    register = models.ForeignKey(Register, models.CASCADE, related_name="rows", db_index=False)
    key = models.TextField(blank=True)  # its cell in the key column
    cells: "models.JSONField[dict[str, str], dict[str, str]]" = models.JSONField()  # by column, without empty ones
    text = models.TextField()  # the cells in lower case, to search in
    line = models.PositiveIntegerField()  # in its file
    present = models.BooleanField(default=True)  # in the last import

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["register", "present", "line"])]

    def __str__(self) -> str:
        return self.key or f"Line {self.line}"

    def label(self, register: Register) -> str:
        """Its key and first cells. The register is passed so that a list needs no query for each row."""
        others = [self.cells[it] for it in register.columns if it in self.cells and it != register.key_column]
        return " · ".join(filter(None, [self.key, *others[:LABEL_CELLS]]))
