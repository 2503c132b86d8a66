"""A section's tags as its page shows them, and a librarian's decisions on them."""

from dataclasses import dataclass, field

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from core.admin import signed_in
from manuals.catalogue import visible_sections
from manuals.models import Section
from ontology.graph import Graph, Node
from ontology.models import Concept
from ontology.revisions import current_graph
from tagging.decisions import decide_tag, resolve, ruling, standing_decisions
from tagging.models import Decision, Tag


@dataclass(slots=True)
class ShownTag:
    concept: Node
    words: list[str]  # that caused it
    mentions: int
    decision: Decision | None
    is_inherited: bool  # from a chapter above


@dataclass
class SectionTags:
    by_facet: list[tuple[str, list[ShownTag]]] = field(default_factory=list)
    rejected: list[ShownTag] = field(default_factory=list)

    @property
    def concepts(self) -> list[int]:
        return [tag.concept.id for _, tags in self.by_facet for tag in tags]


def tags_of(section: Section, path: list[str], graph: Graph) -> SectionTags:
    found = {tag.concept_id: tag for tag in Tag.objects.filter(item=section.pk).order_by("-score", "concept_id")}
    ruled = ruling(path, standing_decisions(path), graph)
    tagged = resolve(found, ruled)
    by_facet: dict[int, list[ShownTag]] = {facet: [] for facet in graph.facets}
    rejected: list[ShownTag] = []
    for concept in filter(None, map(graph.nodes.get, dict.fromkeys([*ruled, *found]))):
        tag, decision = found.get(concept.id), ruled.get(concept.id)
        written = {passage["text"].casefold(): passage["text"] for passage in tag.evidence} if tag else {}
        is_inherited = decision is not None and decision.key_id != path[-1]
        shown = ShownTag(concept, list(written.values()), tag.mentions if tag else 0, decision, is_inherited)
        (by_facet[concept.facet] if concept.id in tagged else rejected).append(shown)
    return SectionTags([(graph.facets[facet], shown) for facet, shown in by_facet.items() if shown], rejected)


class DecisionForm(forms.Form):
    concept = forms.CharField(max_length=300)
    verdict = forms.TypedChoiceField(choices=Decision.Verdict.choices, coerce=Decision.Verdict)
    for_chapter = forms.BooleanField(required=False)


@require_POST
@permission_required("tagging.add_decision", raise_exception=True)
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    section, form = get_object_or_404(visible_sections(request.user), pk=pk), DecisionForm(request.POST)
    named = current_graph().named(form.cleaned_data["concept"]) if form.is_valid() else []
    if len(named) == 1:
        concept = get_object_or_404(Concept, pk=named[0].id)
        decide_tag(section, concept, form.cleaned_data["verdict"], signed_in(request), form.cleaned_data["for_chapter"])
    elif named:
        messages.error(request, f"Several concepts have that name. Type one of: {', '.join(it.slug for it in named)}.")
    else:
        messages.error(request, f"There is no concept called “{request.POST.get('concept', '')[:300]}”.")
    return redirect(section.pinned_url)
