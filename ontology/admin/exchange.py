"""One page to import, export and check the ontology."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from core.admin import ReadOnly, admin_page, signed_in
from core.errors import Refusal
from ontology.exporting import FORMATS, export_ontology
from ontology.importing import start_ontology_import
from ontology.models import Change
from ontology.models.files import OntologyFile
from ontology.reasoning import files_with_logic, forget_logic, start_reasoner
from ontology.revisions import current_graph

IMPORT_PERMISSIONS = ["ontology.add_concept", "ontology.change_concept", "ontology.add_facet"]
RECENT_IMPORTS = 10


class OntologyFileForm(forms.Form):
    file = forms.FileField(label="File to import")


@admin.register(OntologyFile)
class ExchangeAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return any(request.user.has_perm(f"ontology.{verb}_concept") for verb in ("view", "change"))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("", view(self.page), name="ontology_exchange"),
            path("", view(self.page), name="ontology_ontologyfile_changelist"),  # which the admin's lists link to
            path("import/", view(self.import_view), name="import_ontology"),
            path("export/", view(require_POST(self.export_view)), name="export_ontology"),
            path("check/", view(require_POST(self.check_view)), name="check_ontology"),
            path("<int:pk>/leave-out/", view(require_POST(self.leave_out_view)), name="forget_ontology_logic"),
        ]

    def page(self, request: HttpRequest, form: OntologyFileForm | None = None) -> HttpResponse:
        from ontology.exchange.hermit import has_java  # its parser is slow to load

        _require(self.has_view_permission(request))
        return admin_page(
            self,
            request,
            "admin/ontology/exchange/page.html",
            title="Import and export",
            form=form or OntologyFileForm(),
            may_import=request.user.has_perms(IMPORT_PERMISSIONS),
            formats=FORMATS,
            concept_count=len(current_graph().by_iri),
            imports=Change.objects.filter(origin=Change.Origin.IMPORT).defer("note").order_by("-pk")[:RECENT_IMPORTS],
            has_java=has_java(),
            files_with_logic=files_with_logic(),
        )

    def import_view(self, request: HttpRequest) -> HttpResponse:
        _require(request.user.has_perms(IMPORT_PERMISSIONS))
        form = OntologyFileForm(request.POST, request.FILES) if request.method == "POST" else OntologyFileForm()
        if not form.is_valid():
            return self.page(request, form)
        return redirect("admin:job_progress", start_ontology_import(form.cleaned_data["file"], signed_in(request)).pk)

    def export_view(self, request: HttpRequest) -> HttpResponse:
        _require(self.has_view_permission(request))
        if (form := request.POST.get("format", "")) not in FORMATS:
            raise Http404
        try:
            response = HttpResponse(export_ontology(form), content_type=FORMATS[form].media_type)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect("admin:ontology_exchange")
        name = f"ontology-{timezone.localdate()}{FORMATS[form].suffix}"
        response["Content-Disposition"] = content_disposition_header(True, name) or ""
        return response

    def check_view(self, request: HttpRequest) -> HttpResponse:
        _require(request.user.has_perm("ontology.change_concept"))
        return redirect("admin:job_progress", start_reasoner(signed_in(request)).pk)

    def leave_out_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        _require(request.user.has_perm("ontology.change_concept"))
        file = get_object_or_404(OntologyFile.objects.only("name"), pk=pk)
        forget_logic(file, signed_in(request))
        messages.success(request, f"{file.name} is left out of the check. Import it again to bring it back.")
        return redirect("admin:ontology_exchange")


def _require(permitted: bool) -> None:
    if not permitted:
        raise PermissionDenied
