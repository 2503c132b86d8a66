from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path

from core.admin import Deletion, WithHistory, admin_page, signed_in
from core.errors import Refusal
from core.text.words import words
from ontology.editing import delete_concept, delete_facet, fingerprint, refuse_cycle, save_concept, save_facet
from ontology.importing import start_ontology_import
from ontology.models import LONGEST_LABEL, Concept, Facet

IMPORT_PERMISSIONS = ["ontology.add_concept", "ontology.change_concept", "ontology.add_facet"]


def _clean_label(text: str) -> str:
    label = " ".join(text.split())
    if not words(label):
        raise forms.ValidationError(f"“{label}” has no letters or digits.")
    if len(label) > LONGEST_LABEL:
        raise forms.ValidationError(f"A label can have {LONGEST_LABEL} characters at most.")
    return label


def _in_use(concepts: QuerySet[Concept]) -> list[str]:
    decided = concepts.filter(decisions__isnull=False).distinct()
    return [f"Librarians' decisions on “{concept}”" for concept in decided[:50]]


class ConceptForm(forms.ModelForm):  # type: ignore[type-arg]
    other_labels = forms.CharField(
        label="Synonyms",
        required=False,
        widget=forms.Textarea(attrs={"rows": 5, "class": "vLargeTextField"}),
        help_text="One on each line. Plurals and hyphens are found without help. "
        "An acronym, such as ROW, matches only with its capitals.",
    )

    seen = forms.CharField(required=False, widget=forms.HiddenInput)  # the concept as it was when the page was opened

    class Meta:
        model = Concept
        fields = ["label", "other_labels", "facet", "parents", "related", "definition", "seen"]
        widgets = {"definition": forms.Textarea(attrs={"rows": 3, "class": "vLargeTextField"})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["other_labels"] = "\n".join(label.text for label in self.instance.synonyms.all())
            self.initial["seen"] = fingerprint(self.instance)

    def clean(self) -> None:
        super().clean()
        stored = Concept.objects.select_for_update().filter(pk=self.instance.pk).first()
        if stored and self.cleaned_data["seen"] not in ("", fingerprint(stored)):
            raise forms.ValidationError(
                "Someone else has changed this concept since you opened it. Open it again, and repeat your change."
            )
        label, facet = self.cleaned_data.get("label"), self.cleaned_data.get("facet")
        twins = Concept.objects.filter(label__iexact=label, facet=facet).exclude(pk=self.instance.pk)
        if label and facet and {"label", "facet"} & {*self.changed_data} and twins.exists():
            self.add_error("label", f"{facet} has a concept with this label already.")

    def clean_label(self) -> str:
        return _clean_label(self.cleaned_data["label"])

    def clean_other_labels(self) -> list[str]:
        return [_clean_label(line) for line in self.cleaned_data["other_labels"].splitlines() if line.strip()]

    def clean_parents(self) -> Any:
        try:
            refuse_cycle(self.instance, self.cleaned_data["parents"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        return self.cleaned_data["parents"]


class OntologyFileForm(forms.Form):
    file = forms.FileField(
        help_text="OWL or SKOS, or a table (CSV or Excel) with the columns facet, term, broader, synonyms and "
        "definition. Only term is required. Concepts that are here already are updated, and your edits to them stay."
    )


@admin.register(Concept)
class ConceptAdmin(WithHistory):
    form = ConceptForm
    list_display = ["label", "synonym_list", "broader", "facet"]
    list_filter = ["facet"]
    search_fields = ["label", "synonyms__text"]
    autocomplete_fields = ["parents", "related"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Concept]:
        return Concept.objects.select_related("facet").prefetch_related("synonyms", "parents")

    def get_fields(self, request: HttpRequest, obj: Concept | None = None) -> Any:
        if obj and not self.has_change_permission(request, obj):
            return ["label", "synonym_list", "facet", "parents", "related", "definition"]
        return ConceptForm.Meta.fields

    @admin.display(description="synonyms")
    def synonym_list(self, concept: Concept) -> str:
        return ", ".join(label.text for label in concept.synonyms.all())

    @admin.display(description="broader concepts")
    def broader(self, concept: Concept) -> str:
        return ", ".join(parent.label for parent in concept.parents.all())

    def save_model(self, request: HttpRequest, obj: Concept, form: ConceptForm, change: bool) -> None:
        save_concept(
            obj,
            form.cleaned_data["other_labels"],
            form.cleaned_data["parents"],
            signed_in(request),
            form.cleaned_data["related"],
        )

    def save_related(self, *args: Any, **kwargs: Any) -> None:
        """`save_concept` has stored them."""

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Deletion:
        doomed = [f"{concept}, with its synonyms and tags. Its narrower concepts move up." for concept in objs]
        return doomed, {"concepts": len(doomed)}, set(), _in_use(Concept.objects.filter(pk__in=[it.pk for it in objs]))

    def delete_model(self, request: HttpRequest, obj: Concept) -> None:
        # Read afresh, as deleting one of several changes the parents of the next.
        delete_concept(Concept.objects.get(pk=obj.pk), signed_in(request))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"may_import": request.user.has_perms(IMPORT_PERMISSIONS)})

    def get_urls(self) -> list[URLPattern]:
        return [
            path("import/", self.admin_site.admin_view(self.import_view), name="import_ontology"),
            *super().get_urls(),
        ]

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not request.user.has_perms(IMPORT_PERMISSIONS):
            raise PermissionDenied
        form = OntologyFileForm(request.POST, request.FILES) if request.method == "POST" else OntologyFileForm()
        if form.is_valid():
            return redirect(
                "admin:job_progress", start_ontology_import(form.cleaned_data["file"], signed_in(request)).pk
            )
        return admin_page(self, request, "admin/upload.html", title="Import an ontology", form=form)


@admin.register(Facet)
class FacetAdmin(WithHistory):
    list_display = ["name", "position", "concept_count"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Facet]:
        return Facet.objects.annotate(concept_count=Count("concepts")).order_by("position", "name")

    @admin.display(description="concepts")
    def concept_count(self, facet: Any) -> int:
        return int(facet.concept_count)

    def save_model(self, request: HttpRequest, obj: Facet, form: Any, change: bool) -> None:
        save_facet(obj, signed_in(request))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Deletion:
        concepts = Concept.objects.filter(facet__in=[facet.pk for facet in objs])
        lacking = {"concept"} if concepts.exists() and not request.user.has_perm("ontology.delete_concept") else set()
        return (
            [f"{facet}, with all its concepts" for facet in objs],
            {"concepts": concepts.count()},
            lacking,
            _in_use(concepts),
        )

    def delete_model(self, request: HttpRequest, obj: Facet) -> None:
        delete_facet(obj, signed_in(request))
