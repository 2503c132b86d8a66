"""Correcting, writing, moving and deleting sections by hand, and reviewing what could not be carried over."""

import hashlib
from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse

from core.admin import admin_page, signed_in
from core.attachments import attached_to
from core.errors import Refusal
from manuals.admin.librarians import ForLibrarians
from manuals.admin.rich_text import RichText
from manuals.catalogue import visible_editions, visible_sections
from manuals.comparing.redline import redline
from manuals.contents import section_choices
from manuals.correcting import (
    Content,
    correct_section,
    delete_section,
    move_section,
    settle_review,
    snapshot,
    write_section,
)
from manuals.display import displayed, with_addresses, without_addresses
from manuals.models import Edit, EditReview, Section

PLACES = [("after", "After"), ("before", "Before"), ("inside", "As the last subsection of")]


class ReasonForm(forms.Form):
    reason = forms.CharField(required=False, max_length=500, widget=forms.TextInput({"class": "vTextField"}))


class ContentForm(ReasonForm):
    number = forms.CharField(required=False, max_length=60)
    title = forms.CharField(max_length=500, widget=forms.TextInput({"class": "vTextField"}))
    html = forms.CharField(label="Text", required=False, widget=RichText)
    seen = forms.CharField(required=False, widget=forms.HiddenInput)
    field_order = ["number", "title", "html", "reason"]

    @property
    def content(self) -> Content:
        number, title = (" ".join(self.cleaned_data[name].split()) for name in ("number", "title"))
        return Content(number, title, without_addresses(self.cleaned_data["html"]).replace("\r\n", "\n"))


class PlaceForm(ReasonForm):
    where = forms.ChoiceField(label="Put it", choices=PLACES)
    beside = forms.TypedChoiceField(label="Section", coerce=int)
    field_order = ["where", "beside"]

    def __init__(self, section: Section, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["beside"] = section.pk
        self.fields["beside"].choices = section_choices(section.edition)  # type: ignore[attr-defined]

    @property
    def place(self) -> tuple[Section, Any]:
        return Section.objects.get(pk=self.cleaned_data["beside"]), self.cleaned_data["where"]


class NewSectionForm(ContentForm, PlaceForm):
    field_order = ["where", "beside", *ContentForm.field_order]


@admin.register(Section)
class SectionAdmin(ForLibrarians):
    """Its pages are reached from the section's own."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        views = {
            "edit": self.edit,
            "write": self.write,
            "move": self.move,
            "delete": self.delete,
            "history": self.history,
        }
        return [
            path(f"<int:pk>/{name}/", self.admin_site.admin_view(self._on_section(view)), name=f"section_{name}")
            for name, view in views.items()
        ]

    def _on_section(self, view: Callable[[HttpRequest, Section], HttpResponse]) -> Callable[..., HttpResponse]:
        def found(request: HttpRequest, pk: int) -> HttpResponse:
            if not self.has_change_permission(request):
                raise PermissionDenied
            return view(request, get_object_or_404(visible_sections(request.user), pk=pk, edition__partial=False))

        return found

    def _form_page(
        self, request: HttpRequest, section: Section, form: forms.Form, act: Callable[[], str], **context: Any
    ) -> HttpResponse:
        """`act` makes the change and gives the address to go to. If it is refused, what was typed stays in the form."""
        if form.is_valid():
            try:
                return redirect(act())
            except Refusal as refusal:
                form.add_error(None, str(refusal))
        return admin_page(self, request, "admin/sections/form.html", section=section, form=form, **context)

    def edit(self, request: HttpRequest, section: Section) -> HttpResponse:
        seen = hashlib.sha256(repr(snapshot(section)).encode()).hexdigest()
        start = _version(section, request.GET.get("version", ""))
        initial = {**start, "html": with_addresses(start["html"], section.source_id), "seen": seen}
        form = ContentForm(_posted(request), initial=initial)

        def correct() -> str:
            if form.cleaned_data["seen"] != seen:
                raise Refusal("Someone else has changed this section since you opened it. Open it again.")
            correct_section(section, form.content, signed_in(request), form.cleaned_data["reason"])
            messages.success(request, "Your correction is published.")
            return section.pinned_url

        return self._form_page(request, section, form, correct, title=f"Correct {section}", button="Save")

    def write(self, request: HttpRequest, section: Section) -> HttpResponse:
        form = NewSectionForm(section, _posted(request))

        def write() -> str:
            return write_section(*form.place, form.content, signed_in(request), form.cleaned_data["reason"]).pinned_url

        return self._form_page(request, section, form, write, title="Write a section", button="Save")

    def move(self, request: HttpRequest, section: Section) -> HttpResponse:
        form = PlaceForm(section, _posted(request))

        def move() -> str:
            move_section(section, *form.place, signed_in(request), form.cleaned_data["reason"])
            return section.pinned_url

        note = "Its subsections move with it. No number changes."
        return self._form_page(request, section, form, move, title=f"Move {section}", button="Move", note=note)

    def delete(self, request: HttpRequest, section: Section) -> HttpResponse:
        form = ReasonForm(_posted(request))

        def delete() -> str:
            delete_section(section, signed_in(request), form.cleaned_data["reason"])
            messages.success(request, f"Deleted “{section}”.")
            return section.edition.get_absolute_url()

        below = section.with_subsections().count() - 1
        note = f"This deletes it from the {section.edition.label}" + (f", and the {below} below it." if below else ".")
        if attached := attached_to(list(section.with_subsections().values_list("item__key", flat=True))):
            note += f" These will no longer apply there: {'; '.join(it for some in attached.values() for it in some)}."
        return self._form_page(request, section, form, delete, title=f"Delete {section}", button="Delete", note=note)

    def history(self, request: HttpRequest, section: Section) -> HttpResponse:
        edits = [(edit, _redline(edit, section.source_id)) for edit in section.item.key.edits.select_related("edition")]
        context = {"title": f"History of {section}", "section": section, "edits": edits}
        return admin_page(self, request, "admin/sections/history.html", **context)


def _posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def _version(section: Section, name: str) -> dict[str, str]:
    edit = section.item.key.edits.filter(pk=name).first() if name.isdecimal() else None
    return (section.imported if name == "imported" else edit.after if edit else None) or snapshot(section)


def _redline(edit: Edit, source: int) -> str:
    return displayed(redline(edit.before.get("html", ""), edit.after.get("html", "")), source)


@admin.register(EditReview)
class EditReviewAdmin(ForLibrarians):
    list_display = ["edit", "manual", "edition", "cause"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[EditReview]:
        waiting = EditReview.objects.filter(settled=False, edition__in=visible_editions(request.user))
        return waiting.select_related("edit", "edition__manual")

    def manual(self, review: EditReview) -> str:
        return str(review.edition.manual)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        review = get_object_or_404(self.get_queryset(request), pk=object_id if object_id.isdecimal() else None)
        if request.method == "POST":
            settle_review(review, signed_in(request))
            return redirect(reverse("admin:manuals_editreview_changelist"))
        twins = Section.objects.filter(item__key=review.edit.key_id)
        earlier, section = twins.exclude(edition=review.edition).last(), twins.filter(edition=review.edition).first()
        context = {
            "review": review,
            "section": section,
            "redline": _redline(review.edit, earlier.source_id if earlier else 0),
        }
        return admin_page(self, request, "admin/sections/review.html", title="Review a correction", **context)
