"""The manuals as a visitor may see them. Drafts are not among them: they are read in the admin."""

from collections.abc import Hashable, Iterable

from django.db.models import QuerySet

from core.models import Collection
from core.queries import Watched
from core.visibility import Visitor, audience_of, visible_to
from manuals.models import Edition, Manual, Section


def visible_editions(user: Visitor) -> QuerySet[Edition]:
    """With the holders of replaced chapters."""
    return Edition.objects.filter(collection__in=_published(user)).select_related("manual", "collection")


class Catalogue:
    """The whole editions that a visitor may see, by title and the latest first. Shared, so never to be changed."""

    def __init__(self, editions: Iterable[Edition]) -> None:
        self.editions = sorted(editions, key=lambda edition: edition.manual.title.casefold())
        self.in_force = [edition for edition in self.editions if edition.is_in_force]
        self.latest = {edition.pk: edition for edition in latest_in_force(self.editions)}
        self.has_reissues = len({edition.manual_id for edition in self.editions}) < len(self.editions)
        self.has_policy = any(edition.manual.authority == Manual.Authority.POLICY for edition in self.editions)


def catalogue_for(user: Visitor) -> Catalogue:
    """Objects are made again only when the database's answer is another."""
    audience = audience_of(user)
    if audience not in _QUERIES:
        _QUERIES[audience] = Watched(lambda: _whole_editions(user).values_list(*_SHOWN))
    rows, known = _QUERIES[audience].rows(), _CATALOGUES.get(audience)
    if known is None or known[0] != rows:
        known = _CATALOGUES[audience] = rows, Catalogue(_whole_editions(user).defer("matches"))
    return known[1]


_SHOWN = (
    "pk",
    "rank",
    "name",
    "number",
    "effective",
    "year",
    "collection",
    "collection__status",
    "manual",
    "manual__slug",
    "manual__title",
    "manual__short_names",
    "manual__publisher",
    "manual__authority",
)
_QUERIES: dict[Hashable, Watched] = {}
_CATALOGUES: dict[Hashable, tuple[list[object], Catalogue]] = {}


def _whole_editions(user: Visitor) -> QuerySet[Edition]:
    return visible_editions(user).filter(partial=False)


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
