"""Looking a draft over: its outline beside the source page, its import report, and publishing it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from html import escape
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.safestring import SafeString
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from core.admin import admin_page, signed_in
from core.errors import Refusal
from core.models import Collection
from core.visibility import visible_to
from manuals.contents import section_choices
from manuals.display import displayed
from manuals.models import Draft, Edition, SourceFile
from manuals.outline_editing import CHANGES, change_outline, settled_document
from manuals.pictures import page_picture
from manuals.publishing import chapter_changes, discard_draft, publish_edition
from manuals.reading import reshaping
from manuals.reading.blocks import Block, Document
from manuals.reading.outline import Part, outline
from manuals.reading.report import report_on
from manuals.reading.sanitising import sanitise


class PlaceForm(forms.Form):
    file = forms.IntegerField(required=False)
    at = forms.IntegerField(required=False, min_value=0)
    page = forms.IntegerField(required=False, min_value=1)


class ChangeForm(forms.Form):
    file = forms.IntegerField()
    at = forms.IntegerField(min_value=0)
    seen = forms.IntegerField()
    change = forms.ChoiceField(choices=[(name, name) for name in CHANGES])
    number = forms.CharField(required=False, max_length=60)
    title = forms.CharField(required=False, max_length=500)

    def clean(self) -> None:
        if self.cleaned_data.get("change") == "rename" and not self.cleaned_data.get("title"):
            raise forms.ValidationError("A section needs a title.")


@dataclass
class ShownBlock:
    at: int
    html: SafeString
    can_be_heading: bool


class DraftAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["manual", "kind", "files"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Draft]:
        drafts = Draft.objects.filter(collection__in=visible_to(request.user).filter(status=Collection.Status.DRAFT))
        # Who may only add manuals may not change one that is published.
        drafts = drafts if request.user.has_perm("manuals.change_manual") else drafts.filter(base=None)
        return drafts.select_related("manual").prefetch_related("sources")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("manuals.add_manual") or request.user.has_perm("manuals.change_manual")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def files(self, draft: Draft) -> str:
        return ", ".join(source.name for source in draft.sources.all())

    def get_urls(self) -> list[URLPattern]:
        picture = cache_control(private=True, max_age=3600)(self.page_view)
        return [
            self.url_for("outline", self.outline_view),
            self.url_for("reshape", require_POST(self.reshape_view)),
            self.url_for("page", picture, "<int:file>/<int:number>.png", cacheable=True),
            self.url_for("report", self.report_view),
            self.url_for("publish", require_POST(self.publish_view)),
            self.url_for("discard", self.discard_view),
            *super().get_urls(),
        ]

    def url_for(self, name: str, view: Callable[..., HttpResponse], rest: str = "", **options: Any) -> URLPattern:
        guarded = self.admin_site.admin_view(self._on_draft(view), **options)
        return path(f"<int:pk>/{name}/{rest}", guarded, name=f"draft_{name}")

    def _on_draft(self, view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        @wraps(view)
        def found(request: HttpRequest, pk: int, **more: Any) -> HttpResponse:
            if not self.has_change_permission(request):
                raise PermissionDenied
            if (draft := self.get_queryset(request).filter(pk=pk).first()) is None:
                messages.warning(request, "That draft has been published or discarded.")
                return redirect("admin:manuals_draft_changelist")
            try:
                return view(request, draft, **more)
            except Refusal as refusal:
                messages.error(request, str(refusal))
                return redirect(_address(draft, request.POST.get("file", ""), request.POST.get("at", "")))

        return found

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not object_id.isdecimal():
            raise Http404
        return redirect("admin:draft_outline", object_id)

    def draft_page(self, request: HttpRequest, draft: Edition, template: str, **context: Any) -> HttpResponse:
        notes = chapter_changes(draft)[1] if draft.partial else []
        warnings = sum(len(source.warnings) for source in draft.sources.all())
        context |= {"draft": draft, "notes": notes, "warning_count": warnings, "is_nav_sidebar_enabled": False}
        return admin_page(self, request, f"admin/drafts/{template}.html", title=f"Draft of {draft.manual}", **context)

    def outline_view(self, request: HttpRequest, draft: Edition) -> HttpResponse:
        if not draft.from_blocks:
            return self.draft_page(request, draft, "edited", sections=section_choices(draft))
        form = PlaceForm(request.GET)
        form.is_valid()
        sources = list(draft.sources.all())
        source = next((source for source in sources if source.pk == form.cleaned_data.get("file")), sources[0])
        document = settled_document(source.reading)
        parts = outline(document.blocks, source.cover_title, with_excluded=True)
        part = next(part for part in reversed(parts) if part.start <= (form.cleaned_data.get("at") or 0))
        page = min(form.cleaned_data.get("page") or part.page or 1, len(document.page_labels)) if source.is_pdf else 0
        heading = document.blocks[part.start]
        return self.draft_page(
            request,
            draft,
            "outline",
            sources=sources,
            source=source,
            outline=_outline_html(source, parts, part),
            part=part,
            heading=heading,
            can_demote=reshaping.can_demote(document.blocks, part.start),
            blocks=[_shown(source, at, block) for at, block in enumerate(part.body, part.start + 1)],
            page=page,
            page_count=len(document.page_labels),
            box=",".join(map(str, heading.box)) if heading.box and heading.page == page else "",
        )

    def reshape_view(self, request: HttpRequest, draft: Edition) -> HttpResponse:
        form = ChangeForm(request.POST)
        if not form.is_valid():
            raise Refusal(" ".join(str(error) for errors in form.errors.values() for error in errors))
        file, change, at, seen = (form.cleaned_data[name] for name in ("file", "change", "at", "seen"))
        details = {
            name: " ".join(form.cleaned_data[name].split()) for name in ("number", "title") if change == "rename"
        }
        at = change_outline(draft, file, change, at, signed_in(request), seen=seen, **details)
        return redirect(_address(draft, file, at))

    def page_view(self, request: HttpRequest, draft: Edition, file: int, number: int) -> HttpResponse:
        source = get_object_or_404(draft.sources, pk=file)
        try:
            left, top, right, bottom = (min(abs(float(side)), 20_000) for side in request.GET["box"].split(","))
            box = (left, top, right, bottom) if left < right and top < bottom else None
        except (KeyError, ValueError):
            box = None
        try:
            return HttpResponse(page_picture(source, number, box), content_type="image/png")
        except Refusal as refusal:
            raise Http404 from refusal

    def report_view(self, request: HttpRequest, draft: Edition) -> HttpResponse:
        reports = [(source, report_on(Document.from_json(source.reading.document))) for source in draft.sources.all()]
        return self.draft_page(request, draft, "report", reports=reports)

    def publish_view(self, request: HttpRequest, draft: Edition) -> HttpResponse:
        if draft.base:  # it is published from the page that shows what changes
            return redirect("admin:draft_changes", draft.pk)
        publish_edition(draft, signed_in(request))
        messages.success(request, "Published.")
        return redirect(draft.manual)

    def discard_view(self, request: HttpRequest, draft: Edition) -> HttpResponse:
        if request.method != "POST":
            return self.draft_page(request, draft, "discard")
        done = f"Discarded the draft of “{draft.manual}”."
        discard_draft(draft, signed_in(request))
        messages.success(request, done)
        return redirect("admin:manuals_draft_changelist")


def _address(draft: Edition, file: object, at: object) -> str:
    return reverse("admin:draft_outline", args=[draft.pk], query={"file": str(file), "at": str(at)})


def _shown(source: SourceFile, at: int, block: Block) -> ShownBlock:
    return ShownBlock(at, displayed(sanitise(block.html), source.pk), reshaping.can_be_heading(block))


def _outline_html(source: SourceFile, parts: list[Part], current: Part) -> SafeString:
    """Thousands of nested links, which a template would be slow to write."""
    pieces, depth = [], 0
    for part in parts:
        pieces.append("<ol>" if part.depth > depth else "</li>" + "</ol></li>" * (depth - part.depth))
        depth = part.depth
        words = f'<span class="number">{escape(part.number)}</span> {escape(part.title)}'
        here = ' aria-current="true"' if part is current else ""
        words = f"<del>{words}</del>" if part.excluded else words
        pieces.append(f'<li><a href="?file={source.pk}&amp;at={part.start}"{here}>{words}</a>')
    return SafeString("".join(pieces) + "</li></ol>" * depth)
