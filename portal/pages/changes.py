"""What changed: in a manual, in a section, and as a feed."""

from datetime import UTC, datetime, time
from typing import Any

from django.contrib.syndication.views import Feed
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.views.decorators.http import require_safe

from core.parameters import number_in
from manuals.changes import changes_between, redline_of, sides_of, weigh
from manuals.models import Edition, Memo, Publication
from portal.pages.manuals import editions_of
from portal.pages.sections import find_place

FEED_LENGTH = 50


def _publications(editions: list[Edition]) -> QuerySet[Publication]:
    return Publication.objects.filter(edition__in=editions).select_related("edition__manual").defer("order")


@require_safe
def of_manual(request: HttpRequest, slug: str) -> HttpResponse:
    editions = editions_of(request, slug)
    by_id, publications = {edition.pk: edition for edition in editions}, list(_publications(editions))
    context: dict[str, Any] = {"manual": editions[0].manual, "editions": editions, "publications": publications}
    old, new = by_id.get(number_in(request, "from") or 0), by_id.get(number_in(request, "to") or 0)
    asked = [it for it in publications if it.pk == number_in(request, "publication")]
    shown = next(iter(asked or [it for it in publications if it.earlier_id]), None)
    if old and new:
        context |= {"changes": changes_between(old.sections.all(), new.sections.all()), "old": old, "new": new}
    elif shown and shown.earlier:
        context |= {
            "changes": changes_between(*sides_of(shown)),
            "old": shown.earlier,
            "new": shown.edition,
            "shown": shown,
        }
    elif len(editions) > 1 and not shown:
        new, old = editions[:2]
        context |= {"changes": changes_between(old.sections.all(), new.sections.all()), "old": old, "new": new}
    if "changes" in context:
        weigh(context["changes"].changed)
    return render(request, "changes.html", context)


@require_safe
def of_section(request: HttpRequest, key: str) -> HttpResponse:
    place = find_place(request, key, "to")
    old = next((it for it in place.versions if it.edition_id == number_in(request, "from")), place.previous)
    context = {
        "old": old,
        "editions": [it.edition for it in place.versions[::-1]],
        "redline": redline_of(old or place.section, place.section),
    }
    return render(request, "redline.html", place.context() | context)


class ManualFeed(Feed):  # type: ignore[type-arg]
    feed_type = Atom1Feed

    def get_object(self, request: HttpRequest, slug: str) -> list[Edition]:
        return editions_of(request, slug)

    def title(self, editions: list[Edition]) -> str:
        return f"Changes to {editions[0].manual}"

    def author_name(self, editions: list[Edition]) -> str:
        return editions[0].manual.publisher or editions[0].manual.title

    def link(self, editions: list[Edition]) -> str:
        return editions[0].manual.get_absolute_url()

    def items(self, editions: list[Edition]) -> list[Publication | Memo]:
        events: list[Publication | Memo] = [*_publications(editions), *Memo.objects.filter(edition__in=editions)]
        return sorted(events, key=self.item_updateddate, reverse=True)[:FEED_LENGTH]

    def item_title(self, event: Publication | Memo) -> str:
        return str(event)

    def item_description(self, event: Publication | Memo) -> str:
        return escape(event.summary or "Published.")  # a feed reader takes this for HTML

    def item_updateddate(self, event: Publication | Memo) -> datetime:
        return event.when if isinstance(event, Publication) else datetime.combine(event.date, time(), UTC)
