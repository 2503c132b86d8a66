"""The lists of what may need mending."""

from collections.abc import Callable, Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from core.admin import signed_in
from tagging.admin.narrowing import Narrowing, quality_page
from tagging.quality import lists
from tagging.quality.census import Census, census_for
from tagging.quality.estimates import Scope
from tagging.review.tags import sections_to_judge

PAGE = 50


def over_tagged(request: HttpRequest) -> HttpResponse:
    def shown(rows: Sequence[lists.Spread], census: Census) -> list[Any]:
        return [(it, census.stock.graph.nodes[it.concept], it.sections / len(census.stock.sections)) for it in rows]

    return _listing(request, "Over-tagged concepts", lists.over_tagged, shown)


def unused(request: HttpRequest) -> HttpResponse:
    def shown(rows: Sequence[int], census: Census) -> list[Any]:
        return [census.stock.graph.nodes[it] for it in rows]

    return _listing(request, "Unused concepts", lists.unused, shown)


def untagged(request: HttpRequest) -> HttpResponse:
    def shown(rows: Sequence[int], census: Census) -> list[Any]:
        sections = sections_to_judge(rows, signed_in(request))
        return [sections[it] for it in rows if it in sections]

    return _listing(request, "Untagged sections", lists.untagged, shown)


def together(request: HttpRequest) -> HttpResponse:
    def shown(rows: Sequence[lists.Twins], census: Census) -> list[Any]:
        nodes = census.stock.graph.nodes
        return [(it, nodes[it.commoner], nodes[it.rarer], it.both / it.either) for it in rows]

    return _listing(request, "Concepts that occur together", lists.together, shown)


def _listing(
    request: HttpRequest,
    title: str,
    find: Callable[[Census, Scope], Sequence[Any]],
    shown: Callable[[Sequence[Any], Census], list[Any]],
) -> HttpResponse:
    narrowing, census = Narrowing.of(request), census_for(request.user)
    page = Paginator(find(census, narrowing.scope), PAGE).get_page(request.GET.get("page"))
    rows = shown(list(page), census)
    return quality_page(request, find.__name__, title=title, narrowing=narrowing, page=page, rows=rows, limits=lists)
