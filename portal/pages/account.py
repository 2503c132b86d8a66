"""A reader's saved searches, bookmarks and suggestions."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from core.admin import signed_in
from core.errors import Refusal
from ontology.suggesting import suggestions_of
from search.models.usage import Bookmark, SavedSearch
from search.state import SearchState
from search.usage import saving
from search.usage.keyed_sections import sections_for

SUGGESTIONS_PAGE = 25


@require_safe
@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    bookmarks = Bookmark.objects.filter(user=user)
    sections = sections_for([bookmark.key_id for bookmark in bookmarks], user)
    suggestions = suggestions_of(user).annotate(comment_count=Count("comments"))
    context = {
        "searches": SavedSearch.objects.filter(user=user),
        "bookmarks": [(bookmark, sections.get(bookmark.key_id)) for bookmark in bookmarks],
        "suggestions": Paginator(suggestions, SUGGESTIONS_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "account/saved.html", context)


def _button(change: Callable[..., str]) -> Callable[..., HttpResponse]:
    """The view for a button: it makes the change, and goes back to the button's page to say how that went."""

    @require_POST
    @wraps(change)
    def view(request: HttpRequest, **arguments: Any) -> HttpResponse:
        back = request.POST.get("next", "")
        if not url_has_allowed_host_and_scheme(back, allowed_hosts=None):
            back = reverse("account")
        if not request.user.is_authenticated:
            return HttpResponseRedirect(reverse("sign_in", query={"next": back}))
        try:
            messages.success(request, change(request.user, request.POST, **arguments))
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return HttpResponseRedirect(back)

    return view


@_button
def save_search(user: User, form: QueryDict) -> str:
    saving.save_search(user, SearchState.from_url(QueryDict(form.get("search"))), form.get("name", ""))
    return "The search is saved."


@_button
def remove_search(user: User, form: QueryDict, pk: int) -> str:
    saving.remove_search(user, pk)
    return "The saved search is removed."


@_button
def add_bookmark(user: User, form: QueryDict, key: str) -> str:
    saving.add_bookmark(user, key)
    return "The section is bookmarked."


@_button
def remove_bookmark(user: User, form: QueryDict, key: str) -> str:
    saving.remove_bookmark(user, key)
    return "The bookmark is removed."


urlpatterns = [
    path("account/", account, name="account"),
    path("account/searches/", save_search, name="save_search"),
    path("account/searches/<int:pk>/remove/", remove_search, name="remove_search"),
    path("account/bookmarks/<slug:key>/", add_bookmark, name="add_bookmark"),
    path("account/bookmarks/<slug:key>/remove/", remove_bookmark, name="remove_bookmark"),
]
