"""The admin's Facets: adding, renaming, ordering, nesting and deleting them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST

from core.admin import WithHistory, admin_page, signed_in
from core.errors import Refusal
from ontology.facets import check_deletion, check_facet, delete_facet, fingerprint, save_facet, shift_facet
from ontology.graph import Graph
from ontology.models import Facet
from ontology.models.concepts import APPLIES_TO
from ontology.planning import Conflict
from ontology.revisions import current_graph

LIST = "admin:ontology_facet_changelist"
SETTINGS = ["name", "applies_to", "wider", "owner"]


class FacetForm(forms.ModelForm):  # type: ignore[type-arg]
    seen = forms.CharField(required=False, strip=False, widget=forms.HiddenInput)

    class Meta:
        model = Facet
        fields = [*SETTINGS, "seen"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "applies_to" in self.fields:
            self.fields["applies_to"].required = False
        if self.instance.pk:
            self.initial["seen"] = fingerprint(self.instance)

    def clean_applies_to(self) -> str:
        return str(self.cleaned_data["applies_to"] or self.instance.applies_to)

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())

    def clean(self) -> None:
        if self.errors:
            return
        wanted = Facet(pk=self.instance.pk, **{it: self.cleaned_data[it] for it in SETTINGS})
        try:
            check_facet(wanted, self.cleaned_data["seen"])
        except Conflict as conflict:
            self.data = {**dict(self.data.items()), "seen": self.initial["seen"]}
            raise forms.ValidationError(f"{conflict} Save again to replace that with yours.") from conflict
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


@dataclass
class Row:
    id: int
    name: str
    concepts: int
    owner: str | None
    applies_to: str  # nothing for manuals alone
    nested: list["Row"] = field(default_factory=list)


def _rows(graph: Graph) -> list[Row]:
    counts = Counter(node.facet for node in graph.nodes.values())
    owners = dict(Facet.objects.values_list("pk", "owner__username"))
    rows = {
        pk: Row(pk, name, counts[pk], owners.get(pk), APPLIES_TO.get(graph.applies_to.get(pk, ""), ""))
        for pk, name in graph.facets.items()
    }
    for pk in filter(graph.wider.__contains__, rows):
        rows[graph.wider[pk]].nested.append(rows[pk])
    return [row for row in rows.values() if row.id not in graph.wider]


@admin.register(Facet)
class FacetAdmin(WithHistory):
    form = FacetForm

    def get_fields(self, request: HttpRequest, obj: Facet | None = None) -> Any:
        is_read_only = obj and not self.has_change_permission(request, obj)
        return SETTINGS if is_read_only else FacetForm.Meta.fields

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "wider":  # without the admin's buttons for editing that facet in a pop-up
            return db_field.formfield(empty_label="No other facet", queryset=Facet.objects.order_by("name"))
        if db_field.name == "owner":
            has_rights = Q(is_staff=True) | Q(groups__isnull=False) | Q(user_permissions__isnull=False)
            staff = User.objects.filter(has_rights & Q(is_active=True) | Q(facets__isnull=False))
            return db_field.formfield(empty_label="Nobody", queryset=staff.distinct().order_by("username"))
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: Facet, form: FacetForm, change: bool) -> None:
        save_facet(obj, signed_in(request), form.cleaned_data["seen"])

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except Refusal as refusal:  # another change has landed since the form was checked
            messages.error(request, str(refusal))
            return redirect(request.path)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return admin_page(self, request, "admin/ontology/facets/list.html", title="Facets", rows=_rows(current_graph()))

    def get_urls(self) -> list[URLPattern]:
        shifting = self.admin_site.admin_view(require_POST(self.shift_view))
        return [path("<int:pk>/shift/", shifting, name="ontology_facet_shift"), *super().get_urls()]

    def shift_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        try:
            shift_facet(get_object_or_404(Facet, pk=pk), -1 if "up" in request.POST else 1, signed_in(request))
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect(reverse(LIST, fragment=f"facet-{pk}"))

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        if not self.has_delete_permission(request):
            raise PermissionDenied
        if (facet := self.get_object(request, object_id)) is None:
            raise Http404
        context = {"title": f"Delete the facet “{facet}”?", "facet": facet, "concepts": facet.concepts.count()}
        try:
            check_deletion(facet, signed_in(request))
            if request.method == "POST":
                delete_facet(facet, signed_in(request))
                messages.success(request, f"The facet “{facet}” is deleted.")
                return redirect(LIST)
        except Refusal as refusal:
            context["obstacle"] = refusal
        return admin_page(self, request, "admin/ontology/facets/delete.html", **context)
