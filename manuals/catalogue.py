"""The manuals as a visitor may see them."""

from django.db.models import QuerySet

from core.models import Collection
from core.visibility import Visitor, visible_to
from manuals.models import Edition, Section


def visible_editions(user: Visitor) -> QuerySet[Edition]:
    return Edition.objects.filter(collection__in=_published(user)).select_related("manual", "collection")


def editions_in_force(user: Visitor) -> list[Edition]:
    editions = visible_editions(user).filter(collection__status=Collection.Status.IN_FORCE)
    return sorted(editions, key=lambda edition: edition.manual.title.casefold())


def visible_sections(user: Visitor) -> QuerySet[Section]:
    return Section.objects.filter(edition__collection__in=_published(user))


def _published(user: Visitor) -> QuerySet[Collection]:
    """Drafts are read in the admin."""
    return visible_to(user).exclude(status=Collection.Status.DRAFT)
