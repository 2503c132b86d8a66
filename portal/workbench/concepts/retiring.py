"""Taking a concept out of use: merging, deprecating and deleting it, and bringing it back."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from core.admin import admin_page, signed_in
from core.errors import Refusal
from ontology.admin.pickers import ConceptField
from ontology.changes import submit
from ontology.editing import deprecating, merging
from ontology.edits import Edit
from ontology.graph import Graph, Node
from ontology.models import Concept
from ontology.revisions import current_graph
from ontology.terms import Term
from portal.workbench.concepts.previewing import after_saving, preview, template_for, wants_saving

_INTRODUCTIONS = {
    "merge": "Use this for two concepts that mean the same. The other takes this one’s labels as synonyms, and its "
    "tags, decisions, narrower concepts and address.",
    "deprecate": "It stays on record, but is no longer offered or applied. A successor takes its tags, decisions, "
    "narrower concepts and address, and its labels as hidden ones. Without one, its narrower concepts move up.",
    "delete": "Its labels and tags go, and its narrower concepts move up. To keep its address working, deprecate it.",
    "restore": "It is offered and applied again, at the top of its facet. To undo all that merging or deprecating it "
    "did, revert that change in its history instead.",
}


class RetiringForm(forms.Form):
    successor = ConceptField(required=False)
    note = forms.CharField(label="Reason (optional)", required=False, max_length=2000)

    def __init__(self, data: Any, how: str) -> None:
        super().__init__(data, label_suffix="")
        if how == "merge":
            self.fields["successor"].label, self.fields["successor"].required = "Merge it into", True
            self.fields["successor"].error_messages["required"] = "Choose the concept to merge it into."
        elif how != "deprecate":
            del self.fields["successor"]


def retire(owner: "admin.ModelAdmin[Concept]", request: HttpRequest, node: Node, how: str) -> HttpResponse:
    form, context = RetiringForm(request.POST if request.method == "POST" else None, how), {}
    if form.is_valid() or (not form.is_bound and how != "merge"):
        successor = form.cleaned_data.get("successor") if form.is_bound else None
        try:
            edits, summary = _edits(how, node.term, successor, current_graph())
            if wants_saving(request):
                change = submit(edits, signed_in(request), summary, note=form.cleaned_data["note"])
                return after_saving(request, change, (successor or node.term).iri)
            context = preview(edits, request)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    if form.errors:
        context = {"problems": [error for errors in form.errors.values() for error in errors]}
    context |= {"node": node, "form": form, "verb": how.capitalize(), "introduction": _INTRODUCTIONS[how]}
    return admin_page(
        owner, request, template_for(request, "retire"), title=f"{how.capitalize()} “{node.label}”", **context
    )


def _edits(how: str, term: Term, successor: Term | None, graph: Graph) -> tuple[list[Edit], str]:
    if how == "delete":
        return [Edit(term, None)], ""
    if how == "restore":
        return [Edit(term, replace(term, deprecated=False))], ""
    if successor and successor.deprecated:
        raise Refusal(f"“{successor.label}” is deprecated itself.")
    if how == "merge" and successor:
        return merging(term, successor, graph), f"Merged “{term.label}” into “{successor.label}”"
    return deprecating(term, successor), f"Deprecated “{term.label}” for “{successor.label}”" if successor else ""
