"""The addresses of bulk tagging, which is for those who may decide on tags."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, path
from django.utils import timezone

from core.admin import ReadOnly
from core.downloads import csv_response
from portal.workbench.bulk import batches, choosing, previewing, references
from tagging.exporting import HEADER, tag_rows
from tagging.models import Batch, DraftBatch

admin.site.register(Batch, batches.BatchAdmin)


@admin.register(DraftBatch)
class BulkAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(batches.DECIDING)

    has_module_permission = has_view_permission

    def get_urls(self) -> list[URLPattern]:
        pages: list[tuple[str, str, Callable[..., HttpResponseBase]]] = [
            ("", "tagging_draftbatch_changelist", choosing.start),
            ("manual/<int:pk>/", "tag_manual", choosing.from_tree),
            ("results/", "tag_results", choosing.from_search),
            ("<int:pk>/", "preview_batch", previewing.preview),
            ("references/", "import_references", references.upload),
            ("references/<int:pk>/", "preview_references", references.preview),
            ("references/<int:pk>/unresolved/", "unresolved_references", references.unresolved),
            ("export/", "export_tags", self.export_view),
        ]
        guard = permission_required(batches.DECIDING, raise_exception=True)
        return [
            path(route, self.admin_site.admin_view(guard(partial(view, self))), name=name)
            for route, name, view in pages
        ]

    @staticmethod
    def export_view(owner: "BulkAdmin", request: HttpRequest) -> HttpResponseBase:
        rows = tag_rows(request.user, superseded="superseded" in request.GET)
        return csv_response(f"tags-{timezone.localdate()}.csv", HEADER, rows)
