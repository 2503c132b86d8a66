from typing import Any

from django.conf import settings
from django.db import models

from ontology.edits import Edit
from ontology.terms import Term


def _edit(*sides: dict[str, Any] | None) -> Edit:
    return Edit(*(Term.from_json(side) if side else None for side in sides))


class Change(models.Model):
    """Edits that go together: an expert's save, a merge, an import or a reader's suggestion."""

    class State(models.TextChoices):
        PROPOSED = "proposed"
        APPLIED = "applied"
        DECLINED = "declined"

    class Origin(models.TextChoices):
        EDIT = "edit"
        SUGGESTION = "suggestion"
        IMPORT = "import"

    state = models.CharField(max_length=10, choices=State, default=State.PROPOSED, db_index=True)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.EDIT)
    summary = models.TextField()
    note = models.TextField(blank=True)  # its author's reason
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    who = models.CharField(max_length=150)  # the author's name, which outlives the account
    created = models.DateTimeField(auto_now_add=True)
    # The first of two experts, where the author is none.
    endorser = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    decided_by = models.CharField(max_length=150, blank=True)
    decided = models.DateTimeField(null=True)
    reverts = models.ForeignKey("self", models.SET_NULL, null=True, related_name="reversals")
    # The facets that it would add, in their order, each with the name of the one that it is nested in or "",
    # and then what it applies to, unless that is manuals.
    facets = models.JSONField(default=list)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.summary

    @property
    def version(self) -> int:
        """It differs once a proposal has been edited, as that replaces its rows."""
        return self.rows.values_list("pk", flat=True).first() or 0

    def standing_reversal(self) -> "Change | None":
        """The change that has reverted this one, or awaits approval to, unless that was reverted in its turn."""
        for reversal in self.reversals.exclude(state=self.State.DECLINED).order_by("-pk"):
            undoing = reversal.standing_reversal()
            if undoing is None or undoing.state == self.State.PROPOSED:
                return reversal
        return None

    def edits(self, rows: "models.QuerySet[ConceptEdit] | None" = None) -> list[Edit]:
        """All of them, or those of some of its `rows`."""
        pairs = (self.rows.all() if rows is None else rows).values_list("before", "after")
        return [_edit(*pair) for pair in pairs]


class ConceptEdit(models.Model):
    """What a change does to one concept. Once it is applied, these are exactly what was done."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="rows")
    iri = models.TextField(db_index=True)
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.iri

    @property
    def edit(self) -> Edit:
        return _edit(self.before, self.after)


class Comment(models.Model):
    change = models.ForeignKey(Change, models.CASCADE, related_name="comments")
    who = models.CharField(max_length=150)
    when = models.DateTimeField(auto_now_add=True)
    text = models.TextField()

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class ReviewPolicy(models.Model):
    """One row, or none."""

    second_expert = models.BooleanField(
        "require a second expert",
        default=False,
        help_text="A change to concepts then waits until another expert has approved it. Commands are exempt.",
    )

    class Meta:
        default_permissions = ("change",)
        verbose_name_plural = "review policy"

    def __str__(self) -> str:
        return "Review policy"
