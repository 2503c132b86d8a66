"""The jobs pages. They are here because a job is not over, for its user, until the pipeline has followed."""

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path

from core.admin import ReadOnly, admin_page
from core.jobs.queue import pipeline_job
from core.models import Collection, Job
from core.pending import owed_by_pipeline
from manuals.models import Edition, Manual, Section
from portal import pipeline

OWN_SHARE = 0.9  # of the bar; the rest is for tagging and indexing


@admin.register(Job)
class JobAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["title", "state", "error", "user", "created"]
    list_filter = ["state"]
    list_select_related = ["user"]

    def get_urls(self) -> list[URLPattern]:
        return [
            path("<int:object_id>/", self.admin_site.admin_view(self.change_view), name="job_progress"),
            *super().get_urls(),
        ]

    def change_view(self, request: HttpRequest, object_id: str, *args: object, **kwargs: object) -> HttpResponse:
        job = get_object_or_404(Job, pk=int(object_id) if str(object_id).isdecimal() else None)
        if job.user != request.user and not self.has_view_permission(request):
            raise PermissionDenied
        progress, step, going = (
            job.progress * OWN_SHARE,
            job.step or "Waiting for a worker",
            job.state != Job.State.FAILED,
        )
        if job.state == Job.State.DONE:
            left = _share_left(job)
            progress, step, going = 1 - (1 - OWN_SHARE) * left, "Tagging and indexing", left > 0
        return admin_page(
            self,
            request,
            "admin/job.html",
            title=job.title,
            job=job,
            percent=int(progress * 100),
            step=step,
            going=going,
            delay=pipeline_job().error if going and job.state == Job.State.DONE else "",
            draft=Edition.objects.filter(
                pk=job.result.get("draft"), collection__status=Collection.Status.DRAFT
            ).first(),
            manual=Manual.objects.filter(pk=job.result.get("manual")).first(),
        )


def _share_left(job: Job) -> float:
    if "sources" not in job.result:
        return float(pipeline.has_work())
    sections = Section.objects.filter(source__in=job.result["sources"])
    waiting = owed_by_pipeline().filter(item_id__in=sections.values("pk")).values("item_id").distinct().count()
    return waiting and waiting / sections.count()
