"""Crawlers are given every section, and kept off the endless combinations of filters."""

from collections.abc import Iterable
from html import escape

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import AnonymousUser
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.encoding import iri_to_uri

from manuals.catalogue import catalogue_for
from manuals.models import Section
from portal.branding import current_branding
from portal.pages.addresses import section_url

CLOSED = ("/search/", "/admin/", "/api/", "/account/", "/suggestions/", "/*?", "/*/changes/", "/*/whole/")
MOST_ADDRESSES = 50_000  # that a sitemap may have


@login_not_required
def robots(request: HttpRequest) -> HttpResponse:
    if current_branding().site.needs_sign_in:
        return HttpResponse("User-agent: *\nDisallow: /\n", "text/plain")
    lines = ["User-agent: *", "Allow: /sitemap", *(f"Disallow: {path}" for path in CLOSED)]
    return HttpResponse(
        "\n".join([*lines, f"Sitemap: {request.build_absolute_uri(reverse('sitemap'))}\n"]), "text/plain"
    )


def sitemaps(request: HttpRequest) -> HttpResponse:
    """There is one for each manual, so that none takes longer as the site grows."""
    manuals = (it.manual for it in catalogue_for(AnonymousUser()).latest.values())
    return _listing(request, "sitemapindex", "sitemap", (reverse("sitemap_of", args=[it.slug]) for it in manuals))


def sitemap_of(request: HttpRequest, slug: str) -> HttpResponse:
    if not (editions := [it for it in catalogue_for(AnonymousUser()).in_force if it.manual.slug == slug]):
        raise Http404
    keys = dict.fromkeys(Section.objects.filter(edition__in=editions).values_list("item__key", flat=True))
    paths = [editions[0].manual.get_absolute_url(), *map(section_url, keys)]
    return _listing(request, "urlset", "url", paths[:MOST_ADDRESSES])


def _listing(request: HttpRequest, root: str, entry: str, paths: Iterable[str]) -> HttpResponse:
    site = escape(iri_to_uri(request.build_absolute_uri("/")[:-1]))
    entries = "".join(f"<{entry}><loc>{site}{path}</loc></{entry}>\n" for path in paths)
    start = f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    return HttpResponse(f"{start}\n{entries}</{root}>\n", "application/xml")
