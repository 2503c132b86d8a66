"""The pages on values: the queue, the missing ones, and their quality."""

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.admin import signed_in
from core.downloads import csv_response
from core.jobs.queue import enqueue_once
from core.parameters import number_in
from core.visibility import visible_to
from records.admin.pages import page
from records.catalogue import visible_records
from records.models import Gap
from records.models_in_use import model_in_use, models_of
from records.values.exporting import COLUMNS, value_rows
from records.values.figures import stored_against_decisions
from records.values.queue import ValueQueue
from records.values.schema import current_schema
from tagging.admin.review import ask
from tagging.quality import charts
from tagging.quality.statistics import curve, cut_at

ON_A_PAGE = 100


def queue(request: HttpRequest) -> HttpResponse:
    doubtful = ValueQueue(signed_in(request), field=number_in(request, "field"))
    return ask(request, doubtful, f"values?{doubtful.field}", "admin/records/queue.html", title="Doubtful values")


def missing(request: HttpRequest) -> HttpResponse:
    gaps = Gap.objects.filter(
        field__deleted=False, item__collection__in=visible_to(request.user), item__record__isnull=False
    )
    fields = gaps.values_list("field", "field__name").annotate(Count("pk")).order_by("field__name")
    shown = gaps.filter(field=field) if (field := number_in(request, "field") or 0) else gaps
    rows = shown.values_list("item__key", "item__title", "item__record__name", "field__name").order_by(
        "item__record__name", "field"
    )
    listed = Paginator(rows, ON_A_PAGE).get_page(request.GET.get("page"))
    return page(request, "missing", title="Missing values", fields=fields, field=field, page=listed)


def quality(request: HttpRequest) -> HttpResponse:
    schema, model, rows = current_schema(), model_in_use(None), []
    scored = model.report["trial"] if model else stored_against_decisions(schema)
    for pk, field in schema.fields.items():
        examples, marks = [(score, truth) for score, truth in scored.get(field.name, [])], {field.threshold: "now"}
        cuts = curve(examples, marks)
        drawn = (
            [draw(cuts, marks, lambda _: "") for draw in (charts.by_threshold, charts.precision_recall)] if cuts else []
        )
        rows.append((pk, field, cut_at(field.threshold, examples), drawn))
    return page(
        request, "value_quality", title="Quality of values", rows=rows, model=model, latest=models_of(None).first()
    )


@require_POST
def train(request: HttpRequest) -> HttpResponse:
    return redirect("admin:job_progress", enqueue_once("train_fields", "Learn fields", {}, signed_in(request)).pk)


def export(request: HttpRequest) -> StreamingHttpResponse:
    return csv_response("values.csv", COLUMNS, value_rows(visible_records(request.user)))
