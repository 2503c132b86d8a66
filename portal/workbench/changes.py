"""The admin's Changes: who changed what, the proposals that await review, and reverting."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Case, Count, QuerySet, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from core.admin import ReadOnly, admin_page, signed_in
from core.errors import Refusal
from core.models import HistoryEntry
from core.parameters import number_in
from ontology import changes
from ontology.graph import Node
from ontology.models import Change, ConceptEdit, ReviewPolicy
from ontology.revisions import current_graph
from portal.workbench.change_details import ChangeDetails
from portal.workbench.effect import effect_of
from search.backends.base import SearchUnavailable

STATES = {"proposed": "Awaiting review", "applied": "Applied", "declined": "Declined"}


def _concept_asked_for(request: HttpRequest) -> Node | None:
    if "concept" not in request.GET:
        return None
    graph, pk = current_graph(), number_in(request, "concept") or 0
    if (node := graph.nodes.get(pk) or graph.deprecated.get(pk)) is None:
        raise Http404
    return node


def _text_of(request: HttpRequest, if_empty: str = "") -> str:
    errors = {"required": if_empty, "max_length": f"A comment can have {changes.LONGEST_COMMENT:,} characters at most."}
    field = forms.CharField(required=bool(if_empty), max_length=changes.LONGEST_COMMENT, error_messages=errors)
    try:
        return str(field.clean(request.POST.get("text", "").replace("\r\n", "\n")))
    except forms.ValidationError as error:
        raise Refusal(error.messages[0]) from error


def _may_apply(request: HttpRequest, change: Change, reverting: bool = False) -> bool:
    return request.user.has_perms(changes.permissions_for(change, reverting))


def _may_discuss(request: HttpRequest, change: Change) -> bool:
    """And so decline it."""
    user = request.user
    return change.author == user or user.has_perm("ontology.change_concept") or _may_apply(request, change)


def _button(action: Callable[[HttpRequest, Change], str]) -> Callable[[HttpRequest, Change], HttpResponse]:
    """It acts, and goes back to the change's page to say how that went."""

    @require_POST
    @wraps(action)
    def view(request: HttpRequest, change: Change) -> HttpResponse:
        try:
            messages.success(request, action(request, change))
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect("admin:ontology_change_change", change.pk)

    return view


@_button
def _approve(request: HttpRequest, change: Change) -> str:
    if not _may_apply(request, change):
        raise PermissionDenied
    edits, seen = None, request.POST.get("seen", "")
    if (details := ChangeDetails(change)).lacks_facet:
        if request.POST.get("facet") not in current_graph().facets.values():
            raise Refusal("Choose the facet that this term belongs in.")
        edits = details.in_facet(request.POST["facet"])
    change = changes.approve(change, signed_in(request), edits, int(seen[:18]) if seen.isdecimal() else None)
    if change.state == Change.State.PROPOSED:
        return "You have approved it. It is applied once a second expert has too."
    return "The change is applied. The sections that it affects are being retagged."


@_button
def _decline(request: HttpRequest, change: Change) -> str:
    if not _may_discuss(request, change):
        raise PermissionDenied
    if_empty = "" if change.author == request.user else f"Write a comment to tell {change.who} why it is declined."
    changes.decline(change, signed_in(request), _text_of(request, if_empty))
    return "The proposal is declined. The ontology is as it was."


@_button
def _comment(request: HttpRequest, change: Change) -> str:
    if not _may_discuss(request, change):
        raise PermissionDenied
    changes.add_comment(change, signed_in(request), _text_of(request, "Write your comment first."))
    return "Your comment is added."


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(STATES.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Change]) -> QuerySet[Change]:
        return queryset.filter(state=self.value()) if self.value() in STATES else queryset


class ConceptFilter(admin.SimpleListFilter):
    """It is offered only once a concept's page has led here."""

    title = parameter_name = "concept"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(node.id), node.label)] if (node := _concept_asked_for(request)) else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Change]) -> QuerySet[Change]:
        node = _concept_asked_for(request)
        assert node is not None
        return queryset.filter(pk__in=ConceptEdit.objects.filter(iri=node.term.iri).values("change"))


