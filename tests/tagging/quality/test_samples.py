import csv

import pytest
from django.db import transaction

from manuals.models import Section
from ontology.revisions import current_graph
from tagging.decisions import decide_tag
from tagging.models import Completed, Decision, Sample
from tagging.quality.estimates import Scope
from tagging.quality.figures import estimates_for, judged_rounds
from tagging.quality.statistics import Share
from tests.fixtures import judging
from tests.fixtures.forms import words_of
from tests.fixtures.judging import QUALITY, add_parts, answer, asked, librarian, rows_of
from tests.fixtures.library import add_concept, edit_concept, section

SAMPLES = f"{QUALITY}samples/"

put_tags = transaction.atomic(judging.put_tags)


@pytest.fixture
def culvert(site):
    """Twelve of fourteen sections have it, and one has a permit."""
    concept, permit = add_concept("Culvert", parents=[add_concept("Structure")]), add_concept("Permit", facet="Paper")
    add_parts(14)
    for at in range(12):
        put_tags(f"S{at}", {concept: 0.9})
    put_tags("S12", {permit: 0.2})
    return concept


@pytest.fixture
def ann(site):
    return librarian("ann")


def draw(client, kind, size=100, query=""):
    return client.post(f"{SAMPLES}?{query}", {"kind": kind, "size": size}).url


def shares():
    return [it.share for it in estimates_for(judged_rounds(current_graph()), Scope())]


def judge_all(client, path, verdicts, otherwise="yes"):
    while questions := asked(client, path):
        title, question = next(iter(questions.items()))
        client.post(path, {"question": question, "answer": verdicts.get(title, otherwise)})


def test_precision_is_of_the_tags_as_they_were_drawn(culvert, ann):
    decide_tag(section("S0"), culvert, "no", None)
    path = draw(ann, "precision")
    put_tags("S1", {})
    put_tags("S2", {culvert: 0.1})
    assert "Rejected by" not in ann.get(path).text
    judge_all(ann, path, {"S0": "no", "S1": "no", "S2": "mentions"})
    assert shares() == [Share(11, 13), Share(9, 12), Share()]
    assert "This sample is judged" in ann.get(path).text

    page = ann.get(QUALITY)
    assert "Right sense 85% 58% to 96%, of 13" in words_of(page, "content")
    assert rows_of(page) == [
        ["Element", "83% 55% to 95%, of 12", "75% 47% to 91%, of 12", "Not sampled"],
        ["Paper", "Too few examples (1)", "Not sampled", "Not sampled"],
        ["Phrase", "85% 58% to 96%, of 13", "75% 47% to 91%, of 12", "Not sampled"],
        ["Culvert", "83% 55% to 95%, of 12", "75% 47% to 91%, of 12", "Not sampled"],
        ["Permit", "Too few examples (1)", "Not sampled", "Not sampled"],
    ]
    table = [row[:8] for row in csv.reader(ann.get(f"{QUALITY}figures.csv").getvalue().decode().splitlines())]
    assert ["concept", "Culvert", "Really about", "9", "12", "0.75", "0.4677", "0.9111"] in table
    assert ["facet", "Paper", "Right sense", "1", "1", "too few examples", "", ""] in table


def test_two_samples_are_charted_over_time_where_both_are_fair(culvert, ann):
    judge_all(ann, draw(ann, "precision"), {}, "no")
    judge_all(ann, draw(ann, "precision", query="concept=culvert"), {})
    assert shares()[0] == Share(0, 13)
    assert "Right sense over time" not in ann.get(QUALITY).text
    assert "Right sense over time" in ann.get(f"{QUALITY}?concept=culvert").text


def test_a_half_judged_sample_resumes_for_anyone_and_undoing_takes_a_judgement_back(culvert, ann):
    path = draw(ann, "precision", 5)
    order = list(asked(ann, path))
    for value in ("yes", "no", "no", "undo"):
        answer(ann, value, path)
    assert set(asked(librarian("bob"), path)) == set(order[2:])
    assert shares()[0] == Share(1, 2)
    assert rows_of(ann.get(SAMPLES))[0][1].startswith("2 of 5 Go on")
    assert "so it stays" in ann.post(f"{path}discard/", follow=True).text
    ann.post(f"{draw(ann, 'recall')}discard/")
    assert Sample.objects.count() == 1


