"""Importing a spreadsheet of references: the upload, its preview, and the rows that could not be resolved."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.admin import ModelAdmin
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from core.admin import admin_page, signed_in
from core.downloads import csv_response
from core.errors import Refusal
from manuals.catalogue import catalogue_for
from ontology.exchange.vocabulary import counted
from ontology.models import Change
from ontology.revisions import current_graph
from portal.workbench.bulk.previewing import applied, draft_of, shown, to_batch
from tagging.bulk.drafts import start_draft
from tagging.bulk.rehearsing import rehearse
from tagging.models import DraftBatch
from tagging.references.matching import PROBLEM_COLUMNS, Matches, create_concepts, match
from tagging.references.sheets import MOST_BYTES, Entry, read_sheet

LINES_ON_A_PAGE = 100
MOST_SOURCES = 100  # that are offered at once, the most cited first
MOST_MISSING = 2000


class UploadForm(forms.Form):
    file = forms.FileField(label="Spreadsheet")
    concepts = forms.CharField(label="Heading of the concepts’ column", required=False, max_length=200)
    references = forms.CharField(label="Heading of the references’ column", required=False, max_length=200)


def upload(owner: "ModelAdmin[Any]", request: HttpRequest) -> HttpResponse:
    if (form := UploadForm(request.POST or None, request.FILES or None, label_suffix="")).is_valid():
        file, columns = form.cleaned_data["file"], (form.cleaned_data["concepts"], form.cleaned_data["references"])
        try:
            sheet = read_sheet(file.read(MOST_BYTES + 1), file.name, *columns)
        except Refusal as refusal:
            form.add_error("file", str(refusal))
        else:
            content = {"file": file.name, "stated": {}, **sheet._asdict()}
            draft = start_draft(f"References from {file.name}", content, signed_in(request))
            return redirect("admin:preview_references", draft.pk)
    return admin_page(owner, request, "admin/bulk/upload.html", title="Import references", form=form)


def preview(owner: "ModelAdmin[Any]", request: HttpRequest, pk: int) -> HttpResponse:
    draft, graph = draft_of(request, pk, "entries"), current_graph()
    if draft.batch_id:
        return to_batch(request, draft.batch_id, "These references have been applied already.")
    _state_editions(request, draft)
    matches = _matches(request, draft)
    if "create" in request.POST:
        _create(request, draft, matches)
    try:
        rehearsal = rehearse(matches.wishes, graph, "override" in request.GET)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("admin:import_references")
    if request.method == "POST":
        return applied(request, draft, rehearsal) or redirect(request.get_full_path())
    lines = {"problems": matches.problems, "noted": matches.noted, "resolved": matches.resolved}
    return admin_page(
        owner,
        request,
        "admin/bulk/references.html",
        title=f"References from {draft.content['file']}",
        sources=sorted(matches.sources.values(), key=lambda it: -it.citations)[:MOST_SOURCES],
        missing=list(matches.missing.values())[:MOST_MISSING],
        facets=graph.facets.values(),
        **{name: Paginator(it, LINES_ON_A_PAGE).get_page(request.GET.get(name)) for name, it in lines.items()},
        **shown(request, draft, rehearsal),
    )


def unresolved(owner: "ModelAdmin[Any]", request: HttpRequest, pk: int) -> HttpResponseBase:
    matches = _matches(request, draft_of(request, pk, "entries"))
    return csv_response("unresolved-references.csv", PROBLEM_COLUMNS, matches.problem_rows())


def _matches(request: HttpRequest, draft: DraftBatch) -> Matches:
    entries = map(Entry._make, draft.content["entries"])
    return match(entries, current_graph(), catalogue_for(request.user), draft.content["stated"])


def _state_editions(request: HttpRequest, draft: DraftBatch) -> None:
    editions = {str(it.pk): it.pk for it in catalogue_for(request.user).editions}
    sent = {name[8:]: editions.get(request.POST[name]) for name in request.POST if name.startswith("edition-")}
    if sent:
        draft.content["stated"] |= sent
        draft.save(update_fields=["content"])


def _create(request: HttpRequest, draft: DraftBatch, matches: Matches) -> None:
    user, typed = signed_in(request), " ".join(request.POST.get("facet", "").split())
    known = next((it for it in current_graph().facets.values() if it.casefold() == typed.casefold()), None)
    ticked = set(request.POST.getlist("missing"))
    if not user.has_perm("ontology.add_concept"):
        raise PermissionDenied
    try:
        if not typed or not (names := [it for it in matches.missing.values() if it in ticked]):
            raise Refusal("Tick the concepts to create, and name their facet.")
        if not known and not user.has_perm("ontology.add_facet"):
            raise Refusal(f"There is no facet called “{typed}”, and you may not add one.")
        if Change.objects.filter(pk=draft.content.get("proposal"), state=Change.State.PROPOSED).exists():
            raise Refusal("Concepts from this file have been proposed already, and await a second expert.")
        change = create_concepts(names, known or typed, draft.content["file"], user)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return
    if change and change.state == Change.State.PROPOSED:
        draft.content["proposal"] = change.pk
        draft.save(update_fields=["content"])
        messages.warning(request, "The concepts await a second expert. Come back to this page once they are approved.")
    else:
        messages.success(request, f"Added {counted(len(names), 'concept')} to “{known or typed}”.")
