"""A reader's saved searches and bookmarks. They are private, so they leave no history."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import Truncator

from core.errors import Refusal
from manuals.catalogue import visible_sections
from search.models.usage import LONGEST_NAME, Bookmark, SavedSearch
from search.state import SearchState

# Each list is shown on one page.
MOST_SAVED_SEARCHES = 200
MOST_BOOKMARKS = 500
LONGEST_ADDRESS = 8_000  # characters; web servers refuse more


@transaction.atomic
def save_search(user: User, state: SearchState, name: str) -> None:
    """Saving it again only renames it."""
    query_string = state.on_page(1).query_string
    if not query_string:
        raise Refusal("There is nothing to save. Type some words or tick a filter first.")
    if len(query_string) > LONGEST_ADDRESS:
        raise Refusal("This search is too long to save. Use fewer words or filters.")
    saved = SavedSearch.objects.filter(user=user)
    name = Truncator(" ".join((name.strip() or state.query).replace("\0", " ").split())).chars(LONGEST_NAME)
    name = name or "Filters only"
    if not saved.filter(query_string=query_string).update(name=name):
        if saved.count() >= MOST_SAVED_SEARCHES:
            raise Refusal(f"You can save {MOST_SAVED_SEARCHES} searches at most. Remove one under Saved first.")
        SavedSearch.objects.create(user=user, name=name, query_string=query_string)


def remove_search(user: User, pk: int) -> None:
    SavedSearch.objects.filter(user=user, pk=pk).delete()


@transaction.atomic
def add_bookmark(user: User, key: str) -> None:
    if not visible_sections(user).filter(item__key=key).exists():
        raise Refusal("That section is not on the site, so it cannot be bookmarked.")
    if Bookmark.objects.filter(user=user).exclude(key=key).count() >= MOST_BOOKMARKS:
        raise Refusal(f"You can have {MOST_BOOKMARKS} bookmarks at most. Remove one under Saved first.")
    Bookmark.objects.get_or_create(user=user, key_id=key)


def remove_bookmark(user: User, key: str) -> None:
    Bookmark.objects.filter(user=user, key=key).delete()
