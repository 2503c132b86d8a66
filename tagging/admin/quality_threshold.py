"""Choosing a concept's threshold on its charts."""

from collections import defaultdict
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect

from core.admin import signed_in
from core.downloads import csv_response
from manuals.catalogue import misses_manuals
from ontology.graph import Node
from ontology.models import Concept
from tagging.admin.narrowing import Narrowing, quality_page
from tagging.quality import charts, tuning
from tagging.quality.census import Census, census_for
from tagging.quality.statistics import FEWEST, Scored, best_of, curve, cut_at
from tagging.review.tags import sections_to_judge
from tagging.thresholds import set_threshold
from tagging.training import cross_validated, current_model, weighty_words

USUAL = "usual"
EXAMPLES = 8  # of sections that would gain the tag, and of those that would lose it


class ThresholdForm(forms.Form):
    value = forms.FloatField(min_value=0, max_value=1)


def threshold(request: HttpRequest) -> HttpResponse:
    narrowing, census = Narrowing.of(request), census_for(request.user)
    context: dict[str, Any] = {"title": "Thresholds", "narrowing": narrowing}
    if not (node := narrowing.concept):
        nodes = ((narrowing.graph.nodes.get(concept), value) for concept, value in census.stock.thresholds.items())
        own = [(it, value) for it, value in nodes if it and narrowing.scope.has(it.id, it.facet)]
        return quality_page(request, "thresholds", own=sorted(own, key=lambda it: it[0].label.casefold()), **context)
    asked = request.POST if request.method == "POST" else request.GET
    form = ThresholdForm(asked)
    is_chosen = form.is_valid() or asked.get("value") == USUAL
    chosen = form.cleaned_data.get("value")
    if request.method == "POST":
        if not request.user.has_perm("tagging.change_threshold"):
            raise PermissionDenied
        if is_chosen:
            set_threshold(get_object_or_404(Concept, pk=node.id), chosen, signed_in(request))
            messages.success(request, f"The threshold of “{node.label}” is set, and its sections are being retagged.")
            return redirect(f"{request.path}?{narrowing.query}")
    if is_chosen:
        context |= _preview(chosen, node, census, request)
    context |= {"title": f"Threshold of “{node.label}”", "is_refused": "value" in asked and not is_chosen}
    words = [] if misses_manuals(request.user) else weighty_words(node.id)
    return quality_page(request, "threshold", **context, **_charts(chosen, node, census, words))


def _examples(census: Census, concepts: list[int]) -> dict[int, list[Scored]]:
    return cross_validated(concepts) if current_model() else tuning.stored_against_decisions(census, concepts)


def _charts(chosen: float | None, node: Node, census: Census, words: list[tuple[str, float]]) -> dict[str, Any]:
    def link(value: float) -> str:
        return f"?{urlencode({'concept': node.slug, 'value': f'{value:g}'})}#preview"

    examples, present = _examples(census, [node.id]).get(node.id, []), census.stock.thresholds.get(node.id)
    cuts = curve(examples, {it for it in (present, chosen) if it is not None})
    named = defaultdict(list)
    for name, value in {"now": present, "chosen": chosen, "best": best_of(cuts).threshold if cuts else None}.items():
        if value is not None:
            named[value].append(name)
    marks = {value: ", ".join(names) for value, names in named.items()}
    counts = tuning.tagged_at_each(census, node.id, marks)
    return {
        "present": present,
        "model": current_model(),
        "examples": len(examples),
        "positives": sum(truth for _, truth in examples),
        "fewest": FEWEST,
        "cuts": [(it, link(it.threshold), marks.get(it.threshold, "")) for it in cuts],
        "cut": cut_at(chosen, examples) if cuts and chosen is not None else None,
        "charts": [
            *([charts.by_threshold(cuts, marks, link), charts.precision_recall(cuts, marks, link)] if cuts else []),
            charts.counts_by_threshold("Sections tagged", counts, marks, link),
        ],
        "words": [("For", [it for it in words if it[1] > 0]), ("Against", [it for it in words[::-1] if it[1] < 0])],
        "heaviest": max((abs(weight) for _, weight in words), default=0),
    }


def _preview(chosen: float | None, node: Node, census: Census, request: HttpRequest) -> dict[str, Any]:
    shift = tuning.shift_to(chosen, census, node.id)
    sides = {"Would gain the tag": shift.added[:EXAMPLES], "Would lose the tag": shift.removed[:EXAMPLES]}
    sections = sections_to_judge([item for rows in sides.values() for item, _ in rows], signed_in(request))
    shown = {
        name: [(sections[item], score) for item, score in rows if item in sections] for name, rows in sides.items()
    }
    return {
        "shift": shift,
        "chosen": chosen,
        "value": USUAL if chosen is None else repr(chosen),
        "sides": shown.items(),
    }


def export(request: HttpRequest) -> StreamingHttpResponse:
    narrowing, census = Narrowing.of(request), census_for(request.user)
    nodes, source = census.stock.graph.nodes, "cross-validation" if current_model() else "stored tags"
    rows = (
        [nodes[concept].label, nodes[concept].term.iri, round(score, 4), "yes" if truth else "no", source]
        for concept, examples in _examples(census, census.stock.concepts(narrowing.scope).tolist()).items()
        for score, truth in sorted(examples, reverse=True)
    )
    return csv_response("tag-scores.csv", ["concept", "iri", "score", "about it", "scored by"], rows)
