import re
from dataclasses import replace
from html import unescape

import pytest
from django.contrib.auth.models import Permission, User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from core.models import HistoryEntry
from ontology.changes import approve, needs_second_expert, propose, require_second_expert, submit
from ontology.editing import deprecating, with_label
from ontology.edits import Edit
from ontology.models import Change, Concept
from ontology.suggesting import suggest_term
from ontology.terms import Settings, Term
from search.backends.base import SearchUnavailable
from tests.fixtures.library import add_concept, add_manual, edit_concept, make_change, term_of

LIST = "/admin/ontology/change/"
EXPERT = ("add_concept", "change_concept", "delete_concept", "add_facet")


def staff(name, *permissions):
    client = Client()
    client.user = User.objects.create_user(name, is_staff=True)
    client.user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    client.force_login(client.user)
    return client


def words(response):
    return " ".join(unescape(strip_tags(response.text)).split())


def page(client, change, query=""):
    return words(client.get(f"{LIST}{change.pk}/change/{query}"))


def press(client, change, button, **form):
    return words(client.post(f"{LIST}{change.pk}/{button}/", form, follow=True))


def listed(client, **query):
    return list(client.get(LIST, query).context["cl"].result_list)


def state(change):
    return Change.objects.get(pk=change.pk).state


def new_terms(count, facet="Element"):
    return [Edit(None, Term(f"urn:{facet}:{n}", f"Term {n}", facet)) for n in range(count)]


@pytest.fixture
def ann(site):
    return staff("ann", *EXPERT)


@pytest.fixture
def bob(site):
    return staff("bob", *EXPERT)


@pytest.fixture
def proposal(site):
    culvert = term_of(add_concept("Culvert"))
    reader = User.objects.create_user("reader")
    return propose([with_label(culvert, "cross drain")], reader, origin="suggestion", note="Crews say <b>so</b>.")


def test_proposals_come_first_and_are_counted_on_the_home_page(ann, proposal):
    later = edit_concept("Culvert", ann.user, definition="Under a road.")
    assert listed(ann)[:2] == [proposal, later]
    assert listed(ann, state="proposed") == listed(ann, q="crews") == listed(ann, origin__exact="suggestion")
    assert (listed(ann, state="proposed"), listed(ann, q="ann")) == ([proposal], [later])
    assert "1 change to the ontology awaits review" in words(ann.get("/admin/"))
    assert "awaits review" not in words(staff("clerk").get("/admin/"))


def test_a_concepts_history_has_imports_and_what_touched_it_as_a_consequence(ann):
    terms = [Term("urn:a", "Pipe", "Element"), Term("urn:b", "Barrel", "Element", broader=["urn:a"])]
    imported = submit([Edit(None, term) for term in terms], None, "Imported terms.csv", origin="import")
    add_concept("Scour")
    deletion = make_change([Edit(term_of("Pipe"), None)], ann.user)
    barrel = Concept.objects.get(label="Barrel").pk

    assert listed(ann, concept=barrel) == listed(ann, q="barrel") == [deletion, imported]
    assert "Changed the broader concepts of “Barrel”" in words(ann.get(LIST, {"concept": barrel}))
    assert "Broader Removed: Pipe" in page(ann, deletion, f"?concept={barrel}")
    assert "Preferred label" not in page(ann, deletion, f"?concept={barrel}")
    assert [ann.get(LIST, {"concept": it}).status_code for it in (999, "x")] == [404, 404]


def test_a_change_is_shown_in_words_and_peoples_text_stays_text(ann, proposal):
    assert all(
        it in page(ann, proposal) for it in ("Suggested by reader", "Crews say <b>so</b>.", "Added: cross drain")
    )
    add_manual("Hydraulics", "# 1 Policy\nText.")
    limited = make_change([with_label(term_of("Culvert"), "pipe", Settings(only_in=("hydraulics",)))])
    assert "Added: pipe (only in Hydraulics)" in page(ann, limited)


def test_a_proposal_shows_what_follows_and_which_labels_are_shared(ann):
    pipe, culvert = add_concept("Pipe"), add_concept("Culvert")
    add_concept("Barrel", parents=[pipe])
    shown = page(ann, propose(deprecating(term_of(pipe), term_of(culvert)), None))
    assert "Barrel changed Broader Removed: PipeAdded: Culvert" in shown.partition("What follows")[2]
    assert "“pipe” is also a label of Pipe" in page(ann, propose([with_label(term_of(culvert), "pipe")], None))


