"""Who may see what. Every query, count, page and file goes through `visible_to`."""

from enum import Enum, auto

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet

from core.models import Collection

Visitor = User | AnonymousUser

DRAFT_READERS = ("manuals.add_manual", "manuals.change_manual")  # those who make them


class Audience(Enum):
    PUBLIC = auto()
    SIGNED_IN = auto()
    DRAFT_READERS = auto()


def audience_of(user: Visitor) -> Audience:
    """The same for all visitors to whom `visible_to` gives the same."""
    if not user.is_authenticated:
        return Audience.PUBLIC
    return Audience.DRAFT_READERS if any(map(user.has_perm, DRAFT_READERS)) else Audience.SIGNED_IN


def visible_to(user: Visitor) -> QuerySet[Collection]:
    audience = audience_of(user)
    if audience is Audience.DRAFT_READERS:
        return Collection.objects.all()
    published = Collection.objects.exclude(status=Collection.Status.DRAFT)
    return published.filter(needs_sign_in=False) if audience is Audience.PUBLIC else published
