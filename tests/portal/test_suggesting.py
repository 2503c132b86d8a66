from html import unescape

import pytest
from django.contrib.auth.models import User

from ontology.changes import add_comment, approve, decline, revert
from ontology.models import Change
from ontology.suggesting import MOST_OPEN, suggest_term
from tests.fixtures.library import add_concept, term_of

TERM, SYNONYM = "/glossary/suggest/", "/concepts/culvert/suggest/"


@pytest.fixture
def reader(site, client):
    add_concept("Culvert", "cross drain")
    client.force_login(user := User.objects.create_user("reader"))
    return user


def send(client, url, label, **more):
    return unescape(client.post(url, {"label": label, "reason": "Crews say so.", **more}, follow=True).text)


def test_suggesting_is_offered_to_all_and_needs_a_sign_in(reader, client):
    client.logout()
    assert (SYNONYM in client.get("/concepts/culvert/").text, TERM in client.get("/glossary/").text) == (True, True)
    for url in (TERM, SYNONYM):
        assert client.post(url, {"label": "Weir", "reason": "Why not."}).url == f"/account/sign-in/?next={url}"


def test_a_suggestion_changes_nothing_until_it_is_approved(reader, client, admin_user):
    assert "Awaiting review" in send(client, TERM, " Broad  weir ", definition="A low dam.", facet="Element")
    send(client, SYNONYM, "conduit")
    assert (client.get("/concepts/broad-weir/").status_code, term_of("Culvert").synonyms) == (404, ["cross drain"])
    for change in Change.objects.filter(state="proposed"):
        approve(change, admin_user)
    assert (term_of("Broad weir").definition, term_of("Culvert").synonyms) == ("A low dam.", ["cross drain", "conduit"])
    assert client.get("/account/").text.count("Approved") == 2
    revert(change, admin_user)
    assert "since undone" in client.get(f"/account/suggestions/{change.pk}/").text


@pytest.mark.parametrize(
    ("url", "label", "answer"),
    [
        (TERM, "culvert", "“culvert” is there already."),
        (TERM, "Cross-Drains", "“Cross-Drains” is there already, under “Culvert”."),
        (SYNONYM, "crossdrain", "is there already, under “Culvert”."),
        (TERM, "weirs", "Someone has suggested “weirs” already"),
        (SYNONYM, "Conduits", "You have suggested “Conduits” already"),
        (TERM, "conduit", "You have suggested “conduit” already"),
        (TERM, "?!", "has no letters or digits"),
        (TERM, "x" * 301, "at most 300 characters"),
    ],
)
def test_what_is_known_or_unusable_gets_a_clear_answer(reader, client, url, label, answer):
    suggest_term(User.objects.create_user("other"), "Weir", "It is missing.")
    send(client, SYNONYM, "conduit")
    assert answer in send(client, url, label)
    assert Change.objects.filter(state="proposed").count() == 2


def test_open_suggestions_are_limited_and_can_be_withdrawn(reader, client):
    changes = [suggest_term(reader, f"Type {number}", "It is missing.") for number in range(MOST_OPEN)]
    assert f"You can have {MOST_OPEN} suggestions" in client.get(TERM).text
    assert "which is the limit" in send(client, TERM, "Weir")
    assert "Withdrawn" in client.post(f"/account/suggestions/{changes[0].pk}/withdraw/", follow=True).text
    assert "Thank you" in send(client, TERM, "Weir")


def test_a_reader_follows_and_answers_the_discussion(reader, client, admin_client, admin_user):
    change = suggest_term(reader, "Weir", "It is missing.")
    url = f"/account/suggestions/{change.pk}/"
    add_comment(change, admin_user, "Which <kind>?")
    client.post(url, {"text": "Broad-crested."})
    assert "Broad-crested." in admin_client.get(f"/admin/ontology/change/{change.pk}/change/").text
    decline(change, admin_user, "Out of scope.")
    shown = client.get(url).text
    assert all(it in shown for it in ("Which &lt;kind&gt;?", "Declined", "Out of scope."))
    assert "/admin/" not in shown


def test_a_reader_sees_nobody_elses_and_nothing_of_the_admin(reader, client):
    other = suggest_term(User.objects.create_user("other"), "Weir", "It is missing.")
    url = f"/account/suggestions/{other.pk}/"
    answers = [client.get(url), client.post(url, {"text": "Mine."}), client.post(f"{url}withdraw/")]
    assert [it.status_code for it in answers] == [404] * 3
    assert "Weir" not in client.get("/account/").text
    own = suggest_term(reader, "Flume", "It is missing.")
    assert client.get(f"/admin/ontology/change/{own.pk}/change/").url.startswith("/admin/login/")
