"""The home page, the results page, and what is fetched from that."""

from collections.abc import Callable, Iterator
from functools import wraps
from html import unescape

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.html import strip_tags
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from core.downloads import csv_response
from core.errors import Refusal
from core.parameters import number_in
from core.text.words import fold
from manuals.catalogue import catalogue_for
from portal.pages.hits_html import heading, hits_html, paging_html, tools_html
from portal.pages.rail_html import MOST, RailWriter
from records.catalogue import has_records, record_sets_for
from search.backends.base import SearchUnavailable
from search.rail import Value, grouped
from search.results import Results, count_of, search
from search.state import WIDENING, SearchState
from search.suggesting.spelling import corrected
from search.usage.counting import note_search
from search.usage.visits import is_new_search

FEW_RESULTS = 3  # with fewer, the spelling is checked
MOST_EXPORTED = 10_000


def _searching(
    view: Callable[[HttpRequest, SearchState], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    @require_safe
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponseBase:
        state = SearchState.from_url(request.GET)
        if state.in_records and not request.user.is_authenticated and not record_sets_for(request.user):
            return redirect_to_login(request.get_full_path())
        try:
            return view(request, state)
        except SearchUnavailable as cause:
            return render(request, "search_unavailable.html", {"state": state, "cause": cause}, status=503)
        except Refusal as refusal:
            return render(request, "refused.html", {"refusal": refusal}, status=400)

    return guarded


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    editions = list(catalogue_for(request.user).latest.values())
    try:
        everything = search(SearchState(), request.user, page_size=0, whole_rail=False)
    except SearchUnavailable:  # the manuals can still be read
        return render(request, "home.html", {"manuals": [(it, None) for it in editions], "unavailable": True})
    facets = [facet for facet in everything.facets if facet.parameter == "concept"]
    counts = {value.slug: value.count for facet in everything.facets if facet.id == "manual" for value in facet.values}
    for facet in facets:
        if len(facet.values) == 1 and facet.values[0].children:  # a lone top concept only repeats the facet
            facet.values = facet.values[0].children
    counted = [(edition, counts.get(edition.manual.slug)) for edition in editions]
    return render(
        request,
        "home.html",
        {"manuals": counted, "groups": grouped(facets), "count": everything.count, "has_records": has_records()},
    )


@_searching
def results(request: HttpRequest, state: SearchState) -> HttpResponse:
    found = search(state, request.user, whole_rail=False)
    if state.page > found.pages:
        return redirect(f"{request.path}?{state.on_page(found.pages).query_string}")
    if state.query and state == SearchState(state.query) and is_new_search(request):
        note_search(state.query, found.count)
    context = {
        "state": state,
        "results": found,
        "heading": heading(found),
        "tools": tools_html(state),
        "hits": hits_html(found),
        "rail": RailWriter(state).rail(found.facets, is_nested=bool(found.rail.graph.wider)),
        "paging": paging_html(found),
        **_remarks(request, found),
    }
    if has_records():
        context["other_side"] = SearchState(state.query, in_records=not state.in_records)
    if not found.count:
        context |= _ways_out(request, found)
    return render(request, "results.html", context)


def _remarks(request: HttpRequest, found: Results) -> dict[str, object]:
    """How the search was taken, if there is anything to say."""
    state, reading, respelt = found.state, found.reading, _respelt(request, found)
    if not (respelt or state.filters or state.exact or reading.ambiguous or reading.synonyms or found.loosened):
        return {"has_remarks": False, "chips": []}
    return {
        "has_remarks": True,
        "respelt": respelt,
        "chips": [(choice, state.without(choice.parameter, choice.value)) for choice in found.chosen],
        "widenings": [
            (it, count, state.replacing("concept", it.value, it.value[1:] if it.widens else WIDENING + it.value))
            for it in found.chosen
            if (count := found.rail.less_certain(it))
        ],
        "other_exactness": state.but(exact=not state.exact),
        "senses": [(typed, _meanings(state, [sense.name for sense in senses])) for typed, senses in reading.ambiguous],
    }


def _meanings(state: SearchState, names: list[str]) -> list[tuple[str, bool, SearchState]]:
    """Choosing one keeps what was chosen for the query's other acronyms."""
    kept = [name for name in state.senses if name not in names]
    return [(name, name in state.senses, state.but(senses=(*kept, name))) for name in names]


def _respelt(request: HttpRequest, found: Results) -> SearchState | None:
    """Only if this visitor would find something by it, so that it gives away no word of what is hidden."""
    if not found.state.query or (found.count >= FEW_RESULTS and not found.loosened):
        return None
    if not (query := corrected(found.state.query)):
        return None
    new_words = " ".join(word for word in query.split() if word not in found.state.query.split()).replace('"', "")
    is_there = count_of(SearchState(new_words, exact=True, in_records=found.state.in_records), request.user)
    return found.state.but(query=query) if is_there else None


def _ways_out(request: HttpRequest, found: Results) -> dict[str, object]:
    """Searches near this one that do find something, with their counts."""
    state, words = found.state, found.state.query.split()
    searched = {it.pk for it in found.editions}
    older = tuple(("edition", str(it.pk)) for it in catalogue_for(request.user).editions if it.pk not in searched)
    nearby = [("Without the filters", state.unfiltered())] * bool(state.filters)
    nearby += [("In other editions", state.but(filters=older[:50]))] * bool(
        older and state.query and not state.in_records
    )
    nearby += [("Without the quotation marks", state.but(query=state.query.replace('"', "")))] * ('"' in state.query)
    nearby += [
        (f"“{word}” alone", SearchState(word, in_records=state.in_records))
        for word in words
        if 1 < len(words) <= 4 and word.isalnum()
    ]
    counted = [(name, it, count_of(it, request.user)) for name, it in nearby]
    return {"ways_out": [way for way in counted if way[2]]}


@_searching
def facet_values(request: HttpRequest, state: SearchState) -> HttpResponse:
    """More of one facet: a branch, the rest of a level, or the values with some letters in their labels."""
    found = search(state, request.user, page_size=0)
    facet = next((facet for facet in found.facets if facet.id == request.GET.get("facet")), None)
    if facet is None:
        raise Http404
    under, sought = request.GET.get("under", ""), fold(request.GET.get("find", ""))
    everywhere = {value.slug: value for value in reversed(list(_flat(facet.values)))}
    values = everywhere[under].children if under in everywhere else [] if under else facet.values
    if sought:
        values = [it for it in everywhere.values() if sought in "".join(map(fold, it.label.split()))]
        values.sort(key=lambda value: -value.count)
    for value in values:
        if not value.holds_choice or sought:
            value.children, value.can_open = [], bool(value.children)
    skip = number_in(request, "skip") or 0
    html = RailWriter(state).level(facet, values, under, *([MOST, skip] if skip or sought else []))
    context = {"state": state, "facet": facet, "values": SafeString(html)}
    return HttpResponse(html) if "HX-Request" in request.headers else render(request, "facet_values.html", context)


def _flat(values: list[Value]) -> Iterator[Value]:
    for value in values:
        yield value
        yield from _flat(value.children)


@_searching
def export(request: HttpRequest, state: SearchState) -> HttpResponseBase:
    found = search(state.but(), request.user, MOST_EXPORTED, whole_rail=False)
    if found.count > MOST_EXPORTED:
        raise Refusal(f"Up to {MOST_EXPORTED:,} {state.noun}s can be exported, and this search has {found.count:,}.")
    if state.in_records:
        listed = (
            [
                it.collection,
                it.name,
                it.title,
                ", ".join(it.types),
                unescape(strip_tags(it.snippet)),
                request.build_absolute_uri(it.url),
            ]
            for it in found.records
        )
        return csv_response("records.csv", ["Collection", "File", "Title", "Type", "Passage", "Address"], listed)
    rows = (
        [
            hit.edition.manual.title,
            hit.edition.label,
            f"{hit.number} {hit.title}".strip(),  # with its title, 3-2 or 1.10 is not turned into a date or 1.1
            " › ".join(f"{it.number} {it.title}".strip() for it in hit.ancestors),
            unescape(strip_tags(hit.snippet)),
            request.build_absolute_uri(hit.url),
        ]
        for hit in found.hits
    )
    return csv_response("results.csv", ["Manual", "Edition", "Section", "Place", "Passage", "Address"], rows)
