import pytest
from django.contrib.auth.models import AnonymousUser, User
from django.template.loader import render_to_string

from core.models import Collection, HistoryEntry
from search.models.usage import Bookmark, SavedSearch
from search.state import SearchState
from search.usage import saving
from tests.fixtures.library import add_manual, section

TEXT = "# 1 Pipes\nSteel pipe needs two feet of cover.\n# 2 Ditches\nGrass lines them."


@pytest.fixture
def reader(site, client):
    add_manual("Drainage", TEXT)
    client.force_login(User.objects.create_user("reader", password="open sesame"))
    return client


def bookmark(client, title):
    return client.post(f"/account/bookmarks/{section(title).item.key_id}/", follow=True)


def test_a_reader_who_is_not_staff_signs_in_and_out(reader):
    reader.post("/account/sign-out/")
    assert reader.get("/account/").url == "/account/sign-in/?next=/account/"
    assert "correct username" in reader.post("/account/sign-in/", {"username": "reader", "password": "no"}).text
    form = {"username": "reader", "password": "open sesame", "next": "/search/?q=pipe"}
    assert reader.post("/account/sign-in/", form).url == "/search/?q=pipe"
    assert "Signed in as reader" in reader.get("/account/").text


def test_a_reader_changes_their_password(reader):
    form = {"old_password": "open sesame", "new_password1": "gravel-road-9", "new_password2": "gravel-road-9"}
    assert "Your password is changed" in reader.post("/account/password/", form, follow=True).text
    assert User.objects.get().check_password("gravel-road-9")


def test_visitors_see_no_buttons_and_cost_no_query(reader, django_assert_num_queries):
    context = {"user": AnonymousUser(), "state": SearchState.of("pipe", {}), "section": section("Pipes")}
    with django_assert_num_queries(0):
        for part in ("parts/save_search.html", "parts/bookmark.html"):
            assert not render_to_string(part, context).strip()
    reader.logout()
    assert reader.post("/account/searches/", {"search": "q=pipe"}).url.startswith("/account/sign-in/")
    assert not SavedSearch.objects.exists()


def test_a_search_is_saved_once_with_its_filters_and_without_its_page(reader):
    history = HistoryEntry.objects.count()
    form = {"search": "q=pipe&manual=drainage&page=2&stray=1", "next": "/search/?q=pipe"}
    assert reader.post("/account/searches/", form).url == "/search/?q=pipe"
    assert SavedSearch.objects.get().name == "pipe"
    assert reader.post("/account/searches/", form | {"name": "Cover", "next": "//other.example/"}).url == "/account/"
    saved = SavedSearch.objects.get()
    assert (saved.name, saved.get_absolute_url()) == ("Cover", "/search/?q=pipe&manual=drainage")
    assert "In your saved searches" in reader.get(saved.get_absolute_url()).text
    assert HistoryEntry.objects.count() == history
    reader.post(f"/account/searches/{saved.pk}/remove/")
    assert "Save this search" in reader.get(saved.get_absolute_url()).text


def test_nobody_sees_or_removes_what_another_saved(reader):
    reader.post("/account/searches/", {"search": "q=riprap"})
    bookmark(reader, "Pipes")
    reader.force_login(User.objects.create_superuser("other"))
    reader.post(f"/account/searches/{SavedSearch.objects.get().pk}/remove/")
    page = reader.post(f"/account/bookmarks/{Bookmark.objects.get().key_id}/remove/", follow=True).text
    assert "riprap" not in page
    assert "Pipes" not in page
    assert (SavedSearch.objects.count(), Bookmark.objects.count()) == (1, 1)


def test_a_bookmark_follows_its_section_into_a_new_edition(reader):
    bookmark(reader, "Pipes")
    bookmark(reader, "Ditches")
    assert "Remove bookmark" in reader.get(section("Pipes").get_absolute_url()).text
    add_manual("Drainage", "# 7 Pipes\nSteel pipe needs two feet of cover.", edition="2030")
    page = reader.get("/account/")
    shown = [(str(it), it.edition.is_in_force) for _, it in page.context["bookmarks"]]
    assert shown == [("2 Ditches", False), ("7 Pipes", True)]
    assert page.text.count("No longer in force") == 1


def test_a_hidden_section_gives_nothing_away(reader):
    bookmark(reader, "Pipes")
    key = section("Ditches").item.key_id
    Collection.objects.update(status="draft")
    page = reader.get("/account/").text
    assert "no longer on the site" in page
    assert "Pipes" not in page
    assert "Drainage" not in page
    for unseen in (key, "nothing"):
        assert "cannot be bookmarked" in reader.post(f"/account/bookmarks/{unseen}/", follow=True).text


def test_limits_are_stated(reader, monkeypatch):
    monkeypatch.setattr(saving, "MOST_BOOKMARKS", 1)
    monkeypatch.setattr(saving, "MOST_SAVED_SEARCHES", 1)
    assert "at most" not in bookmark(reader, "Pipes").text + bookmark(reader, "Pipes").text
    assert "1 bookmarks at most" in bookmark(reader, "Ditches").text
    causes = {"": "nothing to save", "q=" + "a" * 9000: "too long", "q=a": "is saved", "q=b": "1 searches at most"}
    for search, cause in causes.items():
        assert cause in reader.post("/account/searches/", {"search": search}, follow=True).text
