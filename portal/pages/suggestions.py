"""The suggestions that static/milepost/suggest.js shows under the search box."""

from contextlib import suppress
from dataclasses import asdict

from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.http import require_safe

from search.backends.base import SearchUnavailable
from search.suggesting.completion import concepts_for, sections_for


@require_safe
def suggestions(request: HttpRequest) -> JsonResponse:
    typed = request.GET.get("q", "")
    found = {"Subjects": concepts_for(typed, request.user)}
    with suppress(SearchUnavailable):  # the results page is the place to say so
        found["Sections"] = sections_for(typed, request.user)
    groups = [{"name": name, "suggestions": list(map(asdict, some))} for name, some in found.items() if some]
    return JsonResponse({"groups": groups})


urlpatterns = [path("suggestions/", suggestions, name="suggestions")]
