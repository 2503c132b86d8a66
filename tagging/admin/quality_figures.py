"""Precision and recall, as the samples tell them."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse

from core.downloads import csv_response
from tagging.admin.narrowing import Narrowing, quality_page
from tagging.methods.evidence import Method
from tagging.quality import charts
from tagging.quality.estimates import MEASURES, trend
from tagging.quality.figures import COLUMNS, as_table, estimates_for, judged_rounds, of_concepts, of_facets, of_methods

PAGE = 25


def figures(request: HttpRequest) -> HttpResponse:
    narrowing = Narrowing.of(request)
    graph, scope, rounds = narrowing.graph, narrowing.scope, judged_rounds(narrowing.graph)
    method = next((it.value for it in Method if it == request.GET.get("method")), "")
    trends = {it.name: shares for it in MEASURES if len(shares := trend(it, rounds, scope, method)) > 1}
    concepts = [] if narrowing.concept else of_concepts(rounds, scope, graph, method)
    page = Paginator(concepts, PAGE).get_page(request.GET.get("page"))
    return quality_page(
        request,
        "figures",
        title="Tag quality",
        narrowing=narrowing,
        method=method,
        is_sampled=any(it.outcomes for it in rounds),
        estimates=estimates_for(rounds, scope, method),
        charts=[(name, charts.over_time(name, shares)) for name, shares in trends.items()],
        facets=of_facets(rounds, scope, graph, method),
        methods=of_methods(rounds, scope),
        page=page,
        concepts=[(row, graph.nodes[int(row.id or 0)]) for row in page],
    )


def export(request: HttpRequest) -> StreamingHttpResponse:
    narrowing = Narrowing.of(request)
    return csv_response("tag-quality.csv", COLUMNS, list(as_table(narrowing.scope, narrowing.name, narrowing.graph)))
