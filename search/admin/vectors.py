"""How far search by meaning is ready, and what to run if it is not."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

from core.admin import ReadOnly, admin_page
from core.models import Job
from core.visibility import visible_to
from manuals.models import Section
from search.meaning import embedding, model_files
from search.models.vectors import ItemVector, Vector


@admin.register(Vector)
class MeaningAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    def get_urls(self) -> list[URLPattern]:
        """A single vector has no page."""
        return [path("", self.admin_site.admin_view(self.changelist_view), name="search_vector_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        visible = visible_to(request.user)
        sections = Section.objects.filter(edition__collection__in=visible).count()
        embedded = ItemVector.objects.filter(item__collection__in=visible).count()
        return admin_page(
            self,
            request,
            "admin/meaning.html",
            title="Search by meaning",
            has_model=model_files.is_present(),
            files=model_files,
            sections=sections,
            embedded=embedded,
            percent=100 * embedded // sections if sections else 100,
            is_waiting=embedding.owed().exists(),
            failed=Job.objects.filter(kind=embedding.KIND, state=Job.State.FAILED).first(),
        )
