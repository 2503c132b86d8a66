"""Who may see what. Every query, count, page and file goes through `visible_to`."""

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet

from core.models import Collection

Visitor = User | AnonymousUser


def visible_to(user: Visitor) -> QuerySet[Collection]:
    if user.has_perm("core.view_drafts"):
        return Collection.objects.all()
    return Collection.objects.exclude(status=Collection.Status.DRAFT)
