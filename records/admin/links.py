"""The pages on linking one register to another."""

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect

from core.admin import signed_in
from core.downloads import csv_response
from core.errors import Refusal
from core.queries import among
from records import linking
from records.admin.acting import refusals_shown, uploaded, warn
from records.admin.pages import LINKERS, page
from records.link_queue import LinkQueue
from records.linkage.thresholds import cuts_of
from records.models import Linkage, Register, Row
from tagging.admin.review import ask
from tagging.quality import charts
from tagging.quality.statistics import Share, cut_at

EXAMPLES = 10


class NewLinkage(forms.Form):
    left = forms.ModelChoiceField(Register.objects.all(), label="Link each row of")
    right = forms.ModelChoiceField(Register.objects.all(), label="to its row in")


class Precision(forms.Form):
    precision = forms.FloatField(min_value=0.5, max_value=0.999)


def _is_acting(request: HttpRequest) -> bool:
    if request.method == "POST" and not request.user.has_perms(LINKERS):
        raise PermissionDenied
    return request.method == "POST"


def _run(request: HttpRequest, linkage: Linkage) -> HttpResponse:
    return redirect("admin:job_progress", linking.start_linking(linkage, signed_in(request)).pk)


def overview(request: HttpRequest) -> HttpResponse:
    form = NewLinkage(request.POST if _is_acting(request) else None, label_suffix="")
    if form.is_valid():
        with refusals_shown(request):
            return _run(
                request, linking.add_linkage(form.cleaned_data["left"], form.cleaned_data["right"], signed_in(request))
            )
    return page(
        request, "linkages", title="Linkages", form=form, linkages=Linkage.objects.select_related("left", "right")
    )


def linkage(request: HttpRequest, pk: int) -> HttpResponse:
    it = get_object_or_404(Linkage, pk=pk)
    if _is_acting(request):
        with refusals_shown(request):
            if "precision" not in request.POST:
                if "pairs" in request.POST:
                    warn(request, linking.import_pairs(*uploaded(request), it, signed_in(request)))
                return _run(request, it)
            if not (form := Precision(request.POST)).is_valid():
                raise Refusal("A precision is a number from 0.5 to 0.999.")
            linking.set_precision(it, form.cleaned_data["precision"], signed_in(request))
        return redirect(request.path)
    links, trial, marks = (
        linking.links_of(it),
        [(score, truth) for score, truth in it.report.get("trial", [])],
        {it.threshold: "now"},
    )
    some = sorted((score, pair) for pair, score in links.items() if score)[:EXAMPLES]
    rows = Row.objects.filter(pk__in=among(row for _, pair in some for row in pair)).in_bulk()
    cuts = cuts_of(trial, it.threshold)
    return page(
        request,
        "linkage",
        title=str(it),
        linkage=it,
        links=len(links),
        by_people=sum(score is None for score in links.values()),
        doubtful=linking.doubtful_pairs(it).count(),
        examples=[(rows[left].label(it.left), rows[right].label(it.right), score) for score, (left, right) in some],
        cut=cut_at(it.threshold, trial),
        kept=Share(**it.report.get("kept", {})),
        charts=[draw(cuts, marks, lambda _: "") for draw in (charts.by_threshold, charts.precision_recall)]
        if cuts
        else [],
    )


def queue(request: HttpRequest, pk: int) -> HttpResponse:
    it = get_object_or_404(Linkage, pk=pk)
    return ask(
        request,
        LinkQueue(signed_in(request), it),
        f"links{pk}",
        "admin/records/queue.html",
        title=f"Doubtful links: {it}",
        linkage=it,
    )


def export(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    return csv_response("links.csv", *linking.link_table(get_object_or_404(Linkage, pk=pk)))


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    it = get_object_or_404(Linkage, pk=pk)
    if request.method != "POST":
        question = f"Delete the linkage {it}? People's decisions on pairs are kept, and hold again if it is added anew."
        return page(request, "confirm", title="Delete a linkage", question=question)
    linking.delete_linkage(it, signed_in(request))
    return redirect("admin:records_linkage_changelist")
