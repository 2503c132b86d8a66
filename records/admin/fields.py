"""Editing fields and groups, and trying a field before it is saved."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from core.admin import signed_in
from core.errors import Refusal
from core.visibility import visible_to
from records.admin.acting import refusals_shown, uploaded
from records.admin.field_forms import FieldForm, GroupForm
from records.admin.pages import page
from records.extraction.checking import check_field
from records.extraction.engine import extract
from records.extraction.fields import KINDS, ExtractionOntology, Field
from records.extraction.files import LARGEST_FILE, read_ontology, write_ontology
from records.extraction.ready import READY
from records.models import Gap, StoredField
from records.values import editing
from records.values.schema import Schema, current_schema, lookup_for, value_model
from tagging.passages import marked_in

LIST = "admin:records_storedfield_changelist"
MOST_SHOWN = 50


def overview(request: HttpRequest) -> HttpResponse:
    shown = Gap.objects.filter(item__collection__in=visible_to(request.user))
    schema, gaps = current_schema(), dict(shown.values_list("field").annotate(Count("pk")))
    rows = [(pk, it, KINDS[it.kind], gaps.get(pk, 0), _has_its_column(pk, schema)) for pk, it in schema.fields.items()]
    ready = [it for it in READY.values() if it.name not in schema.ids]
    return page(request, "fields", title="Fields", rows=rows, groups=schema.groups.items(), ready=ready)


def _has_its_column(pk: int, schema: Schema) -> bool:
    register = schema.stored[pk].register
    return not register or schema.fields[pk].column in register.columns


def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    schema, trial = current_schema(), None
    if pk and pk not in schema.fields:
        raise Http404
    form = FieldForm(request.POST or None, schema.fields[pk] if pk else Field(""), schema.graph)
    if form.is_bound and form.is_valid():
        try:
            if "try" not in request.POST:
                editing.save_field(form.as_field(), signed_in(request), pk, form.cleaned_data["seen"])
                messages.success(
                    request, f"“{form.cleaned_data['name']}” is saved, and its values are being extracted."
                )
                return redirect(LIST)
            trial = _trial(form.as_field(), form.cleaned_data["text"].replace("\r\n", "\n"), pk, schema)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    title = f"Field: {schema.fields[pk].name}" if pk else "New field"
    return page(request, "field", title=title, form=form, trial=trial, pk=pk)


def _trial(field: Field, text: str, pk: int | None, schema: Schema) -> list[dict[str, Any]]:
    """Beside the other fields, which may take a value from it."""
    check_field(field)
    others = [it for other, it in schema.fields.items() if other != pk and it.name != field.name]
    is_renamed = pk and schema.fields[pk].name != field.name
    ontology = (
        replace(schema.ontology, fields=(*others, field)) if not is_renamed else ExtractionOntology((*others, field))
    )
    ontology = ontology.for_sections() if field.applies_to == "manuals" else ontology.for_types(field.content_types)
    lookups = {name: it for name, it in schema.lookups().items() if name != field.name}
    if lookup := lookup_for(field, editing.register_of(field), schema.graph):
        lookups[field.name] = lookup
    return [
        {
            "value": it,
            "is_applied": it.probability >= field.threshold and not it.candidates,
            "passages": [marked_in(text, start, end) for start, end, _ in it.mentions[:3]],
        }
        for it in extract(text, ontology, lookups, value_model())
        if it.field == field.name
    ][:MOST_SHOWN]


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    with refusals_shown(request):
        editing.delete_field(stored := get_object_or_404(StoredField, pk=pk), signed_in(request))
        messages.success(request, f"“{stored}” is deleted. Decisions on it hold again for a new field of that name.")
    return redirect(LIST)


@require_POST
def add_ready(request: HttpRequest) -> HttpResponse:
    if not (field := READY.get(request.POST.get("kind", ""))):
        raise Http404
    with refusals_shown(request):
        editing.save_field(field, signed_in(request))
        messages.success(request, f"“{field.name}” is added, and its values are being extracted.")
    return redirect(LIST)


def edit_group(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    groups = current_schema().groups
    if pk and pk not in groups:
        raise Http404
    if pk and "delete" in request.POST:
        editing.delete_group(pk, signed_in(request))
        return redirect(LIST)
    if (form := GroupForm(request.POST or None, groups.get(pk or 0))).is_valid():
        try:
            editing.save_group(form.as_group(), signed_in(request), pk)
            return redirect(LIST)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return page(request, "group", title=f"Group: {groups[pk].name}" if pk else "New group", form=form, pk=pk)


@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    with refusals_shown(request):
        ontology = read_ontology(*uploaded(request, LARGEST_FILE))
        messages.success(request, f"{editing.import_fields(ontology, signed_in(request))}.")
    return redirect(LIST)


def download(request: HttpRequest) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, "fields.yaml")}
    return HttpResponse(write_ontology(current_schema().ontology), "application/yaml; charset=utf-8", headers=headers)
