"""What the pages that change concepts share: the pane with the effect, and saving."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from core.errors import Refusal
from ontology.admin.pickers import name_of
from ontology.edits import Edit, differences
from ontology.models import Change
from ontology.planning import plan
from ontology.revisions import current_graph
from ontology.terms import Term
from portal.workbench.effect import QUICK, THOROUGH, effect_of
from search.backends.base import SearchUnavailable

MOST_FOLLOWING = 10  # other concepts that change too, which are listed


def wants_saving(request: HttpRequest) -> bool:
    """Any other button, and a change in the form, only previews."""
    return "save" in request.POST and "HX-Request" not in request.headers


def template_for(request: HttpRequest, page: str) -> str:
    return "admin/ontology/preview.html" if "HX-Request" in request.headers else f"admin/ontology/{page}.html"


def preview(edits: Sequence[Edit], request: HttpRequest, own: int = 1) -> dict[str, Any]:
    """The context of the pane. The first so many edits are those that the form itself shows."""
    try:
        planned = plan(edits, current_graph())
    except Refusal as refusal:
        return {"problems": [str(refusal)]}
    shown = {edit.term.iri for edit in edits[:own]}

    def name(iri_or_place: str) -> str:
        return term.label if (term := planned.after.term(iri_or_place)) else name_of(iri_or_place)

    following = [edit for edit in planned.edits if edit.term.iri not in shown]
    context: dict[str, Any] = {
        "plan": planned,
        "following": [(it.term.label, list(differences(it, name))) for it in following[:MOST_FOLLOWING]],
        "more_following": max(0, len(following) - MOST_FOLLOWING),
    }
    try:
        effort = THOROUGH if "thorough" in request.POST else QUICK
        return context | {"effect": effect_of(planned, request.user, effort) if planned.edits else None}
    except SearchUnavailable:
        return context | {"problems": ["Search is not answering, so the effect cannot be shown. You can still save."]}


def present_tags(term: Term, request: HttpRequest) -> dict[str, Any]:
    """Where it is applied automatically now, which is what it would lose if it no longer were."""
    effect = preview([Edit(term, replace(term, automatic=False))], request).get("effect")
    shift = next((it for it in effect.tags if it.is_edited), None) if effect else None
    return {"present": shift, "is_estimate": effect and effect.is_estimate}


def after_saving(request: HttpRequest, change: Change | None, iri: str = "") -> HttpResponse:
    """To the concept's place in the tree."""
    if change is None:
        messages.info(request, "Nothing was changed.")
    elif change.state == Change.State.PROPOSED:
        messages.success(request, "Your change waits for a second expert’s approval.")
        return redirect("admin:ontology_change_change", change.pk)
    else:
        messages.success(request, f"{change.summary}. The sections that it affects are being retagged.")
    tree, node = reverse("admin:ontology_concept_changelist"), current_graph().by_iri.get(iri)
    return redirect(f"{tree}?show={node.id}#shown" if node else tree)