def test_a_large_change_is_paged_with_totals_and_takes_no_more_queries(ann):
    old, kept = term_of(add_concept("Old")), term_of(add_concept("Kept"))
    others = [*deprecating(old, None), with_label(kept, "held")]
    small, large = (propose(new_terms(count, "Topic") + others, ann.user, origin="import") for count in (510, 2000))
    assert "All 2,002 concepts 2,000 added 1 changed 1 deprecated" in (shown := page(ann, large))
    assert all(it in shown for it in ("1 to 25 of 2,002", "It adds the facet “Topic”"))
    assert re.findall(r"(Term \d+) added", page(ann, large, "?page=2"))[:1] == ["Term 25"]
    assert re.findall(r"(Term \d+) added", page(ann, large, "?q=term+1999")) == ["Term 1999"]
    assert "Old deprecated" in page(ann, large, "?kind=deprecated")

    def queries(change):
        with CaptureQueriesContext(connection) as captured:
            page(ann, change)
        return len(captured)

    assert queries(small) == queries(large) < 30


def test_the_effect_is_a_fragment_or_a_page_and_does_without_search(ann, proposal, monkeypatch):
    add_manual("Hydraulics", "# 1 Policy\nA cross drain.")
    url = f"{LIST}{proposal.pk}/effect/"
    assert f'<a href="{url}">' in ann.get(f"{LIST}{proposal.pk}/change/").text
    fragment, whole = ann.get(url, headers={"HX-Request": "true"}), ann.get(url)
    assert all("adds this tag to 1 section" in words(it) for it in (fragment, whole))
    assert ("<html" in fragment.text, "<html" in whole.text) == (False, True)

    def unavailable(*arguments):
        raise SearchUnavailable

    monkeypatch.setattr("portal.workbench.effect.affected_by", unavailable)
    assert "Search is unavailable" in words(ann.get(url))


def test_a_proposal_that_conflicts_says_why_and_can_be_declined(ann):
    culvert = term_of(add_concept("Culvert"))
    proposal = propose([Edit(culvert, replace(culvert, definition="Mine."))], None)
    edit_concept("Culvert", definition="Theirs.")
    assert "Someone has changed the definition of “Culvert”" in page(ann, proposal)
    assert ">Approve<" not in ann.get(f"{LIST}{proposal.pk}/change/").text
    assert "Someone has changed" in words(ann.get(f"{LIST}{proposal.pk}/effect/"))
    press(ann, proposal, "approve")
    assert "Write a comment" in press(ann, proposal, "decline", text=" ")
    assert state(proposal) == "proposed"
    assert "Too late." in press(ann, proposal, "decline", text="Too late.")
    assert (state(proposal), term_of("Culvert").definition) == ("declined", "Theirs.")


def test_a_proposal_that_would_change_nothing_is_not_approved(ann, proposal):
    edit_concept("Culvert", synonyms=["cross drain"])
    assert "nothing to approve" in press(ann, proposal, "approve")
    assert state(proposal) == "proposed"


def test_a_change_is_applied_and_reverted_once(ann, bob, proposal):
    add_manual("Hydraulics", "# 1 Policy\nA cross drain.")
    assert "The change is applied" in press(ann, proposal, "approve")
    assert "applied already, by ann" in press(bob, proposal, "approve")
    make_change([])

    assert "Removed: cross drain" in words(ann.get(f"{LIST}{proposal.pk}/revert/"))
    assert "removes this tag from 1 section" in words(ann.get(f"{LIST}{proposal.pk}/effect/?reverting"))
    assert term_of("Culvert").synonyms == ["cross drain"]
    assert "Too broad." in press(ann, proposal, "revert", text="Too broad.")
    assert term_of("Culvert").synonyms == []
    edit_concept("Culvert", synonyms=["cross drain"])
    assert "reverted already, by ann" in press(bob, proposal, "revert")
    assert term_of("Culvert").synonyms == ["cross drain"]


def test_a_change_can_be_reverted_again_once_its_reversal_is_undone(ann):
    change = edit_concept(add_concept("Culvert"), synonyms=["pipe"])
    press(ann, change, "revert")
    press(ann, change.reversals.get(), "revert")
    assert term_of("Culvert").synonyms == ["pipe"]
    press(ann, change, "revert")
    assert term_of("Culvert").synonyms == []


def test_an_imports_author_applies_it_unless_a_second_expert_is_required(ann, bob):
    change = propose(new_terms(2), ann.user, "Imported terms.csv", origin="import")

    def button(client):
        return re.findall(r'<button class="button">(\w+)<', client.get(f"{LIST}{change.pk}/change/").text)

    assert (button(ann), button(bob)) == (["Apply"], ["Approve"])
    require_second_expert(True, None)
    assert button(ann) == ["Approve"]
    press(ann, change, "approve")
    assert (button(ann), state(change)) == ([], "proposed")
    assert "Another expert must" in press(ann, change, "approve")
    press(bob, change, "approve")
    assert (state(change), Concept.objects.count()) == ("applied", 2)


