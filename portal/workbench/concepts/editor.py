"""Adding and changing one concept."""

from dataclasses import replace
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from core.admin import admin_page, signed_in
from core.errors import Refusal
from ontology.admin.pickers import name_of
from ontology.changes import approve, needs_second_expert, permissions_for, submit
from ontology.editing import following, new_iri
from ontology.edits import Edit, differences, merged
from ontology.graph import Graph, Node
from ontology.lookup import place_in_tree, shared_with_others
from ontology.models import Change, Concept
from ontology.planning import Conflict
from ontology.revisions import current_graph
from ontology.terms import FIRST_FACET, Term
from portal.workbench.concepts.forms import ConceptForm
from portal.workbench.concepts.previewing import after_saving, present_tags, preview, template_for, wants_saving
from portal.workbench.concepts.trying import TrialForm, trial_of


def edit_concept(
    owner: "admin.ModelAdmin[Concept]", request: HttpRequest, node: Node | None, may_save: bool
) -> HttpResponse:
    if request.method == "POST" and not may_save:
        raise PermissionDenied
    graph, present = current_graph(), node.term if node else None
    proposal, shown = _starting_point(request, present, graph)
    form = ConceptForm(request.POST if request.method == "POST" else None, present, shown, graph)
    trial = TrialForm(request.POST if request.method == "POST" else None, prefix="trial")
    context: dict[str, Any] = {}
    if form.is_bound and form.is_valid():
        seen, shown = form.cleaned_data["seen"], form.term()
        if seen and seen.iri != (present and present.iri):
            raise PermissionDenied
        edits = [Edit(seen, shown), *following(shown, shown.facet, graph)]
        if wants_saving(request):
            try:
                return _save(request, edits, proposal, form.cleaned_data["note"], is_stale=seen != present)
            except Conflict as conflict:
                context |= {"conflict": conflict, "theirs": list(differences(Edit(seen, present), name_of))}
                shown = _on_top(seen, shown, present)
                form, edits = ConceptForm(None, present, shown, graph), [Edit(present, shown)]
            except Refusal as refusal:
                form.add_error(None, str(refusal))
        context |= preview(edits, request)
    elif form.is_bound:
        context["problems"] = _problems(form)
    elif shown != present and shown.label:
        context |= preview([Edit(present, shown)], request)

    if trial.is_valid() and (planned := context.get("plan")):
        if trial.cleaned_data["text"]:
            context["trial"] = trial_of(trial, planned.after, planned.after.by_iri[shown.iri])
        elif present and not planned.edits:
            context |= present_tags(present, request)
    context |= {
        "title": node.label if node else "Add a concept",
        "node": node,
        "path": place_in_tree(node, graph) if node else [],
        "form": form,
        "trial_form": trial,
        "may_save": may_save,
        "proposal": proposal,
        "needs_second_expert": needs_second_expert(),
        "shared": shared_with_others(shown, node.id if node else 0, graph),
        "successor": graph.by_iri.get(shown.successor),
    }
    return admin_page(owner, request, template_for(request, "editor"), **context)


def _starting_point(request: HttpRequest, present: Term | None, graph: Graph) -> tuple[Change | None, Term]:
    """The concept itself, a proposed change to it, or what the address says of a new one."""
    given = request.GET
    if (pk := given.get("change", "")).isdecimal():
        proposal = get_object_or_404(Change, pk=pk[:18])
        if not request.user.has_perms(["ontology.change_concept", *permissions_for(proposal)]):
            raise PermissionDenied
        edits = proposal.edits(proposal.rows.all()[:2])
        if (
            len(edits) != 1
            or not edits[0].after
            or (present and present.iri) != (edits[0].before and edits[0].term.iri)
        ):
            raise Http404
        return proposal, _on_top(edits[0].before, edits[0].after, present)
    if present:
        return None, replace(present, synonyms=list(dict.fromkeys([*present.synonyms, *given.getlist("synonym")])))
    parents = list(filter(None, map(graph.term, given.getlist("broader"))))
    facet = given.get("facet") or next((it.facet for it in parents), next(iter(graph.facets.values()), FIRST_FACET))
    broader = [parent.iri for parent in parents]
    return None, Term(
        new_iri(), given.get("label", ""), facet, given.getlist("synonym"), broader, given.get("definition", "")
    )


def _on_top(seen: Term | None, wanted: Term, present: Term | None) -> Term:
    """With what others have changed meanwhile, except where it is the same thing."""
    return merged(seen, present, wanted)[0] if seen and present else wanted


def _save(request: HttpRequest, edits: list[Edit], proposal: Change | None, note: str, is_stale: bool) -> HttpResponse:
    user = signed_in(request)
    change = approve(proposal, user, edits) if proposal else submit(edits, user, note=note)
    if is_stale:
        messages.warning(
            request, "Someone else changed other parts of this concept meanwhile. Their changes are kept too."
        )
    return after_saving(request, change, edits[0].term.iri)


def _problems(form: ConceptForm) -> list[str]:
    parts = [form, *form.labels, *form.clauses]
    return list(dict.fromkeys(str(error) for part in parts for errors in part.errors.values() for error in errors))
