"""Who may see what. Every query, count, page and file goes through `visible_to`."""

from dataclasses import dataclass, replace
from functools import lru_cache

from django.contrib.auth.models import AnonymousUser, Group, User
from django.db.models import Q, QuerySet

from core.models import Collection, Readership

Visitor = User | AnonymousUser

DRAFT_READERS = ("manuals.add_manual", "manuals.change_manual")  # those who make them
OVERSEEING = "core.oversee"
MOST_AUDIENCES = 64  # for which a process keeps anything


@dataclass(frozen=True, slots=True)
class Audience:
    """All that decides what a visitor sees, and so the key for whatever is kept between requests."""

    is_signed_in: bool = False
    reads_drafts: bool = False
    oversees: bool = False
    groups: frozenset[int] = frozenset()

    def readerships(self) -> QuerySet[Readership]:
        if self.oversees:
            return Readership.objects.all()
        if not self.is_signed_in:
            return Readership.objects.filter(level=Readership.Level.EVERYONE)
        ours = Readership.groups.through.objects.filter(group__in=sorted(self.groups)).values("readership")
        return Readership.objects.filter(~Q(level=Readership.Level.GROUPS) | Q(pk__in=ours))

    def collections(self) -> QuerySet[Collection]:
        return _collections_for(self).all()

    def without_drafts(self) -> "Audience":
        return replace(self, reads_drafts=False)


PUBLIC = Audience()


@lru_cache(MOST_AUDIENCES)
def _collections_for(audience: Audience) -> QuerySet[Collection]:
    """The query is kept, and never its rows."""
    permitted = Collection.objects.filter(readership__in=audience.readerships())
    return permitted if audience.reads_drafts else permitted.exclude(status=Collection.Status.DRAFT)


def audience_of(user: Visitor) -> Audience:
    """It is kept on the user, as Django keeps permissions, and so lasts for one request."""
    if not isinstance(user, User):
        return PUBLIC
    if not hasattr(user, "audience"):
        oversees = user.has_perm(OVERSEEING)
        groups = user.groups.values_list("pk", flat=True) if user.pk and not oversees else ()
        user.audience = Audience(True, any(map(user.has_perm, DRAFT_READERS)), oversees, frozenset(groups))  # type: ignore[attr-defined]
    return user.audience  # type: ignore[attr-defined, no-any-return]


def visible_to(user: Visitor) -> QuerySet[Collection]:
    return audience_of(user).collections()


def readerships_of(user: Visitor) -> QuerySet[Readership]:
    return audience_of(user).readerships()


def hidden_from(user: Visitor) -> QuerySet[Collection]:
    """The published ones."""
    return Collection.objects.exclude(status=Collection.Status.DRAFT).exclude(readership__in=readerships_of(user))


def operator() -> User:
    """Whoever runs a command. They can read the database, so nothing is hidden from them."""
    return User(is_superuser=True)


def any_reader() -> User:
    """Someone who is signed in, and in no group."""
    return User(is_active=False)


@dataclass(frozen=True, slots=True)
class Access:
    """What a readership is to be. Its values are those of JSON, for a job's arguments."""

    level: str = Readership.Level.EVERYONE.value
    groups: tuple[int, ...] = ()

    @classmethod
    def of(cls, readership: Readership) -> "Access":
        return cls(readership.level, tuple(readership.groups.order_by("pk").values_list("pk", flat=True)))

    def admits(self, user: Visitor) -> bool:
        audience = audience_of(user)
        if self.level == Readership.Level.GROUPS:
            return audience.oversees or not audience.groups.isdisjoint(self.groups)
        return audience.is_signed_in or self.level == Readership.Level.EVERYONE

    def given_to(self, readership: Readership) -> Readership:
        """Call this in a transaction."""
        readership.level = self.level
        readership.save()
        readership.groups.set(Group.objects.filter(pk__in=self.groups))
        return readership

    def __str__(self) -> str:
        names = Group.objects.filter(pk__in=self.groups).order_by("name").values_list("name", flat=True)
        return ", ".join(names) or Readership.Level(self.level).label.lower()
