"""Why a section has a tag, a reader's flag on it, and a librarian's decision."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.html import format_html_join
from django.views.decorators.http import require_http_methods, require_POST

from core.admin import signed_in
from core.errors import Refusal
from manuals.catalogue import visible_sections
from manuals.models import Section
from manuals.places import paths_of
from ontology.lookup import concepts_like
from ontology.revisions import current_graph
from portal.judging import judge
from portal.pages.tags import tags_of
from records.catalogue import visible_records
from records.models import Record
from tagging.decisions import open_flags
from tagging.flagging import flag_tag
from tagging.methods.levels import Level
from tagging.models import Decision, Flag
from tagging.passages import passages_html
from tagging.thresholds import thresholds

MOST_NAMES = 12


class FlagForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Flag
        fields = ["note"]


class DecisionForm(forms.Form):
    concept = forms.CharField(max_length=300)
    verdict = forms.TypedChoiceField(choices=Decision.Verdict.choices, coerce=Decision.Verdict)
    for_chapter = forms.BooleanField(required=False)


def _judged(request: HttpRequest, pk: int) -> Section | Record:
    section = visible_sections(request.user).filter(pk=pk).first()
    return section or get_object_or_404(visible_records(request.user), pk=pk)


@require_http_methods(["GET", "HEAD", "POST"])
def why(request: HttpRequest, pk: int, slug: str) -> HttpResponse:
    section, graph = _judged(request, pk), current_graph()
    tags = tags_of(section, paths_of([pk])[pk], graph).every
    is_librarian = request.user.has_perm("tagging.add_decision")
    tag = next((it for it in tags if it.concept.slug == slug and (is_librarian or it.level > Level.REJECTED)), None)
    if tag is None:
        raise Http404
    form, key = FlagForm(request.POST if request.method == "POST" else None), section.item.key_id
    if form.is_valid():
        flag_tag(key, tag.concept.id, request.user, form.cleaned_data["note"])
        messages.success(request, f"Thank you. A librarian will look at the tag “{tag.concept.label}”.")
        return redirect(section.pinned_url)
    chapters = Section.objects.filter(item__collection=section.item.collection_id)
    context = {
        "section": section,
        "tag": tag,
        "passages": passages_html(tag.found.passages, section.item.title, section.item.text) if tag.found else [],
        "threshold": thresholds().get(tag.concept.id),
        "chapter": chapters.filter(item__key=tag.decision.key_id).first()
        if tag.decision and tag.is_inherited
        else None,
        "flags": open_flags().filter(key=key, concept=tag.concept.id) if is_librarian else [],
        "form": form,
    }
    return render(request, "parts/why.html" if "HX-Request" in request.headers else "why.html", context)


@require_POST
@permission_required("tagging.add_decision", raise_exception=True)
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    section, form = _judged(request, pk), DecisionForm(request.POST)
    graph, problem = current_graph(), ""
    try:
        if not form.is_valid():
            raise Refusal("Type the name of a concept.")
        given = form.cleaned_data
        judge(section, given["concept"], given["verdict"], signed_in(request), given["for_chapter"])
    except Refusal as refusal:
        problem = str(refusal)
    if "HX-Request" in request.headers:
        context = {"section": section, "tags": tags_of(section, paths_of([pk])[pk], graph), "problem": problem}
        return render(
            request,
            "parts/tags.html",
            context | {"children": isinstance(section, Section) and section.children.exists()},
        )
    if problem:
        messages.error(request, problem)
    return redirect(section.pinned_url)


@permission_required("tagging.add_decision", raise_exception=True)
def concept_names(request: HttpRequest) -> HttpResponse:
    """The options of a text box. A concept that shares its name is given by its slug."""
    graph = current_graph()
    found = concepts_like(request.GET.get("concept", "")[:200], graph.nodes.values())[:MOST_NAMES]
    options = ((it.label if len(graph.named(it.label)) == 1 else it.slug, ", ".join(it.term.labels)) for it in found)
    return HttpResponse(format_html_join("", '<option value="{}">{}</option>', options))


urlpatterns = [
    path("tags/names/", concept_names, name="concept_names"),
    path("tags/<int:pk>/<str:slug>/", why, name="why"),
    path("decisions/<int:pk>/", decide, name="decide"),
]