@admin.register(Change)
class ChangeAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["what", "status", "author_name", "when", "comment_count"]
    list_display_links = None
    list_filter = [ConceptFilter, StateFilter, "origin", ("created", admin.DateFieldListFilter)]
    search_fields = ["summary", "note", "who", "decided_by"]
    sortable_by = ["author_name", "when"]
    show_facets = admin.ShowFacets.NEVER
    change_list_template = "admin/ontology/changes/list.html"
    actions = None

    def has_view_permission(self, request: HttpRequest, obj: Change | None = None) -> bool:
        return any(request.user.has_perm(f"ontology.{verb}_concept") for verb in ("view", "change"))

    def get_queryset(self, request: HttpRequest) -> QuerySet[Change]:
        return Change.objects.annotate(comment_count=Count("comments"))

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return [Case(When(state=Change.State.PROPOSED, then=0), default=1), "-pk"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Change], search_term: str
    ) -> tuple[QuerySet[Change], bool]:
        found, _ = super().get_search_results(request, queryset, search_term)
        if iris := [node.term.iri for node in current_graph().named(search_term)]:
            found |= queryset.filter(pk__in=ConceptEdit.objects.filter(iri__in=iris).values("change"))
        return found, False

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        if (node := _concept_asked_for(request)) is None:
            return self.list_display
        rows = {row.change_id: row for row in ConceptEdit.objects.filter(iri=node.term.iri)}

        @admin.display(description="to this concept")
        def to_concept(change: Change) -> str:
            edit = rows[change.pk].edit
            url = reverse("admin:ontology_change_change", args=[change.pk], query={"concept": node.id})
            within = format_html('<br><span class="quiet">{}</span>', change.summary)
            return format_html(
                '<a href="{}">{}</a>{}', url, edit.summary, within if edit.summary != str(change) else ""
            )

        return [to_concept, *self.list_display[1:]]

    def what(self, change: Change) -> str:
        return format_html('<a href="{}">{}</a>', reverse("admin:ontology_change_change", args=[change.pk]), change)

    @admin.display(description="state")
    def status(self, change: Change) -> str:
        return format_html('<span class="flag {}">{}</span>', change.state, STATES[change.state])

    @admin.display(description="who", ordering="who")
    def author_name(self, change: Change) -> str:
        return change.who

    @admin.display(ordering="created")
    def when(self, change: Change) -> Any:
        return change.created

    @admin.display(description="comments")
    def comment_count(self, change: Any) -> Any:
        return change.comment_count or ""

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        concept = _concept_asked_for(request)
        context = {
            "title": f"History of “{concept.label}”" if concept else "Changes to the ontology",
            "concept": concept,
            "second_expert": changes.needs_second_expert(),
        }
        return super().changelist_view(request, context)

    def get_urls(self) -> list[URLPattern]:
        views = {
            "change": self.details_view,
            "effect": self.effect_view,
            "approve": _approve,
            "decline": _decline,
            "comment": _comment,
            "revert": self.revert_view,
        }
        return [
            path("", self.admin_site.admin_view(self.changelist_view), name="ontology_change_changelist"),
            *(
                path(f"<int:pk>/{name}/", self._of_one(it), name=f"ontology_change_{name}")
                for name, it in views.items()
            ),
        ]

    def _of_one(self, view: Callable[[HttpRequest, Change], HttpResponse]) -> Callable[..., HttpResponse]:
        def guarded(request: HttpRequest, pk: int) -> HttpResponse:
            if not self.has_view_permission(request):
                raise PermissionDenied
            return view(request, get_object_or_404(Change, pk=pk))

        return self.admin_site.admin_view(guarded)

    def _page(self, request: HttpRequest, template: str, details: ChangeDetails, **context: Any) -> HttpResponse:
        concept, asked = _concept_asked_for(request), request.GET
        sought = asked.get("q", "").replace("\0", "").strip()
        context |= details.page(asked.get("page"), asked.get("kind", ""), sought, concept.term.iri if concept else "")
        context |= {"change": details.change, "details": details, "second_expert": changes.needs_second_expert()}
        return admin_page(self, request, template, concept=concept, **context, **details.outlook())

    def details_view(self, request: HttpRequest, change: Change) -> HttpResponse:
        details = ChangeDetails(change)
        context: dict[str, Any] = {"title": change.summary, "state": STATES[change.state]}
        if change.state == Change.State.PROPOSED and _may_apply(request, change):
            context |= {"may_approve": True, "editor": _editor_of(details), "facets": current_graph().facets.values()}
        elif change.state == Change.State.APPLIED:
            context["reversal"] = change.standing_reversal()
            context["may_revert"] = details.size and not context["reversal"] and _may_apply(request, change, True)
        context |= {"may_discuss": _may_discuss(request, change), "longest_comment": changes.LONGEST_COMMENT}
        return self._page(request, "admin/ontology/changes/change.html", details, **context)

    def revert_view(self, request: HttpRequest, change: Change) -> HttpResponse:
        if not _may_apply(request, change, reverting=True):
            raise PermissionDenied
        try:
            changes.check_revertible(change)
            if request.method != "POST":
                details = ChangeDetails(change, reverting=True)
                return self._page(request, "admin/ontology/changes/revert.html", details, title="Revert this change?")
            change = changes.revert(change, signed_in(request), _text_of(request))
            is_done = change.state == Change.State.APPLIED
            messages.success(request, "The change is reverted." if is_done else "Reverting awaits a second expert.")
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect("admin:ontology_change_change", change.pk)

    def effect_view(self, request: HttpRequest, change: Change) -> HttpResponse:
        context: dict[str, Any] = {"change": change}
        try:
            context["effect"] = effect_of(ChangeDetails(change, "reverting" in request.GET).plan(), request.user)
        except SearchUnavailable:
            context["problem"] = "Search is unavailable for now, so the effect cannot be worked out."
        except Refusal as refusal:
            context["problem"] = f"It cannot be done as things are now. {refusal}"
        if "HX-Request" in request.headers:
            return render(request, "admin/ontology/changes/effect.html", context)
        return admin_page(
            self, request, "admin/ontology/changes/effect_page.html", title="Effect on sections", **context
        )


def _editor_of(details: ChangeDetails) -> str | None:
    """The editor takes one concept at a time."""
    if not (edit := details.only_edit) or not edit.after or edit.after.deprecated:
        return None
    query = {"change": details.change.pk}
    if node := current_graph().by_iri.get(edit.term.iri):
        return reverse("admin:ontology_concept_change", args=[node.id], query=query)
    return None if edit.before else reverse("admin:ontology_concept_add", query=query)


@admin.register(ReviewPolicy)
class ReviewPolicyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.changelist_view), name="ontology_reviewpolicy_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        if request.method == "POST":
            changes.require_second_expert("second_expert" in request.POST, signed_in(request))
            messages.success(request, "The review policy is saved.")
            return redirect(request.path)
        context = {
            "second_expert": changes.needs_second_expert(),
            "entries": HistoryEntry.objects.filter(model=self.opts.label_lower).order_by("-pk")[:20],
        }
        return admin_page(self, request, "admin/ontology/changes/policy.html", title="Review policy", **context)
