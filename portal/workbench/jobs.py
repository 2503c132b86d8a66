"""The jobs pages. They are here because a job is not over, for its user, until the pipeline has followed."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from core.admin import ReadOnly, admin_page, signed_in
from core.errors import Refusal
from core.jobs.control import cancel_job, is_unattended, jobs_for, retry_job
from core.jobs.queue import pipeline_job
from core.models import Collection, Job
from core.visibility import visible_to
from manuals.catalogue import visible_manuals
from manuals.models import Edition
from portal import pipeline
from portal.progress import progress_of


@admin.register(Job)
class JobAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["name", "standing_now", "error", "user", "changed"]
    list_display_links = None
    list_filter = ["state"]
    list_select_related = ["user"]
    actions = None

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        """The site's own jobs are listed only while they have work or have failed."""
        jobs = jobs_for(request.user).exclude(standing=True, state=Job.State.DONE).defer("arguments", "result")
        return jobs.order_by(Case(When(state__in=Job.GOING, then=0), default=1), "-changed")

    @admin.display(description="job")
    def name(self, job: Job) -> str:
        return format_html('<a href="{}">{}</a>', reverse("admin:job_progress", args=[job.pk]), job)

    @admin.display(description="state")
    def standing_now(self, job: Job) -> str:
        if job.state != Job.State.RUNNING or job.standing:
            return job.get_state_display()
        return format_html('<progress value="{}" aria-label="Progress"></progress> {}', job.progress, job.step)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if is_unattended():
            messages.warning(request, "Jobs are waiting, and no worker has taken one for some minutes.")
        return super().changelist_view(request)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("", view(self.changelist_view), name="core_job_changelist"),
            path("<int:pk>/", view(self.job_view), name="job_progress"),
        ]

    def job_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        job = get_object_or_404(jobs_for(request.user), pk=pk)
        if request.method == "POST":
            try:
                for act in [
                    it for name, it in {"cancel": cancel_job, "retry": retry_job}.items() if name in request.POST
                ]:
                    act(job, signed_in(request))
            except Refusal as refusal:
                messages.error(request, str(refusal))
            return redirect(request.path)
        progress, drafts = progress_of(job), visible_to(request.user).filter(status=Collection.Status.DRAFT)
        return admin_page(
            self,
            request,
            "admin/job.html",
            title=job.title,
            job=job,
            progress=progress,
            backlog=pipeline.backlog() if job.kind == Job.PIPELINE else None,
            delay=pipeline_job().error if progress.is_going and job.state == Job.State.DONE else "",
            draft=Edition.objects.filter(pk=job.result.get("draft"), collection__in=drafts).first(),
            manual=visible_manuals(request.user).filter(pk=job.result.get("manual")).first(),
        )
