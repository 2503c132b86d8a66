"""Who may see what. Every query, count, page and file goes through `visible_to`."""

from collections.abc import Hashable

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet

from core.models import Collection

Visitor = User | AnonymousUser

DRAFT_READERS = ("manuals.add_manual", "manuals.change_manual")  # those who make them


def audience_of(user: Visitor) -> Hashable:
    """The same for all visitors to whom `visible_to` gives the same."""
    return user.is_authenticated and any(map(user.has_perm, DRAFT_READERS))


def visible_to(user: Visitor) -> QuerySet[Collection]:
    if audience_of(user):
        return Collection.objects.all()
    return Collection.objects.exclude(status=Collection.Status.DRAFT)
