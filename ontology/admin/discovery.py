"""The admin's entry for discovery, and its addresses."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from core.admin import ReadOnly
from ontology.admin import candidates, clusters
from ontology.admin.discovery_pages import EXPERT
from ontology.models.discoveries import Discovery


@admin.register(Discovery)
class DiscoveryAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return any(map(request.user.has_perm, ("ontology.view_concept", "ontology.change_concept")))

    def get_urls(self) -> list[URLPattern]:
        routes: list[tuple[str, Callable[..., HttpResponse], str]] = [
            ("", candidates.candidate_list, "ontology_discovery_changelist"),
            ("terms/<int:pk>/", require_POST(candidates.decide), "decide_candidate"),
            ("terms/dismiss/", require_POST(candidates.dismiss_ticked), "dismiss_candidates"),
            ("dismissed/", candidates.dismissed_list, "dismissed_candidates"),
            ("dismissed/<int:pk>/", require_POST(candidates.restore), "restore_candidate"),
            ("clusters/", clusters.clustering, "latest_clustering"),
            ("clusters/<int:pk>/", clusters.clustering, "clustering"),
            ("cluster/<int:pk>/", require_POST(clusters.decide), "decide_cluster"),
        ]
        return [path(route, self._guarded(view), name=name) for route, view, name in routes]

    def _guarded(self, view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if not self.has_view_permission(request):
                raise PermissionDenied
            if request.method == "POST" and not request.user.has_perms(EXPERT):
                raise PermissionDenied
            return view(request, **arguments)

        return self.admin_site.admin_view(guarded)
