"""The try-it box: the tags for pasted text, and why others are missed."""

from dataclasses import dataclass

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.html import escape
from django.utils.safestring import SafeString

from core.admin import admin_page
from manuals.places import places_around
from ontology.admin.pickers import ConceptField, Picker, name_of
from ontology.graph import Graph, Node
from ontology.models import Concept
from ontology.revisions import current_graph
from tagging.automatic import tagger_for
from tagging.methods.explaining import Explanation, explain

LONGEST_TEXT = 20_000  # characters: several pages


class TrialForm(forms.Form):
    text = forms.CharField(
        label="Text",
        required=False,
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 3, "placeholder": "Paste a passage"}),
    )
    title = forms.CharField(label="Its title", required=False, max_length=500)
    place = forms.CharField(
        label="As if it were in", required=False, max_length=200, widget=Picker("admin:place_lookup", multiple=False)
    )
    expected = ConceptField(label="Concept expected", required=False, help_text="To be told why, if it is missed.")


@dataclass(frozen=True)
class Trial:
    explanation: Explanation
    marked: SafeString


def trial_of(form: TrialForm, graph: Graph, expected: Node | None) -> Trial:
    """`graph` may be one that is not stored."""
    title, text = form.cleaned_data["title"], form.cleaned_data["text"].replace("\r\n", "\n")
    tagger = tagger_for(current_graph())
    tagger = tagger if tagger.nodes is graph.nodes else tagger.revised(graph.nodes)
    explanation = explain(tagger, title, text, places_around(form.cleaned_data["place"]), name_of, expected)
    both, pieces, done = f"{title}\n{text}", [], 0
    for start, end in explanation.spans:
        if end > done:
            pieces += [escape(both[done:start]), "<mark>", escape(both[max(start, done) : end]), "</mark>"]
            done = end
    return Trial(explanation, SafeString(("".join(pieces) + escape(both[done:])).strip()))


def try_it(owner: "admin.ModelAdmin[Concept]", request: HttpRequest) -> HttpResponse:
    form, graph, trial = TrialForm(request.POST or None, label_suffix=""), current_graph(), None
    form.fields["text"].widget.attrs["rows"] = 10
    if form.is_valid() and form.cleaned_data["text"]:
        expected = form.cleaned_data["expected"]
        trial = trial_of(form, graph, expected and graph.by_iri[expected.iri])
    template = "trial" if "HX-Request" in request.headers else "try"
    return admin_page(owner, request, f"admin/ontology/{template}.html", title="Try it", trial_form=form, trial=trial)
