"""Choosing the sections and the concepts: in a manual's tree, or as the results of a search."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib.admin import ModelAdmin
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from core.admin import admin_page, signed_in
from core.errors import Refusal
from core.models import Item
from core.parameters import number_in
from manuals.catalogue import catalogue_for, visible_editions
from ontology.admin.pickers import ConceptField
from ontology.exchange.vocabulary import counted
from ontology.revisions import current_graph
from portal.workbench.bulk.tree_html import tree_html
from search.backends.base import SearchUnavailable
from search.results import search
from search.state import SearchState
from tagging.bulk.drafts import selection, start_draft
from tagging.bulk.outline import chapter_decisions, outline_of, picked
from tagging.bulk.rehearsing import MOST_SECTIONS, Pick
from tagging.decisions import Verdict
from tagging.models import DraftBatch

MOST_CONCEPTS = 50
RESULTS_AT_ONCE = 20_000  # their texts are in memory meanwhile
ACTIONS = {"add": Verdict.YES, "remove": Verdict.NO, "withdraw": Verdict.WITHDRAWN}


class ConceptsForm(forms.Form):
    add = ConceptField(multiple=True, required=False, label="Add")
    remove = ConceptField(multiple=True, required=False, label="Remove", help_text="No method will put it back.")
    withdraw = ConceptField(
        multiple=True, required=False, label="Leave to the methods", help_text="Takes back what people decided."
    )

    def __init__(self, request: HttpRequest) -> None:
        data, self.unknown = request.POST.copy(), []
        for action in ACTIONS:  # typed by name, where the picker's script does not run
            for name in filter(None, map(str.strip, data.get(f"{action}_named", "").split(";"))):
                if len(named := current_graph().named(name)) == 1:
                    data.appendlist(action, named[0].term.iri)
                else:
                    self.unknown.append(name)
        super().__init__(data if request.method == "POST" else None, label_suffix="")

    def clean(self) -> dict[str, Any]:
        graph = current_graph()
        chosen = {(term.iri, action): term for action in ACTIONS for term in self.cleaned_data.get(action, ())}
        verdicts = {graph.by_iri[iri].id: ACTIONS[action] for iri, action in chosen}
        if self.unknown:
            raise forms.ValidationError(f"No concept, or more than one, is called “{self.unknown[0]}”.")
        if len(verdicts) < len(chosen):
            raise forms.ValidationError("A concept can be in only one of the boxes.")
        if verdicts.keys() - graph.nodes.keys():
            raise forms.ValidationError("A concept that was chosen has been deprecated meanwhile.")
        if not 0 < len(verdicts) <= MOST_CONCEPTS and not self.errors:
            raise forms.ValidationError(f"Choose from 1 to {MOST_CONCEPTS} concepts.")
        return {**self.cleaned_data, "verdicts": verdicts}

    def start(self, where: str, picks: list[Pick], left_out: list[Pick], request: HttpRequest) -> HttpResponse:
        named = {action: ", ".join(term.label for term in self.cleaned_data[action]) for action in ACTIONS}
        what = "; ".join(f"{action} {labels}" for action, labels in named.items() if labels)
        content = selection(self.cleaned_data["verdicts"], picks, left_out)
        concepts = {action: [term.iri for term in self.cleaned_data[action]] for action in ACTIONS}
        back = f"{request.path}?{SearchState.from_url(request.GET).but().query_string}"
        content |= {"where": where, "back": back, "concepts": concepts}
        draft = start_draft(f"{where}: {what}", content, signed_in(request))
        return redirect("admin:preview_batch", draft.pk)


def start(owner: "ModelAdmin[Any]", request: HttpRequest) -> HttpResponse:
    editions = catalogue_for(request.user).editions
    return admin_page(owner, request, "admin/bulk/start.html", title="Bulk tagging", editions=editions)


def from_tree(owner: "ModelAdmin[Any]", request: HttpRequest, pk: int) -> HttpResponse:
    edition = get_object_or_404(visible_editions(request.user).filter(partial=False), pk=pk)
    outline, form, graph = outline_of(edition), ConceptsForm(request), current_graph()
    sent = request.POST if request.method == "POST" else request.GET
    ticked, unticked = set(sent.getlist("tick")), set(sent.getlist("untick"))
    if earlier := _earlier(request, form):
        ticked, unticked = ({key for _, key, _ in earlier[name]} for name in ("picks", "left_out"))
    picks, left_out = picked(outline, ticked, unticked)
    if form.is_valid():
        if picks:
            chosen = [it for it in outline if it.item == picks[0].item]
            where = f"{edition.manual}, {chosen[0] if len(picks) == 1 else counted(len(picks), 'part')}"
            return form.start(where, picks, left_out, request)
        form.add_error(None, "Tick at least one chapter or section.")
    standing = chapter_decisions(edition, outline, graph)
    return admin_page(
        owner,
        request,
        "admin/bulk/tree.html",
        title=f"Tag {edition.manual}",
        edition=edition,
        form=form,
        tree=tree_html(outline, {it.key for it in picks}, {it.key for it in left_out}, standing, graph),
    )


def from_search(owner: "ModelAdmin[Any]", request: HttpRequest) -> HttpResponse:
    state, form, user = (
        SearchState.from_url(request.GET).but(in_records=False),
        ConceptsForm(request),
        signed_in(request),
    )
    _earlier(request, form)
    context: dict[str, Any] = {"title": "Tag the results of a search", "form": form, "state": state}
    try:
        context["results"] = found = search(state, user, with_rail=False)
        if not 0 < found.count <= MOST_SECTIONS:
            raise Refusal(f"A batch has from 1 to {MOST_SECTIONS:,} sections, and this search has {found.count:,}.")
        if form.is_valid():
            terms = [f"“{state.query}”"] * bool(state.query) + [
                f"{'not ' * it.excludes}{it.label}" for it in found.chosen
            ]
            return form.start(f"Results for {', '.join(terms) or 'everything'}", every_result(state, user), [], request)
    except (Refusal, SearchUnavailable) as refusal:
        context["refusal"] = refusal
    return admin_page(owner, request, "admin/bulk/results.html", **context)


def every_result(state: SearchState, user: User) -> list[Pick]:
    state, picks, pages = replace(state, in_manual_order=True, page=1), [], 1
    while state.page <= pages:
        found = search(state, user, RESULTS_AT_ONCE, with_rail=False)
        wanted = {(hit.edition.collection_id, hit.key) for hit in found.hits}
        items = Item.objects.filter(collection__in={it for it, _ in wanted}).values_list("pk", "collection", "key")
        picks += [Pick(item, key) for item, collection, key in items if (collection, key) in wanted]
        state, pages = state.on_page(state.page + 1), found.pages
    return sorted(set(picks))


def _earlier(request: HttpRequest, form: ConceptsForm) -> dict[str, Any] | None:
    """On the way back from a preview, the form is as it was sent."""
    drafts = DraftBatch.objects.filter(user=signed_in(request), pk=number_in(request, "draft") or 0)
    if request.method == "POST" or not (draft := drafts.first()) or "picks" not in draft.content:
        return None
    form.initial = draft.content["concepts"]
    return dict(draft.content)
