"""One page for learning: the model in use, retraining, and imported labels."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from core.admin import ReadOnly, admin_page, signed_in
from core.errors import Refusal
from core.models import Job
from tagging.labels import remove_labels, start_label_import
from tagging.models import LabelFile, TrainedModel
from tagging.training import current_model, decisions_to_go, is_due, start_training, use_model

PAGE = "admin:tagging_trainedmodel_changelist"
RECENT_TRAININGS = 10


class LabelsForm(forms.Form):
    file = forms.FileField(label="File of labelled texts")


@admin.register(TrainedModel)
class LearningAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return any(map(request.user.has_perm, ("tagging.view_trainedmodel", "tagging.add_trainedmodel")))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("", view(self.page), name="tagging_trainedmodel_changelist"),
            path("retrain/", view(require_POST(self.retrain_view)), name="retrain"),
            path("use/", view(require_POST(self.use_view)), name="use_no_model"),
            path("use/<int:pk>/", view(require_POST(self.use_view)), name="use_model"),
            path("labels/", view(require_POST(self.import_view)), name="import_labels"),
            path("labels/<int:pk>/remove/", view(self.remove_view), name="remove_labels"),
        ]

    def page(self, request: HttpRequest, form: LabelsForm | None = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        jobs = Job.objects.filter(kind__in=["train", "learn"])
        return admin_page(
            self,
            request,
            "admin/learning/page.html",
            title="Learning",
            form=form or LabelsForm(),
            model=current_model(),
            trainings=TrainedModel.objects.order_by("-pk")[:RECENT_TRAININGS],
            running=jobs.filter(state=Job.State.RUNNING).first(),
            failed=jobs.filter(standing=True, state=Job.State.FAILED).first(),
            to_go=0 if is_due() else decisions_to_go(),
            files=LabelFile.objects.annotate(count=Count("texts")).order_by("name"),
        )

    def retrain_view(self, request: HttpRequest) -> HttpResponse:
        _require(request, "add_trainedmodel")
        return redirect("admin:job_progress", start_training(signed_in(request)).pk)

    def use_view(self, request: HttpRequest, pk: int | None = None) -> HttpResponse:
        _require(request, "add_trainedmodel")
        try:
            use_model(None if pk is None else get_object_or_404(TrainedModel, pk=pk), signed_in(request))
            messages.success(request, "The sections are being retagged.")
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect(PAGE)

    def import_view(self, request: HttpRequest) -> HttpResponse:
        _require(request, "add_labelfile")
        if not (form := LabelsForm(request.POST, request.FILES)).is_valid():
            return self.page(request, form)
        return redirect("admin:job_progress", start_label_import(form.cleaned_data["file"], signed_in(request)).pk)

    def remove_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        _require(request, "delete_labelfile")
        file = get_object_or_404(LabelFile, pk=pk)
        if request.method != "POST":
            return admin_page(self, request, "admin/learning/remove.html", title=f"Remove {file}?", file=file)
        remove_labels(file, signed_in(request))
        messages.success(request, f"The labels of {file} were removed.")
        return redirect(PAGE)


def _require(request: HttpRequest, permission: str) -> None:
    if not request.user.has_perm(f"tagging.{permission}"):
        raise PermissionDenied
