"""The batches, with what each decided, and undoing and restoring them."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from core.admin import ReadOnly, WithHistory, admin_page, signed_in
from core.visibility import Visitor, hidden_from
from manuals.catalogue import visible_sections
from records.models import ValueDecision
from tagging.decisions import redo_batch, undo_batch
from tagging.models import Batch, Completed, Decision, DraftBatch

DECIDING = "tagging.add_decision"
DECISIONS_ON_A_PAGE = 100


def visible_batches(user: Visitor) -> QuerySet[Batch]:
    """A batch's name and history tell what it is on, so one that touches anything hidden is hidden."""
    if not (hidden := list(hidden_from(user).values_list("pk", flat=True))):
        return Batch.objects.all()
    batches = Batch.objects.all()
    for kind in (Decision, Completed, ValueDecision):
        batches = batches.exclude(Exists(kind.objects.filter(batch=OuterRef("pk"), key__items__collection__in=hidden)))
    return batches


class KindFilter(admin.SimpleListFilter):
    """Decisions made one at a time would bury the named batches."""

    title = parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("single", "Single decisions")]

    def choices(self, changelist: Any) -> Any:
        named, *others = super().choices(changelist)
        return [{**named, "display": "Named batches"}, *others]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Batch]) -> QuerySet[Batch]:
        return queryset.filter(name="") if self.value() else queryset.exclude(name="")


class BatchAdmin(ReadOnly, WithHistory):
    list_display = ["__str__", "who", "when", "size", "state"]
    list_filter = [KindFilter, "who"]
    search_fields = ["name", "who"]
    show_facets = admin.ShowFacets.NEVER
    actions = None

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(DECIDING) or super().has_view_permission(request, obj)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Batch]:
        sizes = Decision.objects.filter(batch=OuterRef("pk")).values("batch").annotate(size=Count("pk")).values("size")
        return visible_batches(request.user).annotate(size=Subquery(sizes))

    @admin.display(description="decisions")
    def size(self, batch: Any) -> str:
        return f"{batch.size or 0:,}"

    def state(self, batch: Batch) -> str:
        return f"Undone by {batch.undone_by}" if batch.undone_by else "Applied"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Batches"})

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        if not (request.user.has_perm(DECIDING) if request.method == "POST" else self.has_view_permission(request)):
            raise PermissionDenied
        if (batch := self.get_object(request, object_id)) is None:
            raise Http404
        if request.method == "POST":
            if "undo" in request.POST:
                undo_batch(batch, signed_in(request))
                messages.success(request, "The batch is undone. What was decided before it holds again.")
            elif "restore" in request.POST:
                redo_batch(batch, signed_in(request))
                messages.success(request, "The batch is restored.")
            return redirect(request.path)
        decisions = batch.decisions.select_related("concept").order_by("pk")
        page = Paginator(decisions, DECISIONS_ON_A_PAGE).get_page(request.GET.get("page"))
        sections = visible_sections(request.user).filter(item__key__in=[it.key_id for it in page])
        sections = sections.select_related("item", "edition__manual").defer("html", "item__text", "edition__matches")
        latest = {it.item.key_id: it for it in sections.order_by("-edition__partial", "edition__rank")}
        totals = batch.decisions.values("concept__label", "concept__slug", "verdict", "for_chapter")
        imports = DraftBatch.objects.filter(batch=batch, user=signed_in(request), content__has_key="entries")
        return admin_page(
            self,
            request,
            "admin/bulk/batch.html",
            title=str(batch),
            batch=batch,
            totals=totals.annotate(count=Count("pk")).order_by("concept__label", "-verdict", "-for_chapter"),
            page=page,
            rows=[(it, latest.get(it.key_id)) for it in page],
            draft=imports.values_list("pk", flat=True).first(),
        )
