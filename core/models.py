from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone


class Readership(models.Model):
    """Who may read a manual, in all its editions, or a set of records."""

    class Level(models.TextChoices):
        EVERYONE = "everyone", "Everyone"
        SIGNED_IN = "signed in", "Those who are signed in"
        GROUPS = "groups", "Only some groups"  # and nobody, if those are deleted

    level = models.CharField(max_length=12, choices=Level, default=Level.EVERYONE)
    groups = models.ManyToManyField("auth.Group", related_name="+")

    class Meta:
        default_permissions = ()
        permissions = [("oversee", "Can read what is limited to groups, and everyone's jobs and history")]

    def __str__(self) -> str:
        return self.get_level_display()


class Collection(models.Model):
    """Items that are shown or hidden together, such as the sections of one edition."""

    class Status(models.TextChoices):
        DRAFT = "draft"
        IN_FORCE = "in force"
        SUPERSEDED = "superseded"

    status = models.CharField(max_length=12, choices=Status, default=Status.DRAFT)
    readership = models.ForeignKey(Readership, models.PROTECT, related_name="collections")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Collection {self.pk} ({self.status})"


class Key(models.Model):
    """An item's lasting identity. Keys outlive their items, so what people attach to one is never lost."""

    id = models.CharField(primary_key=True, max_length=16)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.id


class Item(models.Model):
    """The text that is tagged and searched."""

    key = models.ForeignKey(Key, models.PROTECT, related_name="items")
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="items")
    title = models.TextField()
    hash = models.CharField(max_length=32)  # of its wording
    text = models.TextField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["collection", "key"], name="one_item_for_a_key")]

    def __str__(self) -> str:
        return self.title


class Pending(models.Model):
    """Work that a stage of the pipeline still owes an item. The item may be gone: the index must hear of that too."""

    class Stage(models.TextChoices):
        TAG = "tag"
        EXTRACT = "extract"
        INDEX = "index"
        LINK = "link"
        EMBED = "embed"  # a job of its own does this, and nobody waits for it

    item_id = models.BigIntegerField()
    stage = models.CharField(max_length=12, choices=Stage)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["stage", "id"])]

    def __str__(self) -> str:
        return f"{self.stage} item {self.item_id}"


class Job(models.Model):
    """Background work. `settings.JOBS` names the function for each kind."""

    PIPELINE = "pipeline"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    GOING = (State.QUEUED, State.RUNNING)
    STOPPED = (State.FAILED, State.CANCELLED)

    kind = models.CharField(max_length=40)
    title = models.TextField()
    arguments: "models.JSONField[dict[str, Any], dict[str, Any]]" = models.JSONField(default=dict)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, verbose_name="started by")
    priority = models.SmallIntegerField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    step = models.TextField(blank=True)
    error = models.TextField(blank=True)
    result: "models.JSONField[dict[str, Any], dict[str, Any]]" = models.JSONField(default=dict)
    attempt = models.PositiveBigIntegerField(default=0)
    lost_attempts = models.PositiveSmallIntegerField(default=0)
    # Running: when the worker counts as lost. Queued: when its message does.
    lease = models.DateTimeField(null=True)
    standing = models.BooleanField(default=False)  # the only one of its kind, woken again and again
    woken = models.BooleanField(default=False)  # more work arrived while it ran
    can_retry = models.BooleanField(default=True)  # until what it was given is cleared away
    worker = models.CharField(max_length=300, blank=True)  # the machine and the process that last had it
    created = models.DateTimeField(auto_now_add=True)
    claimed = models.DateTimeField(null=True)  # by a worker, the last time
    changed = models.DateTimeField("since", default=timezone.now)  # its state

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["kind"], condition=models.Q(standing=True), name="one_standing_job")
        ]

    def __str__(self) -> str:
        return self.title


class HistoryEntry(models.Model):
    when = models.DateTimeField(auto_now_add=True)
    who = models.CharField(max_length=150)  # a name, so that the entry outlives the account
    model = models.CharField(max_length=100)
    object_id = models.BigIntegerField(null=True)
    summary = models.TextField()
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["model", "object_id"])]
        verbose_name_plural = "history"

    def __str__(self) -> str:
        return self.summary
