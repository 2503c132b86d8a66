"""Where signed-in readers suggest a term or a synonym, and follow what becomes of it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core.admin import signed_in
from core.errors import Refusal
from ontology.changes import LONGEST_COMMENT, add_comment, decline
from ontology.graph import Node
from ontology.models import Change
from ontology.revisions import current_graph
from ontology.suggesting import MOST_OPEN, suggest_synonym, suggest_term, suggestions_of
from ontology.terms import LONGEST_LABEL


def _paragraph(label: str, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=LONGEST_COMMENT, widget=forms.Textarea({"rows": 3}), **options)


class SynonymForm(forms.Form):
    label = forms.CharField(label="Synonym", max_length=LONGEST_LABEL, help_text="Another name or an acronym for it.")
    reason = _paragraph("Why is it needed?", help_text="For example, who uses it, or what you could not find.")

    def suggest(self, request: HttpRequest, concept: Node | None) -> Change:
        assert concept is not None
        return suggest_synonym(signed_in(request), concept, **self.cleaned_data)


class TermForm(SynonymForm):
    label = forms.CharField(label="Term", max_length=LONGEST_LABEL)
    definition = _paragraph("Definition (optional)", required=False)
    facet = forms.ChoiceField(
        label="Facet (optional)",
        required=False,
        help_text="The filter that it belongs under.",
        choices=lambda: [("", "Leave it to the experts"), *((it, it) for it in current_graph().facets.values())],
    )

    def suggest(self, request: HttpRequest, concept: Node | None) -> Change:
        return suggest_term(signed_in(request), **self.cleaned_data)


class ReplyForm(forms.Form):
    text = _paragraph("Your reply")


def _in_use(slug: str) -> Node:
    graph = current_graph()
    if (node := graph.by_slug.get(slug)) is None or (concept := graph.in_use(node.id)) is None:
        raise Http404
    return graph.nodes[concept]


@never_cache
@login_required
def suggest(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    concept = _in_use(slug) if slug else None
    form = (SynonymForm if concept else TermForm)(request.POST if request.method == "POST" else None)
    context = {"form": form, "concept": concept, "most_open": MOST_OPEN}
    if form.is_valid():
        try:
            change = form.suggest(request, concept)
        except Refusal as refusal:
            return render(request, "account/suggest.html", context | {"refusal": refusal})
        messages.success(request, "Thank you. The experts will review your suggestion, and answer on this page.")
        return redirect("suggestion", change.pk)
    return render(request, "account/suggest.html", context)


@never_cache
@login_required
def suggestion(request: HttpRequest, pk: int) -> HttpResponse:
    change = get_object_or_404(suggestions_of(signed_in(request)), pk=pk)
    form = ReplyForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            add_comment(change, signed_in(request), form.cleaned_data["text"])
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, "Your reply is added.")
            return redirect("suggestion", pk)
    edit = next(iter(change.edits()), None)
    reversal = change.standing_reversal()
    context = {
        "change": change,
        "form": form,
        "new_term": edit.after if edit and not edit.before else None,
        "concept": edit and current_graph().by_iri.get(edit.term.iri),
        "is_reverted": reversal and reversal.state == Change.State.APPLIED,
    }
    return render(request, "account/suggestion.html", context)


@require_POST
@login_required
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        decline(get_object_or_404(suggestions_of(signed_in(request)), pk=pk), signed_in(request))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect("suggestion", pk)


urlpatterns = [
    path("glossary/suggest/", suggest, name="suggest_term"),
    path("concepts/<str:slug>/suggest/", suggest, name="suggest_synonym"),
    path("account/suggestions/<int:pk>/", suggestion, name="suggestion"),
    path("account/suggestions/<int:pk>/withdraw/", withdraw, name="withdraw_suggestion"),
]
