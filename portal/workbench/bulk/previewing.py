"""What a batch would change, and applying it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.admin import ModelAdmin
from django.core.paginator import Paginator
from django.db.models import prefetch_related_objects
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from core.admin import admin_page, signed_in
from core.errors import Refusal
from core.models import Item
from core.parameters import number_in
from core.queries import among
from core.visibility import hidden_from
from manuals.models import Section
from ontology.revisions import current_graph
from tagging.bulk.drafts import LONGEST_NAME, apply_draft, wishes_of
from tagging.bulk.rehearsing import Rehearsal, rehearse
from tagging.models import DraftBatch

SECTIONS_ON_A_PAGE = 25
LISTS = {
    "gained": "Sections that gain",
    "lost": "Sections that lose",
    "having": "Sections that already have",
    "lacking": "Sections that stay without",
    "left_out": "Sections that are left out of",
    "contrary": "Sections with an earlier decision on",
}


class ApplyForm(forms.Form):
    name = forms.CharField(label="Name of the batch", max_length=LONGEST_NAME)
    seen = forms.CharField(widget=forms.HiddenInput)


def draft_of(request: HttpRequest, pk: int, having: str) -> DraftBatch:
    """One's own, of the kind that has this in its content."""
    return get_object_or_404(DraftBatch, pk=pk, user=signed_in(request), content__has_key=having)


def preview(owner: "ModelAdmin[Any]", request: HttpRequest, pk: int) -> HttpResponse:
    draft, graph = draft_of(request, pk, "picks"), current_graph()
    if draft.batch_id:
        return to_batch(request, draft.batch_id, "This batch has been applied already.")
    picked = Item.objects.filter(pk__in=among(item for item, *_ in draft.content["picks"]))
    if picked.filter(collection__in=hidden_from(request.user)).exists():  # it has been limited since
        raise Http404
    back = f"{draft.content['back']}&draft={pk}"
    try:
        rehearsal = rehearse(wishes_of(draft.content, graph), graph, "override" in request.GET)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(back)
    context = {"title": "What will change", "where": draft.content["where"], "back": back}
    return applied(request, draft, rehearsal) or admin_page(
        owner, request, "admin/bulk/preview.html", **context, **shown(request, draft, rehearsal)
    )


def applied(request: HttpRequest, draft: DraftBatch, rehearsal: Rehearsal) -> HttpResponse | None:
    """The way to the batch, if the request applies it."""
    if "apply" not in request.POST:
        return None
    if not (form := ApplyForm(request.POST)).is_valid():
        messages.error(request, f"Give the batch a name of up to {LONGEST_NAME} characters.")
        return None
    try:
        batch = apply_draft(draft, rehearsal, form.cleaned_data["seen"], form.cleaned_data["name"])
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return None
    return to_batch(request, batch.pk, "The batch is applied. Search will show it in a moment.")


def to_batch(request: HttpRequest, batch: int, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("admin:tagging_batch_change", batch)


def shown(request: HttpRequest, draft: DraftBatch, rehearsal: Rehearsal) -> dict[str, Any]:
    """With the sections behind one of the counts: the one asked for, or else the first that matters."""
    initial = {"name": request.POST.get("name", draft.name), "seen": rehearsal.fingerprint}
    context = {
        "draft": draft,
        "rehearsal": rehearsal,
        "apply_form": ApplyForm(initial=initial, label_suffix=""),
        "counts": [(it, [(name, len(getattr(it, name))) for name in LISTS]) for it in rehearsal.effects],
    }
    asked = request.GET.get("list"), number_in(request, "of")
    lists = [(name, it) for name in ("contrary", *LISTS) for it in rehearsal.effects if getattr(it, name)]
    if not lists:
        return context
    name, effect = next((pair for pair in lists if (pair[0], pair[1].concept.id) == asked), lists[0])
    page = Paginator(list(getattr(effect, name)), SECTIONS_ON_A_PAGE).get_page(request.GET.get("page"))
    sections = Section.objects.filter(pk__in=list(page)).select_related("item", "edition__manual")
    rows = [
        (it, effect.contrary.get(it.pk))
        for it in sections.defer("html", "item__text", "edition__matches").order_by("edition", "position")
    ]
    prefetch_related_objects([decision for _, decision in rows if decision], "batch")
    return context | {"listed": f"{LISTS[name]} “{effect.concept.label}”", "page": page, "rows": rows}
