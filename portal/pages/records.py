"""A record's page, its original file, and a librarian's decisions on its values."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from core.admin import signed_in
from core.errors import Refusal
from ontology.revisions import current_graph
from portal.pages.files import stored_file
from portal.pages.tags import tags_of
from portal.pages.values import values_of
from records.catalogue import visible_records
from records.models import Record
from records.models.values import LONGEST_VALUE
from records.values.deciding import Word, decide_values, typed_value
from records.values.resolving import Verdict
from records.values.schema import current_schema
from search.state import SearchState

MOST_TWINS = 5


class ValueForm(forms.Form):
    field = forms.IntegerField()
    verdict = forms.ChoiceField(choices=[*Verdict.choices, ("typed", "typed")])
    text = forms.CharField(required=False, max_length=LONGEST_VALUE)
    entry = forms.RegexField(r"^[rc][0-9]{1,15}$", required=False)
    instead_of = forms.CharField(required=False, max_length=LONGEST_VALUE)
    typed = forms.CharField(required=False, max_length=LONGEST_VALUE)


def find_record(request: HttpRequest, key: str) -> Record:
    return get_object_or_404(visible_records(request.user).select_related("item", "record_set"), item__key=key)


@require_safe
def record(request: HttpRequest, key: str) -> HttpResponse:
    visible = visible_records(request.user)
    if not request.user.is_authenticated and not visible.filter(item__key=key).exists():
        return redirect_to_login(request.get_full_path())  # whether or not there is one
    found = find_record(request, key)
    twins = visible.filter(wording=found.wording).exclude(pk=found.pk).select_related("item").only("name", "item__key")
    context = {
        "record": found,
        "state": SearchState(in_records=True),
        "twins": twins.order_by("name")[:MOST_TWINS],
        "tags": tags_of(found, [key], current_graph()),
        "fields": values_of(found, request.user.has_perm("tagging.add_decision")),
    }
    return render(request, "record.html", context)


@require_safe
def original(request: HttpRequest, key: str) -> HttpResponseBase:
    found = find_record(request, key)
    return stored_file(found.original, found.file_name, as_attachment=not found.name.lower().endswith(".pdf"))


@require_POST
@permission_required("tagging.add_decision", raise_exception=True)
def decide(request: HttpRequest, key: str) -> HttpResponse:
    found, form, schema = find_record(request, key), ValueForm(request.POST), current_schema()
    try:
        if not form.is_valid() or (pk := form.cleaned_data["field"]) not in schema.fields:
            raise Refusal("That field has been deleted, or the value cannot be stored.")
        word = Word(*map(form.cleaned_data.__getitem__, Word._fields))
        if word.verdict == "typed" or (word.verdict == Verdict.YES and not word.text):
            word = typed_value(form.cleaned_data["typed"], pk, schema)
        subject = f"“{word.text or 'any other value'}” as “{schema.fields[pk].name}” of “{found}”"
        summary = f"Decided on {subject}: {Verdict(word.verdict).label}"
        decide_values(found.item, pk, [word], signed_in(request), summary)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(found)


urlpatterns = [
    path("records/<slug:key>/", record, name="record"),
    path("records/<slug:key>/file/", original, name="record_file"),
    path("records/<slug:key>/values/", decide, name="decide_value"),
]
