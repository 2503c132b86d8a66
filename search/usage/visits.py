"""Which requests are a reader's new search, or a click on a result. The headers are looked at and never stored."""

import re
from urllib.parse import parse_qs

from django.http import HttpRequest

_PROGRAM = re.compile(r"bot\b|crawl|spider|slurp|preview|curl|wget|python|http-?client")


def is_new_search(request: HttpRequest) -> bool:
    """Not so a reload, a link from the admin, or a way back from signing in, a filter or a later page."""
    page = request.META.get("HTTP_REFERER", "").partition("?")[0]
    if not _by_a_reader(request) or "/admin/" in page or page.endswith("/sign-in/"):
        return False
    return request.META.get("HTTP_CACHE_CONTROL") != "max-age=0" and not _from_same_search(request)


def is_click(request: HttpRequest) -> bool:
    """Not so a link with highlights that was passed on or bookmarked."""
    return _by_a_reader(request) and _from_same_search(request)


def _by_a_reader(request: HttpRequest) -> bool:
    is_prefetch = "HTTP_SEC_PURPOSE" in request.META
    is_program = _PROGRAM.search(request.META.get("HTTP_USER_AGENT", "").lower())
    return request.method == "GET" and not is_prefetch and not is_program


def _from_same_search(request: HttpRequest) -> bool:
    page, _, parameters = request.META.get("HTTP_REFERER", "").partition("?")
    if not page.endswith("/search/"):
        return False
    return bool(parse_qs(parameters).get("q", [""])[-1].split() == request.GET.get("q", "").split())
