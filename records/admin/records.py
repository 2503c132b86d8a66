"""Collections of records, and their records."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from core.admin import Deletion, WithAccess, WithHistory, admin_page, signed_in
from core.errors import Refusal
from core.limiting import AccessForm
from core.models import Readership
from core.visibility import Access
from manuals.admin.forms import ManualFilesField
from records.catalogue import visible_records, visible_sets
from records.models import Record, RecordSet
from records.models.records import LONGEST_NAME
from records.storing import delete_record_set, delete_records, save_record_set

SKIPPED_ON_A_PAGE = 100


class UploadForm(AccessForm):
    uploads = ManualFilesField(
        help_text="PDF, Word, text, email (.eml), transcripts or a zip of them. A file replaces the record of its name."
    )
    collection = forms.CharField(max_length=LONGEST_NAME, initial="Records", help_text="A new one, or one to add to.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        del self.fields["uploads"].widget.attrs["accept"]
        self.order_fields(["uploads", "collection"])
        self.start_from(Access(Readership.Level.SIGNED_IN))


class RecordSetForm(AccessForm, forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = RecordSet
        fields = ["name"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.start_from(Access.of(self.instance.collection.readership))


@admin.register(RecordSet)
class RecordSetAdmin(WithAccess, WithHistory):
    form = RecordSetForm
    list_display = ["name", "count", "source", "readers"]
    change_form_template = "admin/records/record_set.html"
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[RecordSet]:
        return (
            visible_sets(request.user)
            .annotate(count=Count("records"))
            .select_related("collection__readership")
            .order_by("name")
        )

    def readers(self, record_set: RecordSet) -> str:
        return str(record_set.collection.readership)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["name", "readers", "groups"] if self.has_change_permission(request) else ["name"]

    @admin.display(description="Records", ordering="count")
    def count(self, record_set: Any) -> str:
        return f"{record_set.count:,}"

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        from records.intake import start_upload_intake

        if not self.has_add_permission(request):
            raise PermissionDenied
        initial = {"collection": it} if (it := request.GET.get("collection")) else {}
        form = UploadForm(request.POST or None, request.FILES or None, initial=initial)
        form.user = request.user
        if initial:  # its own page says who may read it
            del form.fields["readers"], form.fields["groups"]
        if form.is_valid():
            try:
                access = None if initial else form.access
                job = start_upload_intake(
                    form.cleaned_data["uploads"], form.cleaned_data["collection"], signed_in(request), access
                )
                return redirect("admin:job_progress", job.pk)
            except Refusal as refusal:
                form.add_error(None, str(refusal))
        return admin_page(self, request, "admin/upload.html", title="Import records", form=form)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        skipped = (
            context["original"].skipped.select_related("copy_of__item").defer("copy_of__html", "copy_of__item__text")
        )
        context["page"] = Paginator(skipped.order_by("-reason", "name"), SKIPPED_ON_A_PAGE).get_page(
            request.GET.get("page")
        )
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: RecordSet, form: RecordSetForm, change: bool) -> None:
        save_record_set(obj, form.access, signed_in(request))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Deletion:
        return list(map(str, objs)), {"records": Record.objects.filter(record_set__in=objs).count()}, set(), []

    def delete_model(self, request: HttpRequest, obj: RecordSet) -> None:
        delete_record_set(obj, signed_in(request))


class Duplicates(admin.SimpleListFilter):
    title = "text"
    parameter_name = "text"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("same", "The same as another record's")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Record]) -> QuerySet[Record]:
        twins = visible_records(request.user).filter(wording=OuterRef("wording")).exclude(pk=OuterRef("pk"))
        return queryset.filter(Exists(twins)).order_by("wording") if self.value() else queryset


@admin.register(Record)
class RecordAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["title", "name", "record_set", "added"]
    list_display_links = None
    view_on_site = False
    list_filter = [("record_set", admin.RelatedOnlyFieldListFilter), Duplicates]
    search_fields = ["name", "item__title"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Record]:
        return visible_records(request.user).select_related("item", "record_set").defer("html", "item__text")

    @admin.display(ordering="item__title")
    def title(self, record: Record) -> str:
        return format_html('<a href="{}">{}</a>', record.get_absolute_url(), record)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Deletion:
        return [it.name for it in objs[:100]], {"records": len(objs)}, set(), []

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Record]) -> None:
        delete_records(queryset, signed_in(request))

    def delete_model(self, request: HttpRequest, obj: Record) -> None:
        delete_records(Record.objects.filter(pk=obj.pk), signed_in(request))
