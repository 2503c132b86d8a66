"""Crawlers are given every section, and kept off the endless combinations of filters."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import AnonymousUser
from django.contrib.sitemaps import Sitemap
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from manuals.catalogue import catalogue_for, visible_sections
from portal.branding import current_branding
from portal.pages.addresses import section_url

CLOSED = ("/search/", "/admin/", "/api/", "/account/", "/suggestions/", "/*?", "/*/changes/", "/*/whole/")


class Sections(Sitemap):  # type: ignore[type-arg]
    def items(self) -> Any:
        in_force = visible_sections(AnonymousUser()).filter(edition__collection__status="in force")
        return in_force.order_by("item__key_id").values_list("item__key", flat=True).distinct()

    def location(self, key: Any) -> str:
        return section_url(key)


class Manuals(Sitemap):  # type: ignore[type-arg]
    def items(self) -> Any:
        return [edition.manual for edition in catalogue_for(AnonymousUser()).latest.values()]


SITEMAPS = {"manuals": Manuals, "sections": Sections}


@login_not_required
def robots(request: HttpRequest) -> HttpResponse:
    if current_branding().site.needs_sign_in:
        return HttpResponse("User-agent: *\nDisallow: /\n", "text/plain")
    lines = ["User-agent: *", "Allow: /sitemap", *(f"Disallow: {path}" for path in CLOSED)]
    return HttpResponse(
        "\n".join([*lines, f"Sitemap: {request.build_absolute_uri(reverse('sitemap'))}\n"]), "text/plain"
    )