def test_an_experts_own_suggestion_counts_as_theirs(ann, bob):
    add_concept("Culvert")
    require_second_expert(True, None)
    change = suggest_term(ann.user, "Weir", "It is missing.", facet="Element")
    assert "Another expert must" in press(ann, change, "approve")
    press(bob, change, "approve")
    assert term_of("Weir").facet == "Element"


def test_nobody_approves_a_version_that_they_have_not_read(ann, bob, proposal):
    require_second_expert(True, None)
    opened = proposal.version
    approve(proposal, ann.user, [with_label(term_of("Culvert"), "pipe")])
    assert "has edited this proposal" in press(bob, proposal, "approve", seen=opened)
    assert state(proposal) == "proposed"
    press(bob, proposal, "approve", seen=proposal.version)
    assert term_of("Culvert").synonyms == ["pipe"]


def test_reverting_waits_for_a_second_expert_and_is_proposed_once(ann, bob):
    change = edit_concept(add_concept("Culvert"), synonyms=["pipe"])
    require_second_expert(True, None)
    assert "awaits a second expert" in press(ann, change, "revert")
    assert "has been proposed already, by ann" in press(bob, change, "revert")
    assert term_of("Culvert").synonyms == ["pipe"]
    press(bob, change.reversals.get(), "approve")
    assert term_of("Culvert").synonyms == []


def test_the_approver_chooses_a_facet_that_the_reader_left_open(ann, proposal):
    change = suggest_term(proposal.author, "Weir", "It is missing.")
    assert "Choose the facet" in press(ann, change, "approve")
    press(ann, change, "approve", facet="Element")
    assert term_of("Weir").facet == "Element"


def test_a_proposal_for_one_concept_links_to_the_editor(ann, proposal):
    term = suggest_term(proposal.author, "Weir", "It is missing.")
    for change, editor in ((proposal, f"{Concept.objects.get().pk}/change"), (term, "add")):
        url = f"/admin/ontology/concept/{editor}/?change={change.pk}"
        assert url in ann.get(f"{LIST}{change.pk}/change/").text
        assert ann.get(url).status_code == 200
    assert "Edit before" not in page(ann, propose(new_terms(2), None))


@pytest.mark.parametrize("lacking", EXPERT)
def test_approving_needs_every_permission_that_the_edits_need(site, lacking):
    old, kept = term_of(add_concept("Old")), term_of(add_concept("Kept"))
    change = propose([*new_terms(1, "Topic"), Edit(old, None), with_label(kept, "held")], None)
    client = staff("cat", "view_concept", *(it for it in EXPERT if it != lacking))
    assert (client.post(f"{LIST}{change.pk}/approve/").status_code, state(change)) == (403, "proposed")


def test_reverting_an_addition_needs_the_permission_to_delete(site):
    change = make_change(new_terms(1))
    assert staff("cat", "add_concept", "change_concept").post(f"{LIST}{change.pk}/revert/").status_code == 403
    press(staff("dan", "view_concept", "delete_concept"), change, "revert")
    assert not Concept.objects.exists()


def test_a_viewer_only_looks_and_others_see_nothing(ann, proposal):
    viewer, clerk, url = staff("viewer", "view_concept"), staff("clerk", "view_manual"), f"{LIST}{proposal.pk}/"
    for path in (LIST, f"{url}change/", f"{url}effect/"):
        assert (viewer.get(path).status_code, clerk.get(path).status_code) == (200, 403)
    for button in ("approve", "decline", "comment", "revert"):
        assert viewer.post(f"{url}{button}/", {"text": "No."}).status_code == 403
        ann.get(f"{url}{button}/", {"text": "No."})
    assert (state(proposal), proposal.comments.count()) == ("proposed", 0)


def test_the_policy_has_its_own_permission_and_a_history(ann):
    url, owner = "/admin/ontology/reviewpolicy/", staff("owner", "change_reviewpolicy")
    assert (ann.post(url, {"second_expert": "on"}).status_code, needs_second_expert()) == (403, False)
    assert owner.get("/admin/").status_code == 200
    for form in ({"second_expert": "on"}, {"second_expert": "on"}, {}):
        assert owner.post(url, form, follow=True).status_code == 200
        assert needs_second_expert() == bool(form)
    assert list(HistoryEntry.objects.order_by("pk").values_list("who", "summary")) == [
        ("owner", "Required a second expert’s approval"),
        ("owner", "Stopped requiring a second expert’s approval"),
    ]
