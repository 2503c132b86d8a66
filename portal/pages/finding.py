"""The home page and the results page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from core.errors import Refusal
from manuals.catalogue import latest_in_force, whole_editions
from portal.pages.rail_html import rail_html
from search.backends.base import SearchUnavailable
from search.results import Results, search
from search.state import SearchState

NEAR_PAGES = 2  # numbered links on each side of the present page


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    try:
        everything = search(SearchState(), request.user, page_size=0)
    except SearchUnavailable:
        # The manuals can still be read.
        manuals = [(edition, None) for edition in latest_in_force(whole_editions(request.user))]
        return render(request, "home.html", {"manuals": manuals, "unavailable": True})
    facets = [facet for facet in everything.facets if facet.parameter == "concept"]
    counts = {
        value.slug: value.count for facet in everything.facets if facet.parameter == "manual" for value in facet.values
    }
    for facet in facets:
        if len(facet.values) == 1 and facet.values[0].children:  # a lone top concept only repeats the facet
            facet.values = facet.values[0].children
    counted = [(edition, counts.get(edition.manual.slug)) for edition in latest_in_force(everything.editions)]
    return render(request, "home.html", {"manuals": counted, "facets": facets, "count": everything.count})


@require_safe
def results(request: HttpRequest) -> HttpResponse:
    state = SearchState.from_url(request.GET)
    try:
        found = search(state, request.user)
    except SearchUnavailable as cause:
        return render(request, "search_unavailable.html", {"state": state, "cause": cause}, status=503)
    except Refusal as refusal:
        return render(request, "refused.html", {"refusal": refusal}, status=400)
    if state.page > found.pages:
        return redirect(f"{request.path}?{state.on_page(found.pages).query_string}")
    context = {
        "state": state,
        "results": found,
        "rail": rail_html(found.facets, state),
        "chips": [(choice, state.without(choice.parameter, choice.value)) for choice in found.chosen],
        **_paging(found),
    }
    return render(request, "results.html", context)


def _paging(found: Results) -> dict[str, object]:
    state, last = found.state, found.pages
    near = range(max(1, state.page - NEAR_PAGES), min(last, state.page + NEAR_PAGES) + 1)
    pages: list[SearchState | None] = []  # None is a gap
    for number in sorted({1, *near, last}):
        if pages and pages[-1] and pages[-1].page < number - 1:
            pages.append(None)
        pages.append(state.on_page(number))
    return {
        "pages": pages if last > 1 else [],
        "previous": state.on_page(state.page - 1) if state.page > 1 else None,
        "next": state.on_page(state.page + 1) if state.page < last else None,
    }
