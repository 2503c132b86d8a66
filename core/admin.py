from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from core.models import HistoryEntry
from core.visibility import OVERSEEING

# What a deletion takes with it, the counts, the permissions that it lacks, and what prevents it.
Deletion = tuple[list[str], dict[str, int], set[str], list[str]]


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def admin_page(owner: "admin.ModelAdmin[Any]", request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
    return TemplateResponse(
        request, template, {**owner.admin_site.each_context(request), "opts": owner.opts, **context}
    )


class WithAccess(admin.ModelAdmin):  # type: ignore[type-arg]
    """For a model whose form is an AccessForm."""

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, *args, **kwargs)  # a new class for each request
        form.user = request.user
        return form


class ReadOnly:
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class WithHistory(admin.ModelAdmin):  # type: ignore[type-arg]
    """For models that change only through named functions, whose history is shown in place of the admin's own."""

    def get_view_on_site_url(self, obj: Any = None) -> str | None:
        return obj.get_absolute_url() if hasattr(obj, "get_absolute_url") else None

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for subject in queryset:
            self.delete_model(request, subject)

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        subject = self.get_object(request, object_id)
        if subject is None:
            raise Http404
        if not self.has_view_or_change_permission(request, subject):
            raise PermissionDenied
        entries = HistoryEntry.objects.filter(model=self.opts.label_lower, object_id=subject.pk).order_by("-pk")
        return admin_page(self, request, "admin/history.html", title=f"History of {subject}", entries=entries)


@admin.register(HistoryEntry)
class HistoryAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["summary", "who", "when"]
    search_fields = ["summary", "who"]
    fields = ["summary", "who", "when", "before", "after"]

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        """It names manuals, sections and records, whoever they are limited to."""
        return request.user.has_perm(OVERSEEING)
