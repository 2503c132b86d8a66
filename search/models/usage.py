"""What readers keep, what they search for, and what those who run the search do about it."""

from typing import TypedDict

from django.conf import settings
from django.db import models
from django.urls import reverse

from core.models import HistoryEntry, Key

LONGEST_NAME = 200
LONGEST_COUNTED = 300  # characters; a longer query is pasted text, which nobody will search for again


class SavedSearches(models.Manager["SavedSearch"]):
    def query_strings(self) -> set[str]:
        return set(self.values_list("query_string", flat=True))


class SavedSearch(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="saved_searches")
    name = models.CharField(max_length=LONGEST_NAME)
    query_string = models.TextField()
    created = models.DateTimeField(auto_now_add=True)

    objects = SavedSearches()

    class Meta:
        default_permissions = ()
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"{reverse('search')}?{self.query_string}"


class Bookmarks(models.Manager["Bookmark"]):
    def section_keys(self) -> set[str]:
        return set(self.values_list("key", flat=True))


class Bookmark(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="bookmarks")
    key = models.ForeignKey(Key, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    objects = Bookmarks()

    class Meta:
        default_permissions = ()
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_bookmark_for_a_key")]

    def __str__(self) -> str:
        return f"Bookmark of {self.key_id}"


class SearchCount(models.Model):
    """All that is kept of searches: no person, no address and no time of day."""

    day = models.DateField()
    query = models.CharField(max_length=LONGEST_COUNTED)
    searches = models.PositiveIntegerField(default=0)
    empty = models.PositiveIntegerField(default=0)  # those of them that found nothing
    clicks = models.PositiveIntegerField(default=0)

    class Meta:
        default_permissions = ("view",)
        verbose_name = verbose_name_plural = "search report"
        constraints = [models.UniqueConstraint(fields=["day", "query"], name="one_count_for_a_day")]

    def __str__(self) -> str:
        return f"{self.query} on {self.day}"


class ChosenSection(models.Model):
    """A section that a person chose for a query. They are in the order of their ids."""

    key = models.ForeignKey(Key, models.PROTECT, related_name="+")

    class Meta:
        abstract = True
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.key_id


class BestAnswer(models.Model):
    query = models.TextField()  # one phrasing on each line

    class Meta:
        ordering = ["query"]

    def __str__(self) -> str:
        return self.query.partition("\n")[0]

    @property
    def phrasings(self) -> list[str]:
        return self.query.splitlines()

    @property
    def section_keys(self) -> list[str]:
        return [section.key_id for section in self.sections.all()] if self.pk else []


class PinnedSection(ChosenSection):
    answer = models.ForeignKey(BestAnswer, models.CASCADE, related_name="sections")


class SearchTest(models.Model):
    query = models.TextField()

    class Meta:
        ordering = ["query"]
        verbose_name = "test search"
        verbose_name_plural = "test searches"

    def __str__(self) -> str:
        return self.query

    @property
    def section_keys(self) -> list[str]:
        return [section.key_id for section in self.sections.all()] if self.pk else []


class ExpectedSection(ChosenSection):
    test = models.ForeignKey(SearchTest, models.CASCADE, related_name="sections")


class Outcome(TypedDict):
    query: str
    ranks: dict[str, int | None]  # of each expected key, from 1


class ScoringRun(models.Model):
    """How the test searches did, kept only when that differs from the run before."""

    when = models.DateTimeField(auto_now_add=True)
    cause = models.ForeignKey(HistoryEntry, models.SET_NULL, null=True, related_name="+")
    score = models.FloatField()
    outcomes: "models.JSONField[dict[str, Outcome], dict[str, Outcome]]" = models.JSONField()  # by the test's id

    class Meta:
        default_permissions = ()
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.score:.2f} on {self.when}"
