from dataclasses import astuple
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path

from core.admin import Deletion, WithAccess, WithHistory, admin_page, signed_in
from core.errors import Refusal
from core.limiting import limit
from core.models import Collection
from core.visibility import visible_to
from manuals.admin.forms import ManualForm, MoreFilesForm, NewManualForm
from manuals.catalogue import visible_manuals
from manuals.drafting import Destination
from manuals.editing import delete_manual, describe_manual
from manuals.importing import start_import
from manuals.models import Edition, Manual, Publication, Reading, Section
from manuals.reading.blocks import Document
from manuals.reading.report import report_on


@admin.register(Manual)
class ManualAdmin(WithAccess, WithHistory):
    form = ManualForm
    list_display = ["title", "short_names", "publisher", "latest_year", "section_count", "readership"]
    list_select_related = ["readership"]
    search_fields = ["title", "short_names", "publisher"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Manual]:
        sections = Section.objects.filter(edition=OuterRef("pk")).order_by().values("edition").annotate(size=Count("*"))
        in_force = Edition.objects.filter(manual=OuterRef("pk"), collection__status=Collection.Status.IN_FORCE)
        latest = in_force.annotate(size=Coalesce(Subquery(sections.values("size")), 0))[:1]
        facts = {"year": Subquery(latest.values("year")), "section_count": Subquery(latest.values("size"))}
        return visible_manuals(request.user).annotate(**facts)

    def get_fields(self, request: HttpRequest, obj: Manual | None = None) -> Any:
        details = ["year", "readers", "groups"] if self.has_change_permission(request, obj) else ["latest_year"]
        return [*ManualForm.Meta.fields, *details]

    @admin.display(description="year", ordering="year")
    def latest_year(self, manual: Any) -> Any:
        return manual.year

    @admin.display(description="sections", ordering="section_count")
    def section_count(self, manual: Any) -> Any:
        return "Not published" if manual.section_count is None else manual.section_count

    def save_model(self, request: HttpRequest, obj: Manual, form: ManualForm, change: bool) -> None:
        form.edition.year = form.cleaned_data["year"]
        describe_manual(obj, form.edition, signed_in(request))
        limit(obj, obj.readership, form.access, signed_in(request))

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        edition = context["adminform"].form.edition
        chapters = edition.sections.filter(depth=1).select_related("item", "source").defer("html", "item__text")
        drafts = edition.manual.editions.filter(
            collection__in=visible_to(request.user).filter(status=Collection.Status.DRAFT)
        )
        context["editions"] = edition.manual.published_editions.select_related("collection")
        context["publication"] = Publication.objects.filter(edition__manual=edition.manual).first()
        context.update(edition=edition, chapters=chapters, drafts=drafts, show_save_and_add_another=False)
        return super().render_change_form(request, context, *args, **kwargs)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Deletion:
        doomed = [f"{manual}, with all its editions, sections and files" for manual in objs]
        return doomed, {"manuals": len(doomed)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Manual) -> None:
        delete_manual(obj, signed_in(request))

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("<int:pk>/add-files/", guarded(self.add_files_view), name="add_files"),
            path("files/<int:pk>/report/", guarded(self.report_view), name="file_report"),
            *super().get_urls(),
        ]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return self._upload(request, NewManualForm, "Add a manual")

    def add_files_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        manual = get_object_or_404(visible_manuals(request.user), pk=pk)
        return self._upload(request, MoreFilesForm, f"Add chapters or an edition to {manual}", manual.pk)

    def _upload(
        self, request: HttpRequest, kind: type[NewManualForm | MoreFilesForm], heading: str, manual: int | None = None
    ) -> HttpResponse:
        form = kind(request.POST, request.FILES) if request.method == "POST" else kind()
        if isinstance(form, NewManualForm):
            form.user = request.user
        if form.is_valid():
            to = Destination(form.cleaned_data.get("title", ""), form.cleaned_data["edition"], manual, not manual)
            to.access = astuple(form.access) if isinstance(form, NewManualForm) else None
            try:
                job = start_import(form.cleaned_data["uploads"], to, signed_in(request), publish=False)
                return redirect("admin:job_progress", job.pk)
            except Refusal as refusal:
                form.add_error("uploads", str(refusal))
        return admin_page(self, request, "admin/upload.html", title=heading, form=form)

    def report_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        reading = get_object_or_404(Reading, source=pk, source__edition__collection__in=visible_to(request.user))
        context = {"source": reading.source, "report": report_on(Document.from_json(reading.document))}
        return admin_page(self, request, "admin/manuals/manual/report.html", title="Import report", **context)
