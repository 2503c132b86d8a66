"""Drawing samples, and judging them."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from core.admin import signed_in
from core.errors import Refusal
from ontology.admin.pickers import Picker
from ontology.revisions import current_graph
from tagging.admin.narrowing import Narrowing, concepts_named, quality_page
from tagging.admin.quality import JUDGES
from tagging.admin.review import ask
from tagging.models import Sample
from tagging.quality.figures import estimates_for, judged_rounds
from tagging.quality.samples import LARGEST, SampleQueue, discard_sample, draw_sample, judge_section, scope_of
from tagging.review.questions import Receipt
from tagging.review.sitting import Sitting

PAGE = 25


class DrawingForm(forms.Form):
    kind = forms.ChoiceField(choices=Sample.Kind.choices)
    size = forms.IntegerField(error_messages=dict.fromkeys(["invalid", "required"], "Give the size as a whole number."))


def samples(request: HttpRequest) -> HttpResponse:
    narrowing = Narrowing.of(request)
    if request.method == "POST":
        return _draw(request, narrowing)
    scope, rounds = narrowing.scope, {it.id: it for it in judged_rounds(narrowing.graph)}
    wanted = [pk for pk, it in reversed(rounds.items()) if it.scope.covers(scope) or scope.covers(it.scope)]
    page = Paginator(wanted, PAGE).get_page(request.GET.get("page"))
    counted = Sample.objects.filter(pk__in=list(page)).annotate(
        size=Count("drawn", distinct=True),
        judged=Count("drawn", filter=Q(drawn__judgements__batch__undone_by=""), distinct=True),
    )
    rows = [(it, estimates_for([rounds[it.pk]], scope_of(it))) for it in counted.order_by("-pk")]
    return quality_page(request, "samples", title="Samples", narrowing=narrowing, page=page, rows=rows, largest=LARGEST)


def _draw(request: HttpRequest, narrowing: Narrowing) -> HttpResponse:
    if not request.user.has_perms(JUDGES):
        raise PermissionDenied
    try:
        if narrowing.problem or not (form := DrawingForm(request.POST)).is_valid():
            raise Refusal(narrowing.problem or str(next(iter(form.errors.values()))[0]))
        kind, size = form.cleaned_data["kind"], form.cleaned_data["size"]
        return redirect(draw_sample(kind, narrowing.scope, size, signed_in(request)))
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(request.get_full_path())


@require_POST
def discard(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        discard_sample(get_object_or_404(Sample, pk=pk), signed_in(request))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect("admin:samples")


def judge(request: HttpRequest, pk: int) -> HttpResponse:
    sample, user, graph = get_object_or_404(Sample, pk=pk), signed_in(request), current_graph()
    queue, name = SampleQueue(user, sample=sample), f"sample {pk}"
    facet = next((it for it in graph.facets if it in (sample.facets or ())), None)
    scope = Narrowing(graph, facet, graph.nodes.get(sample.concept_id or 0))
    if sample.kind == Sample.Kind.PRECISION:
        return ask(request, queue, name, "precision", title=str(sample), sample=sample, scope=scope)

    def answering(sitting: Sitting, question: str) -> Receipt:
        concepts = concepts_named(
            [*request.POST.getlist("concept"), *request.POST.get("typed", "").splitlines()], graph
        )
        if not concepts and request.POST.get("answer") != "none":
            raise Refusal("Choose what it is about, or press “About none of them”.")
        if concepts and request.POST.get("answer") == "none":
            raise Refusal("You chose concepts and pressed “About none of them”, so nothing was saved.")
        receipt = judge_section(queue.drawn(question), [it.id for it in concepts], user)
        sitting.note(question, receipt.batch)
        return receipt

    picker = Picker("admin:concept_lookup", multiple=True).render("concept", [], {"id": "concept"})
    return ask(request, queue, name, "recall", answering, title=str(sample), sample=sample, scope=scope, picker=picker)
