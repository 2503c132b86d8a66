"""The manuals as a visitor may see them. Drafts are not among them: they are read in the admin."""

from collections.abc import Iterable
from functools import lru_cache

from django.db.models import QuerySet

from core.models import Collection
from core.queries import Watched
from core.visibility import MOST_AUDIENCES, Audience, Visitor, audience_of, hidden_from, visible_to
from manuals.models import Edition, Manual, Section


def visible_editions(user: Visitor) -> QuerySet[Edition]:
    """With the holders of replaced chapters."""
    return _editions_in(_published(user))


def visible_manuals(user: Visitor) -> QuerySet[Manual]:
    """With those that are only drafts, for whoever reads drafts."""
    return Manual.objects.filter(readership__in=visible_to(user).values("readership"))


def misses_manuals(user: Visitor) -> bool:
    """Whether any is hidden from them. What a model has learned may then come from one of those."""
    return Edition.objects.filter(collection__in=hidden_from(user)).exists()


class Catalogue:
    """The whole editions that a visitor may see, by title and the latest first. Shared, so never to be changed."""

    def __init__(self, editions: Iterable[Edition]) -> None:
        self.editions = sorted(editions, key=lambda edition: edition.manual.title.casefold())
        self.in_force = [edition for edition in self.editions if edition.is_in_force]
        self.latest = {edition.pk: edition for edition in latest_in_force(self.editions)}
        self.has_reissues = len({edition.manual_id for edition in self.editions}) < len(self.editions)
        self.has_policy = any(edition.manual.authority == Manual.Authority.POLICY for edition in self.editions)


def catalogue_for(user: Visitor) -> Catalogue:
    return _keeper_for(audience_of(user).without_drafts()).current()


class _Keeper:
    """Objects are made again only when the database's answer is another."""

    def __init__(self, audience: Audience) -> None:
        self.editions = _editions_in(audience.collections()).filter(partial=False)
        self.query = Watched(lambda: self.editions.values_list(*_SHOWN))
        self.known: tuple[list[object], Catalogue] | None = None

    def current(self) -> Catalogue:
        rows, known = self.query.rows(), self.known
        if known is None or known[0] != rows:
            known = self.known = rows, Catalogue(self.editions.defer("matches"))
        return known[1]


_keeper_for = lru_cache(MOST_AUDIENCES)(_Keeper)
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


def _editions_in(collections: QuerySet[Collection]) -> QuerySet[Edition]:
    return Edition.objects.filter(collection__in=collections).select_related("manual", "collection")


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
    return audience_of(user).without_drafts().collections()
