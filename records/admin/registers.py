"""Uploading registers, and looking at their rows."""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from core.admin import signed_in
from core.errors import Refusal
from core.jobs.queue import enqueue
from core.jobs.uploads import file_in, keep_upload
from records.admin.acting import refusals_shown, uploaded
from records.admin.pages import page
from records.models import Register
from records.registers import LONGEST_NAME, MOST_BYTES, delete_register, name_for, prepare_import

LIST = "admin:records_register_changelist"
ON_A_PAGE = 50
PREVIEWED = 8  # rows
NO_KEY = "(none)"


class ImportForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME, help_text="A register of this name is brought up to date.")
    key_column = forms.CharField(
        required=False, help_text=f"The column that identifies a row, or {NO_KEY}. Empty to have it found."
    )
    sheet = forms.CharField(required=False, help_text="Empty for the fullest.")
    header_line = forms.IntegerField(
        required=False, min_value=1, help_text="Where the header starts. Empty to have it found."
    )
    header_rows = forms.TypedChoiceField(
        choices=[(1, "One"), (2, "Two")], coerce=int, help_text="If you give the line."
    )
    file_name = forms.CharField(widget=forms.HiddenInput)
    upload = forms.RegexField(re.compile(r"^uploads/[0-9a-f]{32}$"), widget=forms.HiddenInput)


def overview(request: HttpRequest) -> HttpResponse:
    return page(request, "registers", title="Registers", registers=Register.objects.all())


def upload(request: HttpRequest) -> HttpResponse:
    """The file is kept while its preview is looked at."""
    if "upload" in request.POST:
        return _preview(request, ImportForm(request.POST))
    with refusals_shown(request):
        data, name = uploaded(request, MOST_BYTES)
        given = {
            "name": request.POST.get("name") or name_for(name),
            "header_rows": 1,
            "file_name": name,
            "upload": keep_upload(ContentFile(data)),
        }
        return _preview(request, ImportForm(given))
    return redirect(LIST)


def _preview(request: HttpRequest, form: ImportForm) -> HttpResponse:
    context: dict[str, Any] = {"title": "Import a register", "form": form}
    if form.is_valid():
        key = form.cleaned_data["key_column"]
        options: dict[str, Any] = form.cleaned_data | {"key_column": "" if key == NO_KEY else key or None}
        if "import" in request.POST:
            return redirect(
                "admin:job_progress",
                enqueue("import_register", f"Import {options['name']}", options, signed_in(request)).pk,
            )
        try:
            with default_storage.open(file_in(options.pop("upload"))) as file:
                planned = prepare_import(file.read(), **options)
            context |= {
                "planned": planned,
                "rows": [[row.get(it, "") for it in planned.columns] for row in planned.rows[:PREVIEWED]],
            }
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        except FileNotFoundError:
            form.add_error(None, "That upload has been imported already. Upload the file again.")
    return page(request, "register_preview", **context)


def rows(request: HttpRequest, pk: int) -> HttpResponse:
    register, sought = get_object_or_404(Register, pk=pk), request.GET.get("q", "").replace("\0", "")[:200]
    found = register.present_rows
    for word in sought.casefold().split()[:10]:
        found = found.filter(text__contains=word)
    listed = Paginator(found.values_list("cells", flat=True), ON_A_PAGE).get_page(request.GET.get("page"))
    cells = [[row.get(it, "") for it in register.columns] for row in listed]
    return page(request, "register", title=register.name, register=register, sought=sought, page=listed, rows=cells)


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    register = get_object_or_404(Register, pk=pk)
    if request.method != "POST":
        question = f"Delete the register “{register}” and its {register.size:,} rows?"
        return page(request, "confirm", title="Delete a register", question=question)
    with refusals_shown(request):
        delete_register(register, signed_in(request))
        messages.success(request, f"“{register}” is deleted.")
    return redirect(LIST)
