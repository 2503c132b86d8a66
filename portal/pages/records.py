"""A record's page, and its original file."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_safe

from core.visibility import visible_to
from records.models import Record


@require_safe
def record(request: HttpRequest, key: str) -> HttpResponse:
    found = get_object_or_404(Record, item__key=key, item__collection__in=visible_to(request.user))
    return render(request, "record.html", {"record": found})


urlpatterns = [path("records/<slug:key>/", record, name="record")]
