"""What the pages of candidate terms and of clusters share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme

from core.admin import admin_page, signed_in
from core.errors import Refusal
from core.queries import among
from manuals.catalogue import visible_sections
from manuals.models import Section
from ontology.admin.pickers import ConceptField
from ontology.discovering import searchable_editions
from ontology.discovery.known import Placement
from ontology.models import Change
from ontology.models.discoveries import Discovery
from ontology.revisions import current_graph
from ontology.terms import FIRST_FACET

EXPERT = ("ontology.add_concept", "ontology.change_concept")
REPLACED = "A later run has replaced this. Reload the page."


class ManualsForm(forms.Form):
    manuals = forms.TypedMultipleChoiceField(
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, all are read but those that are limited to groups.",
    )

    def __init__(self, request: HttpRequest, initial: dict[str, Any]) -> None:
        super().__init__(request.POST if request.method == "POST" else None, initial=initial, label_suffix="")
        editions = searchable_editions(signed_in(request))
        self.titles = {edition.manual_id: edition.manual.title for edition in editions}
        self.fields["manuals"].choices = list(self.titles.items())  # type: ignore[attr-defined]


class PlacementForm(forms.Form):
    facet = forms.ChoiceField()
    parent = ConceptField(label="Broader concept", required=False)

    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, label_suffix="", **options)
        names = list(current_graph().facets.values()) or [FIRST_FACET]
        self.fields["facet"].choices = [(name, name) for name in names]  # type: ignore[attr-defined]

    @property
    def placement(self) -> Placement:
        """A concept goes in its parent's facet."""
        values = cleaned(self)
        return Placement(values["parent"].facet if values["parent"] else values["facet"], values["parent"])


def cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Refusal(" ".join(f"{field.label}: {error}" for field in form for error in field.errors))
    return form.cleaned_data


@dataclass(frozen=True)
class Outcome:
    """What a button has done, shown in the place of its row's buttons."""

    text: str
    url: str = ""
    link: str = ""
    is_done: bool = True
    can_restore: bool = False


def outcome_of(change: Change) -> Outcome:
    url = reverse("admin:ontology_change_change", args=[change.pk])
    if change.state == Change.State.PROPOSED:
        return Outcome("Proposed. It is waiting for a second expert’s approval.", url, "See the proposal")
    return Outcome(f"{change.summary}.", url, "Review or revert")


def answer(request: HttpRequest, outcome: Outcome) -> HttpResponse:
    """In place, or without JavaScript as a message on the page that the button was on."""
    if "HX-Request" in request.headers:
        return render(request, "admin/ontology/discovery/outcome.html", {"outcome": outcome, "action": request.path})
    link = format_html(' <a href="{}">{}</a>', outcome.url, outcome.link) if outcome.url else ""
    level = messages.SUCCESS if outcome.is_done else messages.ERROR
    messages.add_message(request, level, format_html("{}{}", outcome.text, link))
    back = request.POST.get("back", "")
    is_here = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if is_here else "admin:ontology_discovery_changelist")


def sections_by_id(request: HttpRequest, ids: Iterable[int]) -> dict[int, Section]:
    """Those that the user may see."""
    sections = visible_sections(signed_in(request)).filter(pk__in=among(ids)).select_related("item", "edition__manual")
    return {section.pk: section for section in sections.defer("html", "item__text", "edition__matches")}


def discovery_page(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    return admin_page(
        admin.site.get_model_admin(Discovery),
        request,
        f"admin/ontology/discovery/{template}.html",
        title="Discovery",
        is_expert=request.user.has_perms(EXPERT),
        media=PlacementForm().media,
        **context,
    )
