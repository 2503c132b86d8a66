import pytest
from django.contrib.auth.models import AnonymousUser
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from ontology.facets import save_facet
from ontology.models import Facet
from tagging.decisions import decide_tag, open_flags
from tagging.flagging import flag_tag
from tagging.methods.evidence import Method
from tagging.models import Decision
from tagging.thresholds import set_threshold
from tests.fixtures import judging
from tests.fixtures.forms import words_of
from tests.fixtures.judging import QUEUE, add_parts, answer, asked, librarian
from tests.fixtures.library import add_concept, add_manual, section

put_tags = transaction.atomic(judging.put_tags)


@pytest.fixture
def culvert(site):
    concept = add_concept("Culvert")
    add_parts(30)
    for title, score in {"S0": 0.6, "S1": 0.49, "S2": 0.95, "S3": 0.45, "S4": 0.1}.items():
        put_tags(title, {concept: score})
    return concept


@pytest.fixture
def ann(site):
    return librarian("ann")


def standing():
    return list(Decision.objects.filter(batch__undone_by="").order_by("pk").values_list("batch__who", "verdict"))


def test_flags_come_first_then_suggestions_then_tags_near_the_line(culvert, ann):
    assert list(asked(ann)) == ["S1", "S3", "S0"]
    put_tags("S5", {culvert: 0.2}, Method.LEARNED)
    put_tags("S6", {culvert: 0.4}, Method.LEARNED)
    flag_tag(section("S2").item.key_id, culvert.pk, AnonymousUser(), "It is a <b>ditch</b>.")
    flag_tag(section("S0").item.key_id, culvert.pk, AnonymousUser(), "")
    assert list(asked(ann)) == ["S2", "S0", "S6", "S5", "S1", "S3"]
    assert "Flagged by a reader: It is a <b>ditch</b>." in words_of(ann.get(QUEUE), "deck")
    assert "5 to go" in words_of(answer(ann, "no"), "deck")
    assert open_flags().count() == 1


def test_a_suggestion_is_measured_from_its_own_threshold(culvert, ann):
    set_threshold(ditch := add_concept("Ditch"), 0.3, None)
    put_tags("S5", {culvert: 0.4}, Method.LEARNED)
    put_tags("S6", {ditch: 0.28}, Method.LEARNED)
    assert list(asked(ann))[:2] == ["S6", "S5"]


def test_the_queue_is_narrowed_by_concept_or_by_facet_with_those_in_it(culvert, ann):
    permit = add_concept("Permit", facet="Paperwork")
    put_tags("S5", {permit: 0.5})
    save_facet(wider := Facet(name="Office"), None)
    permit.facet.wider = wider
    save_facet(permit.facet, None)
    for query in (f"facet={permit.facet_id}", f"facet={wider.pk}", "concept=permit", f"concept={permit.iri}&facet=1"):
        assert list(asked(ann, f"{QUEUE}?{query.replace('#', '%23')}")) == ["S5"], query
    assert "There is no concept called “nope”" in ann.get(f"{QUEUE}?concept=nope").text


def test_only_sections_in_force_that_nobody_has_decided_on_are_asked_about(site, ann):
    culvert, text = add_concept("Culvert"), "# 1 Top\n## 1.1 Under\nText.\n# 2 Other\nText."
    add_manual("Hydraulics", text, edition="Old")
    put_tags("Other", {culvert: 0.5})
    assert list(asked(ann)) == ["Other"]
    add_manual("Hydraulics", text, edition="New")
    put_tags("Under", {culvert: 0.5})
    assert list(asked(ann)) == ["Under"]
    decide_tag(section("Top"), culvert, "yes", None, for_chapter=True)
    assert asked(ann) == {}


def test_answers_and_skips_are_undone_in_turn(culvert, ann):
    for value in ("yes", "skip", "mentions"):
        page = answer(ann, value)
    assert "0 to go, 1 skipped" in words_of(page, "deck")
    assert standing() == [("ann", "yes"), ("ann", "mentions")]
    for first in ("S0", "S3", "S1"):
        answer(ann, "undo")
        assert next(iter(asked(ann))) == first
    assert standing() == []
    assert "There is nothing to undo." in answer(ann, "undo").text
    answer(ann, "skip")
    answer(ann, "unskip")
    assert list(asked(ann)) == ["S1", "S3", "S0"]


def test_two_librarians_keep_both_answers_and_each_undoes_only_their_own(culvert, ann):
    bob, question = librarian("bob"), asked(ann)["S1"]
    bob.post(QUEUE, {"question": question, "answer": "yes"})
    page = ann.post(QUEUE, {"question": question, "answer": "no"}, follow=True)
    assert "On “Culvert” for “2 S1”, bob had decided: about it. Yours holds now" in page.text
    assert standing() == [("bob", "yes"), ("ann", "no")]
    answer(ann, "undo")
    assert standing() == [("bob", "yes")]


def test_two_librarians_at_work_are_asked_different_questions(culvert, ann):
    bob = librarian("bob")
    for at in range(30):
        put_tags(f"S{at}", {culvert: 0.5})
    answer(ann, "yes")
    answer(bob, "yes")
    assert not set(list(asked(ann))[:3]) & set(list(asked(bob))[:3])


@pytest.mark.parametrize(
    ("question", "value"), [("", "yes"), ("9" * 30 + "-1", "yes"), ("1-1", "withdrawn"), ("٣-\0", "no")]
)
def test_a_bad_answer_is_refused(culvert, ann, question, value):
    page = ann.post(QUEUE, {"question": question, "answer": value}, follow=True)
    assert list(page.context["messages"])
    assert standing() == []


def test_a_drafts_section_cannot_be_answered(culvert, ann):
    draft = add_manual("Unpublished", "# 1 Hidden\nA culvert.", publish=False).editions.get().sections.get()
    ann.post(QUEUE, {"question": f"{draft.pk}-{culvert.pk}", "answer": "yes"})
    assert standing() == []


def test_the_queries_do_not_grow_with_the_questions(culvert, ann):
    def queries():
        ann.get(QUEUE)
        with CaptureQueriesContext(connection) as made:
            ann.get(QUEUE)
        return len(made)

    def flag_a_decided_tag(title):
        decide_tag(section(title), culvert, "yes", None)
        flag_tag(section(title).item.key_id, culvert.pk, AnonymousUser(), "")

    flag_a_decided_tag("S10")
    before = queries()
    for at in range(11, 16):
        flag_a_decided_tag(f"S{at}")
    assert queries() == before


def test_an_owner_sees_the_facets_queue_on_signing_in(culvert, ann, admin_client, client):
    facet, viewer = culvert.facet, librarian("viewer", ["view_sample"])
    form = f"/admin/ontology/facet/{facet.pk}/change/"
    assert (
        "viewer needs staff status and" in admin_client.post(form, {"name": facet.name, "owner": viewer.user.pk}).text
    )
    assert "Your facets" not in ann.get("/admin/").text
    admin_client.post(form, {"name": facet.name, "owner": ann.user.pk})
    assert "Made ann the owner of the facet “Element”" in admin_client.get(form.replace("change", "history")).text
    assert "Owned by ann" in admin_client.get("/admin/ontology/facet/").text

    def sign_in(name, back):
        return client.post("/account/sign-in/", {"username": name, "password": "pw", "next": back}, follow=True)

    for back in ("", "/"):
        assert judging.rows_of(sign_in("ann", back))[0] == ["Element", "3 waiting", *["Not sampled"] * 3]
    assert '<a href="/admin/">See the review queue' in sign_in("ann", "/glossary/").text
    assert sign_in("viewer", "").redirect_chain == [("/admin/", 302)]
