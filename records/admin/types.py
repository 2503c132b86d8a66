"""The page on content types: their counts, labelling, training and its test."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from core.admin import signed_in
from core.jobs.queue import enqueue_once
from core.parameters import number_in
from core.visibility import hidden_from
from ontology.graph import Graph
from ontology.revisions import current_graph
from records.admin.acting import refusals_shown, uploaded, warn
from records.admin.pages import page
from records.catalogue import visible_records
from records.models import RecordModel
from records.models_in_use import model_in_use, models_of
from records.types.deciding import chosen_types, label_by_folders, label_from_table
from records.types.queue import TypeQueue
from records.types.starting import start_content_types
from tagging.admin.review import ask
from tagging.quality.statistics import Share

METHODS = ("The model", "The rules alone", "Naive Bayes (baseline)")  # in the order of a report's guesses
MOST_IN_A_CELL = 500


def _facet(request: HttpRequest, graph: Graph) -> int:
    asked = number_in(request, "facet") or 0
    return asked if asked in graph.type_facets else next(iter(graph.type_facets), 0)


def _back(facet: int) -> HttpResponse:
    return redirect(f"{reverse('admin:records_recordmodel_changelist')}?facet={facet}")


def overview(request: HttpRequest) -> HttpResponse:
    graph = current_graph()
    if not (facet := _facet(request, graph)):
        return page(request, "types", title="Content types")
    examples, latest = Counter(chosen_types(graph, facet).values()), models_of(facet).first()
    is_open = not hidden_from(request.user).filter(record_set__isnull=False).exists()  # the words are from all records
    words = {graph.in_use(concept): its for concept, its in latest.report["words"]} if latest and is_open else {}
    types = sorted((it for it in graph.content_types.values() if it.facet == facet), key=lambda it: it.label.casefold())
    return page(
        request,
        "types",
        title="Content types",
        facet=facet,
        facets=[(it, graph.facets[it]) for it in graph.type_facets],
        types=[(it, examples[it.id], words.get(it.id, ())) for it in types],
        in_use=model_in_use(facet),
        latest=latest,
        **(_test_of(latest, graph) if latest else {}),
    )


def _tested(model: RecordModel, graph: Graph) -> list[tuple[str, list[int]]]:
    """Each test record's key, with its type and then each method's guess. 0 is no type."""
    return [(key, [graph.in_use(it) or 0 for it in types]) for key, *types in model.report["tested"]]


def _test_of(model: RecordModel, graph: Graph) -> dict[str, Any]:
    rows = [types for _, types in _tested(model, graph)]
    cells = Counter((truth, guess) for truth, guess, *_ in rows)
    kinds = sorted(
        ((_label(it, graph), it) for it in {it for pair in cells for it in pair}), key=lambda it: it[0].casefold()
    )
    return {
        "accuracies": [(name, Share.of(it[0] == it[at] for it in rows)) for at, name in enumerate(METHODS, 1)],
        "kinds": kinds,
        "matrix": [
            (
                label,
                truth,
                [(guess, cells[truth, guess]) for _, guess in kinds],
                Share.of(it[0] == truth for it in rows if it[1] == truth),
                Share.of(it[1] == truth for it in rows if it[0] == truth),
            )
            for label, truth in kinds
        ],
    }


def _label(concept: int, graph: Graph) -> str:
    return graph.nodes[concept].label if concept in graph.nodes else "No type"


def cell(request: HttpRequest) -> HttpResponse:
    graph, pair = current_graph(), [number_in(request, "is") or 0, number_in(request, "guessed") or 0]
    latest = models_of(_facet(request, graph)).first()
    keys = [key for key, types in _tested(latest, graph) if types[:2] == pair] if latest else []
    records = (
        visible_records(request.user).filter(item__key__in=keys[:MOST_IN_A_CELL]).select_related("item", "record_set")
    )
    title = f"Test records of the type “{_label(pair[0], graph)}” that were taken for “{_label(pair[1], graph)}”"
    return page(request, "cell", title=title, records=records.defer("html", "item__text").order_by("name"))


@require_POST
def start(request: HttpRequest) -> HttpResponse:
    with refusals_shown(request):
        if change := start_content_types(signed_in(request)):
            is_made = change.state == change.State.APPLIED
            messages.success(request, "The records are being classified." if is_made else "It awaits a second expert.")
    return _back(0)


@require_POST
def label(request: HttpRequest) -> HttpResponse:
    facet, records, user = _facet(request, current_graph()), visible_records(request.user), signed_in(request)
    with refusals_shown(request):
        if "folders" in request.POST:
            summary = label_by_folders(records, facet, user)
        else:
            summary, warnings = label_from_table(*uploaded(request), records, facet, user)
            warn(request, warnings)
        messages.success(request, f"{summary}. It can be undone under Batches.")
    return _back(facet)


@require_POST
def train(request: HttpRequest) -> HttpResponse:
    arguments = {"facet": _facet(request, current_graph())}
    return redirect(
        "admin:job_progress", enqueue_once("train_types", "Learn content types", arguments, signed_in(request)).pk
    )


def queue(request: HttpRequest) -> HttpResponse:
    return ask(
        request, TypeQueue(signed_in(request)), "types", "admin/records/queue.html", title="Doubtful content types"
    )