def test_samples_differ_and_reach_every_tag(culvert, ann):
    for _ in range(40):
        draw(ann, "precision", 6)
    assert len(set(Sample.objects.values_list("drawn__item_id"))) == 13


def test_recall_is_judged_blind_and_completes_the_section(culvert, ann):
    path = draw(ann, "recall")
    put_tags("S13", {culvert: 0.9})
    said = {"S0": "Culvert", "S1": "Structure\nPermit", "S12": "permit", "S13": "Culvert"}
    while questions := asked(ann, path):
        assert not {"Culvert", "Permit"} & set(words_of(ann.get(path), "content").split())
        typed = said.get(next(iter(questions)), "")
        answer(ann, "these" if typed else "none", path, typed=typed)
    assert shares()[2] == Share(3, 5)
    assert (Completed.objects.count(), Decision.objects.filter(verdict="yes").count()) == (14, 5)
    assert ann.get("/admin/tagging/review/").context["left"] == 0


def test_recall_for_one_facet_completes_nothing_and_is_no_overall_figure(culvert, ann):
    path = draw(ann, "recall", query=f"facet={culvert.facet_id}")
    assert "Choose what it is about" in answer(ann, "these", path).text
    assert "no concept called “Tunnel”" in answer(ann, "these", path, typed="Culvert\nTunnel").text
    assert "nothing was saved" in answer(ann, "none", path, typed="Culvert").text
    answer(ann, "these", path, concept=culvert.iri)
    assert (Completed.objects.count(), Decision.objects.count(), shares()[2]) == (0, 1, Share())
    assert rows_of(ann.get(QUALITY))[0] == ["Element", "Not sampled", "Not sampled", "Too few examples (1)"]


def test_a_sample_outlives_its_sections_and_concepts(culvert, ann):
    path = draw(ann, "precision")
    Section.objects.filter(item__title="S0").delete()
    edit_concept("Permit", deprecated=True)
    judge_all(ann, path, {})
    assert shares()[0] == Share(11, 11)


@pytest.mark.parametrize(
    ("kind", "size", "query", "message"),
    [
        ("precision", 0, "", "from 1 to 2,000"),
        ("precision", 10**9, "", "from 1 to 2,000"),
        ("precision", "many", "", "a whole number"),
        ("precision", 5, "concept=structure", "no automatic tags"),
        ("precision", 5, "facet=0", "no longer exists"),
        ("recall", 5, "concept=culvert", "all facets or for one"),
    ],
)
def test_a_sample_that_cannot_be_drawn_is_refused(culvert, ann, kind, size, query, message):
    assert message in ann.get(draw(ann, kind, size, query)).text
    assert not Sample.objects.exists()


def test_each_page_checks_its_permission(culvert, ann):
    viewer, other, sample = librarian("viewer", ["view_sample"]), librarian("other", []), draw(ann, "precision")
    ends = ["", "figures.csv", "samples/", "threshold/?concept=culvert", "scores.csv", "unused/", "together/"]
    for path in (QUALITY + end for end in ends):
        assert (viewer.get(path).status_code, other.get(path).status_code) == (200, 403), path
    for path in (SAMPLES, sample, f"{sample}discard/", judging.QUEUE, f"{QUALITY}threshold/?concept=culvert"):
        assert viewer.post(path, {"kind": "recall", "size": 1, "value": 0.5}).status_code == 403, path


def test_every_page_opens_on_an_empty_site(site, admin_client):
    ends = [
        "",
        "figures.csv",
        "samples/",
        "threshold/",
        "scores.csv",
        "over-tagged/",
        "unused/",
        "untagged/",
        "together/",
    ]
    for path in (judging.QUEUE, *(QUALITY + end for end in ends)):
        assert admin_client.get(path).status_code == 200, path
