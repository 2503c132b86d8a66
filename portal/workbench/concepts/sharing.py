"""Labels that several concepts have, and what a label means in each manual."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict

from core.admin import admin_page, signed_in
from core.errors import Refusal
from ontology.admin.pickers import ConceptField, PlacesField, name_of
from ontology.changes import submit
from ontology.edits import Edit
from ontology.exchange.vocabulary import tidy
from ontology.graph import Graph
from ontology.lookup import shared_labels, uses_of
from ontology.meanings import ALL, NOTHING, meanings_of, setting_meanings
from ontology.models import Concept
from ontology.revisions import current_graph
from ontology.terms import ELSEWHERE, LONGEST_LABEL, Settings, Term
from portal.workbench.concepts.previewing import after_saving, preview, template_for, wants_saving
from search.backends.base import SearchUnavailable
from search.results import search
from search.state import SearchState

PAGE = 100


def list_shared(owner: "admin.ModelAdmin[Concept]", request: HttpRequest) -> HttpResponse:
    labels = sorted(shared_labels(current_graph()), key=lambda it: (it.is_settled, it.label.casefold()))
    page = Paginator(labels, PAGE).get_page(request.GET.get("page"))
    return admin_page(owner, request, "admin/ontology/shared.html", title="Shared labels", page=page)


class MeaningsForm(forms.Form):
    """A list for each place. Further concepts and chapters join the table when it is shown again."""

    concepts = ConceptField(label="Other concepts that it can mean", multiple=True, required=False)
    chapters = PlacesField(label="Chapters in which it means something else")
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, label: str, graph: Graph, counts: dict[str, int]) -> None:
        self.uses = [(node.term, text) for node, text in uses_of(label, graph)]
        self.stored = meanings_of(self.uses)
        super().__init__(data, label_suffix="", initial={"seen": repr(sorted(self.stored.items()))})
        more = filter(None, map(graph.term, data.getlist("concepts") if data else ()))
        self.uses += [(term, label) for term in more if all(term.iri != it.iri for it, _ in self.uses)]
        names = Counter(term.label for term, _ in self.uses)
        options = [(it.iri, f"{it.label} ({it.facet})" if names[it.label] > 1 else it.label) for it, _ in self.uses]
        options += [(ALL, "All of these")] * (len(options) > 1) + [(NOTHING, "None: it is not tagged")]
        self.label, self.counts = label, counts
        self.places = list(
            dict.fromkeys([ELSEWHERE, *counts, *self.stored, *(data.getlist("chapters") if data else ())])
        )
        for place in self.places:
            choices = [("", "As everywhere else" if "/" not in place else "As in its manual")] * (place != ELSEWHERE)
            self.fields[f"in {place}"] = forms.ChoiceField(
                label=name_of(place), choices=choices + options, required=False, initial=self.stored.get(place, "")
            )

    def rows(self) -> Iterator[tuple[forms.BoundField, int | None, str]]:
        """Each with the search that shows how the place uses the label."""
        for place in [*self.places[1:], ELSEWHERE]:
            state = _search_for(self.label).but(filters=(("manual", place),))
            yield self[f"in {place}"], self.counts.get(place), state.query_string

    def with_context_words(self) -> list[tuple[Term, Settings]]:
        return [(term, it) for term, text in self.uses if (it := term.settings_of(text)).near or it.not_near]

    def clean_seen(self) -> None:
        if self.cleaned_data["seen"] not in ("", self.initial["seen"]):
            raise forms.ValidationError("Someone has changed this label’s meanings meanwhile. Open the page again.")

    def edits(self) -> list[Edit]:
        meanings = {place: meaning for place in self.places if (meaning := self.cleaned_data[f"in {place}"])}
        return [] if meanings == self.stored else setting_meanings(self.uses, meanings)


def set_meanings(owner: "admin.ModelAdmin[Concept]", request: HttpRequest) -> HttpResponse:
    label, graph = tidy(request.GET.get("label", ""))[:LONGEST_LABEL], current_graph()
    form = MeaningsForm(request.POST if request.method == "POST" else None, label, graph, _by_manual(label, request))
    context: dict[str, Any] = {}
    if form.is_valid():
        edits = form.edits()
        try:
            if wants_saving(request):
                change = submit(edits, signed_in(request), f"Set where “{label}” means what")
                return after_saving(request, change, edits[0].term.iri if edits else "")
            context = preview(edits, request, own=len(edits))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    if form.errors:
        context = {"problems": [error for errors in form.errors.values() for error in errors]}
    title = f"What “{label}” means"
    return admin_page(owner, request, template_for(request, "meanings"), title=title, label=label, form=form, **context)


def _by_manual(label: str, request: HttpRequest) -> dict[str, int]:
    """The number of sections that have its words, by the manual's slug."""
    with suppress(SearchUnavailable):
        found = search(_search_for(label), request.user, 0, whole_rail=False)
        return {value.slug: value.count for facet in found.facets if facet.id == "manual" for value in facet.values}
    return {}


def _search_for(label: str) -> SearchState:
    return SearchState(f'"{label.replace(chr(34), " ")}"', exact=True)
