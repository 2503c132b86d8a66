"""What discovery has found, which can be found again, and what experts have dismissed, which is kept."""

from typing import Any

from django.db import models

from core.models import Readership
from ontology.discovery.findings import ClusterSettings, Find, Origin, Passage
from ontology.models.changes import Change

SAME_CLUSTER = 2 / 3  # of its top terms, for a cluster to be one that another run has found


class Discovery(models.Model):
    """One run. The latest search for terms is kept, and the last few clusterings."""

    class Kind(models.TextChoices):
        TERMS = "terms"
        CLUSTERS = "clusters"

    kind = models.CharField(max_length=10, choices=Kind)
    who = models.CharField(max_length=150)
    created = models.DateTimeField(auto_now_add=True)
    manuals = models.JSONField(default=list)  # ids, or none for all that were in force
    readerships = models.ManyToManyField(Readership, related_name="+")  # of all that it read
    sections = models.PositiveIntegerField()  # that were read
    left_out = models.JSONField(default=dict)  # numbers of sections, by the reason
    # The rest is a clustering's.
    settings: "models.JSONField[dict[str, Any], dict[str, Any]]" = models.JSONField(default=dict)
    trials = models.JSONField(default=list)
    suggested = models.PositiveSmallIntegerField(default=0)
    features = models.PositiveIntegerField(default=0)

    class Meta:
        default_permissions = ()  # those of concepts apply
        ordering = ["-pk"]
        verbose_name_plural = "discovery"

    def __str__(self) -> str:
        return f"Discovery of {self.kind}"

    @property
    def cluster_settings(self) -> ClusterSettings:
        return ClusterSettings(**self.settings)


class Candidate(models.Model):
    """The fields are those of a Find. Rows are in the order of merit."""

    discovery = models.ForeignKey(Discovery, models.CASCADE, related_name="candidates")
    origin = models.CharField(max_length=10)
    key = models.TextField()
    label = models.TextField()
    acronym = models.TextField(blank=True)
    definition = models.TextField(blank=True)
    passages = models.JSONField(default=list)
    source = models.BigIntegerField()  # the section of its first passage; who may not see that does not see this
    mentions = models.PositiveIntegerField()
    sections = models.PositiveIntegerField()
    manuals = models.PositiveIntegerField()
    change = models.ForeignKey(Change, models.SET_NULL, null=True, related_name="+")  # that adds it

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.label} ({self.acronym})" if self.acronym else self.label

    @property
    def find(self) -> Find:
        passages = [Passage(*passage) for passage in self.passages]
        return Find(Origin(self.origin), self.label, self.acronym, self.definition, passages)


class Dismissal(models.Model):
    key = models.TextField(unique=True)  # a candidate's
    label = models.TextField()
    who = models.CharField(max_length=150)
    when = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.label


class Cluster(models.Model):
    discovery = models.ForeignKey(Discovery, models.CASCADE, related_name="clusters")
    number = models.PositiveSmallIntegerField()
    size = models.PositiveIntegerField()
    terms = models.JSONField()
    typical = models.JSONField()  # ids of sections
    silhouette = models.FloatField()
    rule = models.JSONField(null=True)
    precision = models.FloatField(default=0)  # of the rule, against the cluster
    recall = models.FloatField(default=0)
    dismissed = models.BooleanField(default=False)
    change = models.ForeignKey(Change, models.SET_NULL, null=True, related_name="+")  # that makes it a concept

    class Meta:
        default_permissions = ()
        ordering = ["number"]

    def __str__(self) -> str:
        return f"Cluster {self.number}"

    def is_like(self, terms: list[str]) -> bool:
        return len({*self.terms} & {*terms}) >= SAME_CLUSTER * len(self.terms) > 0
