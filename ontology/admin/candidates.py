"""The pages of candidate terms."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django import forms
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from core.admin import signed_in
from core.errors import Refusal
from manuals.catalogue import visible_sections
from manuals.models import Section
from ontology import adopting
from ontology.admin.discovery_pages import (
    REPLACED,
    ManualsForm,
    Outcome,
    PlacementForm,
    answer,
    cleaned,
    discovery_page,
    outcome_of,
    sections_by_id,
)
from ontology.admin.pickers import ConceptField
from ontology.changes import needs_second_expert
from ontology.discovering import runs_for, start_term_search
from ontology.discovery.findings import Find, Origin, Passage
from ontology.discovery.known import Known, Placement, known_in
from ontology.models import Change
from ontology.models.discoveries import Candidate, Discovery, Dismissal
from ontology.revisions import current_graph
from ontology.terms import LONGEST_LABEL, Term

PER_PAGE = 25
TABS = {Origin.PHRASE: "Frequent phrases", Origin.ACRONYM: "Acronyms", Origin.GLOSSARY: "Glossary terms"}


class SynonymForm(forms.Form):
    concept = ConceptField(required=False)
    typed = forms.CharField(required=False, max_length=LONGEST_LABEL)  # its name, where there is no JavaScript

    @property
    def term(self) -> Term:
        values = cleaned(self)
        if term := known_in(current_graph()).concept(values["typed"]) if values["typed"] else values["concept"]:
            return term
        raise Refusal(f"No concept is called “{values['typed']}”." if values["typed"] else "Choose a concept first.")


@dataclass(frozen=True)
class Row:
    candidate: Candidate
    passages: list[tuple[Passage, Section]]
    concept: Term | None  # that it names, and has an acronym or a definition for
    namesake: Term | None  # another that has its acronym
    placement: Placement
    editor_url: str
    synonym: SynonymForm
    outcome: Outcome | None


def candidate_list(request: HttpRequest) -> HttpResponse:
    run = runs_for(request.user).filter(kind=Discovery.Kind.TERMS).first()
    form = ManualsForm(request, {"manuals": run.manuals if run else []})
    if form.is_valid():
        return redirect("admin:job_progress", start_term_search(form.cleaned_data["manuals"], signed_in(request)).pk)
    origin = next((it for it in Origin if it == request.GET.get("kind")), Origin.PHRASE)
    wanted = request.GET.get("q", "").strip().casefold()
    waiting = open_candidates(request)
    ids = [pk for pk, find in waiting[origin].items() if wanted in f"{find.label} {find.acronym}".casefold()]
    page = Paginator(ids, PER_PAGE).get_page(request.GET.get("page"))
    return discovery_page(
        request,
        "candidates",
        tab=origin,
        tabs=tabs(waiting),
        run=run,
        form=form,
        page=page,
        rows=_rows(request, list(Candidate.objects.filter(pk__in=list(page)).select_related("change"))),
        second_expert=needs_second_expert(),
    )


def dismissed_list(request: HttpRequest) -> HttpResponse:
    dismissals = Dismissal.objects.filter(label__icontains=request.GET.get("q", "").replace("\0", "").strip())
    page = Paginator(dismissals, 4 * PER_PAGE).get_page(request.GET.get("page"))
    return discovery_page(request, "dismissed", tab="dismissed", tabs=tabs(open_candidates(request)), page=page)


def decide(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        if (candidate := _visible(request).filter(pk=pk).first()) is None:
            raise Refusal(REPLACED)
        return answer(request, _decided(request, candidate))
    except Refusal as refusal:
        return answer(request, Outcome(str(refusal), is_done=False))


def dismiss_ticked(request: HttpRequest) -> HttpResponse:
    ticked = [it for it in request.POST.getlist("ticked") if it.isdecimal() and len(it) < 19]
    if not (candidates := list(_visible(request).filter(pk__in=ticked))):
        return answer(request, Outcome(REPLACED if ticked else "Tick the terms to dismiss first.", is_done=False))
    adopting.dismiss_candidates(candidates, signed_in(request))
    text = f"Dismissed {len(candidates)} term{'s' * (len(candidates) > 1)}."
    return answer(request, Outcome(text, reverse("admin:dismissed_candidates"), "See what is dismissed"))


def restore(request: HttpRequest, pk: int) -> HttpResponse:
    if dismissal := Dismissal.objects.filter(pk=pk).first():
        adopting.restore_candidate(dismissal, signed_in(request))
    return answer(request, Outcome(f"Restored “{dismissal}”." if dismissal else "It has been restored already."))


def open_candidates(request: HttpRequest) -> dict[Origin, dict[int, Find]]:
    """Against the ontology as it is now, so that one leaves when it is added anywhere, and returns with a revert."""
    known, found = known_in(current_graph()), {origin: dict[int, Find]() for origin in Origin}
    rows = _visible(request).exclude(key__in=Dismissal.objects.values("key"))
    for pk, origin, *texts in rows.values_list("pk", "origin", "label", "acronym", "definition"):
        if known.lacks(find := Find(Origin(origin), texts[0], texts[1], texts[2])):
            found[find.origin][pk] = find
    return found


def tabs(waiting: dict[Origin, dict[int, Find]]) -> list[tuple[Origin, str, int]]:
    return [(origin, name, len(waiting[origin])) for origin, name in TABS.items()]


def _visible(request: HttpRequest) -> QuerySet[Candidate]:
    is_there = Exists(visible_sections(request.user).filter(pk=OuterRef("source")))
    return Candidate.objects.filter(is_there, discovery__in=runs_for(request.user))


def _decided(request: HttpRequest, candidate: Candidate) -> Outcome:
    user = signed_in(request)
    match request.POST.get("action"):
        case "concept":
            return outcome_of(adopting.add_as_concept(candidate, PlacementForm(request.POST).placement, user))
        case "synonym":
            return outcome_of(adopting.add_to_concept(candidate, SynonymForm(request.POST).term, user))
        case "dismiss":
            adopting.dismiss_candidates([candidate], user)
            return Outcome(f"Dismissed “{candidate}”.", can_restore=True)
        case "restore":
            for dismissal in Dismissal.objects.filter(key=candidate.key):
                adopting.restore_candidate(dismissal, user)
            return Outcome("")
    raise Refusal("Choose what to do with it.")


def _rows(request: HttpRequest, candidates: list[Candidate]) -> list[Row]:
    known = known_in(current_graph())
    sections = sections_by_id(request, (passage.section for it in candidates for passage in it.find.passages))
    return [_row(candidate, known, sections) for candidate in candidates]


def _row(candidate: Candidate, known: Known, sections: dict[int, Section]) -> Row:
    concept, placement = known.concept(candidate.label), known.placement(candidate.label)
    namesake = known.concept(candidate.acronym) if candidate.acronym else None
    namesake = None if namesake is concept else namesake
    if concept:
        editor_url = reverse("admin:ontology_concept_change", args=[known.graph.by_iri[concept.iri].id])
    else:
        values = {"label": candidate.label, "synonym": candidate.acronym, "definition": candidate.definition}
        values |= {"facet": placement.facet, "broader": placement.parent.iri if placement.parent else ""}
        editor_url = f"{reverse('admin:ontology_concept_add')}?{urlencode({k: v for k, v in values.items() if v})}"
    likely, change = namesake or placement.parent, candidate.change
    form = SynonymForm(auto_id=f"%s-{candidate.pk}", initial={"concept": likely.iri if likely else ""})
    form.fields["concept"].widget.name = lambda iri: known.graph.by_iri[iri].label  # or each row would make a query
    return Row(
        candidate,
        [(it, sections[it.section]) for it in candidate.find.passages if it.section in sections],
        concept,
        namesake,
        placement,
        editor_url,
        form,
        outcome_of(change) if change and change.state == Change.State.PROPOSED else None,
    )
