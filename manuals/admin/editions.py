"""An edition's details, and taking a publication back."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path

from core.admin import admin_page, signed_in
from core.errors import Refusal
from manuals.admin.forms import EditionDetailsForm
from manuals.admin.librarians import ForLibrarians
from manuals.catalogue import visible_editions
from manuals.editions import describe_edition
from manuals.models import Edition, Publication
from manuals.publishing import take_back


class EditionForm(EditionDetailsForm):
    in_force = forms.BooleanField(required=False, help_text="Otherwise it is superseded, and searched only on request.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["in_force"] = self.instance.is_in_force


@admin.register(Edition)
class EditionAdmin(ForLibrarians):
    form = EditionForm
    fields = [*EditionDetailsForm.Meta.fields, "in_force"]
    list_display = ["manual", "name", "number", "effective", "status"]
    search_fields = ["manual__title", "name", "number"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Edition]:
        return visible_editions(request.user).filter(partial=False).order_by("manual__title", "-rank")

    def status(self, edition: Edition) -> str:
        return edition.collection.get_status_display()

    def save_model(self, request: HttpRequest, obj: Edition, form: EditionForm, change: bool) -> None:
        describe_edition(obj, signed_in(request), form.cleaned_data["in_force"])

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        edition = get_object_or_404(self.get_queryset(request), pk=object_id if object_id.isdecimal() else None)
        return redirect("admin:manuals_manual_history", edition.manual_id)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.take_back_view)
        return [path("take-back/<int:pk>/", view, name="take_back"), *super().get_urls()]

    def take_back_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        publication = get_object_or_404(Publication, pk=pk, edition__in=visible_editions(request.user))
        if request.method == "POST":
            try:
                draft = take_back(publication, signed_in(request))
                messages.success(request, "It has been taken back, and is a draft again.")
                return redirect("admin:draft_outline", draft.pk)
            except Refusal as refusal:
                messages.error(request, str(refusal))
        question = (
            f"Make “{publication}” a draft again? Readers will see {publication.edition.manual} as it was before."
        )
        back = publication.edition.manual.get_absolute_url()
        context = {"question": question, "answer": "Yes, take it back", "back": back}
        return admin_page(self, request, "admin/confirm.html", title="Take a publication back", **context)
