"""The manuals as a visitor may see them. Drafts are not among them: they are read in the admin."""

from django.db.models import QuerySet

from core.models import Collection
from core.visibility import Visitor, visible_to
from manuals.models import Edition, Section


def visible_editions(user: Visitor) -> QuerySet[Edition]:
    """With the holders of replaced chapters."""
    return Edition.objects.filter(collection__in=_published(user)).select_related("manual", "collection")


def whole_editions(user: Visitor) -> list[Edition]:
    """By title, and the latest first."""
    editions = visible_editions(user).filter(partial=False).defer("matches")
    return sorted(editions, key=lambda edition: edition.manual.title.casefold())


def latest_in_force(editions: list[Edition]) -> list[Edition]:
    """One for each manual that has any."""
    latest: dict[int, Edition] = {}
    for edition in editions:
        if edition.is_in_force:
            latest.setdefault(edition.manual_id, edition)
    return list(latest.values())


def visible_sections(user: Visitor) -> QuerySet[Section]:
    return Section.objects.filter(edition__collection__in=_published(user))


def _published(user: Visitor) -> QuerySet[Collection]:
    return visible_to(user).exclude(status=Collection.Status.DRAFT)
