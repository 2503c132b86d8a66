"""The addresses of the review queue and the pages on quality, and who may open each."""

from collections.abc import Callable
from typing import Any, ClassVar

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path
from django.utils.module_loading import import_string

from core.admin import ReadOnly
from tagging.models import Review, Sample

JUDGES = ("tagging.add_decision",)
VIEWERS = (*JUDGES, "tagging.view_sample", "tagging.change_threshold")


class Pages(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    """Views are named, and imported on first use, as they load NumPy."""

    package = "tagging.admin"
    # The address, its name, the view, and the permissions of which it needs one. The admin links to the first.
    pages: ClassVar[list[tuple[str, str, str, tuple[str, ...]]]]

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return any(map(request.user.has_perm, self.pages[0][3]))

    def get_urls(self) -> list[URLPattern]:
        return [path(route, self._guarded(view, needs), name=name) for route, name, view, needs in self.pages]

    def _guarded(self, view: str, needs: tuple[str, ...]) -> Callable[..., Any]:
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if not any(map(request.user.has_perm, needs)):
                raise PermissionDenied
            show: Callable[..., HttpResponseBase] = import_string(f"{self.package}.{view}")
            return show(request, **arguments)

        return self.admin_site.admin_view(guarded)


@admin.register(Review)
class ReviewAdmin(Pages):
    pages = [("", "tagging_review_changelist", "review.tag_queue", JUDGES)]


@admin.register(Sample)
class QualityAdmin(Pages):
    pages = [
        ("", "tagging_sample_changelist", "quality_figures.figures", VIEWERS),
        ("figures.csv", "quality_csv", "quality_figures.export", VIEWERS),
        ("samples/", "samples", "quality_samples.samples", VIEWERS),
        ("samples/<int:pk>/", "judge_sample", "quality_samples.judge", JUDGES),
        ("samples/<int:pk>/discard/", "discard_sample", "quality_samples.discard", JUDGES),
        ("threshold/", "threshold", "quality_threshold.threshold", VIEWERS),
        ("scores.csv", "scores_csv", "quality_threshold.export", VIEWERS),
        *(
            (f"{name.replace('_', '-')}/", f"list_{name}", f"quality_lists.{name}", VIEWERS)
            for name in ("over_tagged", "unused", "untagged", "together")
        ),
    ]
