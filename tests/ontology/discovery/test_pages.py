import pytest
from django.contrib.auth.models import Permission, User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from core.jobs.runner import run
from core.models import Collection, Job
from ontology.admin import candidates
from ontology.changes import revert
from ontology.models import Change, ReviewPolicy
from ontology.models.discoveries import Candidate, Cluster, Dismissal
from ontology.revisions import current_graph
from ontology.terms import Kind
from portal.pipeline import catch_up
from tests.fixtures.discovering import TERMS_MANUAL, subject_sections
from tests.fixtures.library import add_concept, add_manual, term_of, titles

LIST = "/admin/ontology/discovery/"
CLUSTERS = f"{LIST}clusters/"
SETTINGS = {"features": 500, "longest_phrase": 2, "least_percent": 1, "most_percent": 60}


def start(client, url=LIST, **data):
    assert client.post(url, data).status_code == 302
    job = Job.objects.filter(standing=False).latest("pk")
    run(job.pk)
    job.refresh_from_db()
    return job


def listed(client, kind="phrase"):
    return {str(row.candidate): row for row in client.get(LIST, {"kind": kind}).context["rows"]}


def press(client, found, action, **data):
    view = "admin:decide_cluster" if isinstance(found, Cluster) else "admin:decide_candidate"
    url = reverse(view, args=[found.pk])
    return client.post(url, {"action": action, **data}, headers={"HX-Request": "true"}).text


def candidate(label):
    return Candidate.objects.get(label=label)


@pytest.fixture
def expert(site, admin_client):
    add_concept("Box culvert", parents=[add_concept("Culvert")])
    add_manual("Drainage", TERMS_MANUAL)
    assert start(admin_client).result["next"]["url"] == LIST
    return admin_client


@pytest.fixture
def clustered(site, admin_client):
    add_manual("Works", "\n".join(f"# {title}\n{text}" for _, title, text in subject_sections()))
    assert start(admin_client, CLUSTERS, **SETTINGS).state == Job.State.DONE
    return next(it for it in Cluster.objects.all() if "impeller" in it.terms)


def test_a_phrase_becomes_a_concept_where_suggested_and_returns_with_a_revert(expert):
    row = listed(expert)["Timber culvert"]
    assert "label=Timber+culvert&facet=Element&broader=urn" in row.editor_url
    assert "Added" in press(expert, row.candidate, "concept", facet="Element", parent=row.placement.parent.iri)
    assert term_of("Timber culvert").broader == [term_of("Culvert").iri]
    assert list(listed(expert)) == ["Permanent pool"]
    assert "already" in press(expert, row.candidate, "concept", facet="Element")
    revert(Change.objects.latest("pk"), None)
    assert "Timber culvert" in listed(expert)


def test_a_synonym_is_added_without_javascript(expert):
    url = reverse("admin:decide_candidate", args=[candidate("Timber culvert").pk])
    assert "No concept is called" in expert.post(url, {"action": "synonym", "typed": "Pipe"}, follow=True).text
    assert expert.post(url, {"action": "synonym", "typed": "culverts", "back": "//elsewhere/"}).url == LIST
    assert term_of("Culvert").synonyms == ["Timber culvert"]


def test_an_acronym_or_a_definition_goes_to_the_concept_that_it_is_for(expert):
    for row in listed(expert, "acronym")["Box Culvert (BC)"], listed(expert, "glossary")["Culvert"]:
        press(expert, row.candidate, "synonym", concept=row.concept.iri)
    press(expert, candidate("Vegetated Filter Strip"), "concept", facet="Element")
    assert term_of("Box culvert").synonyms == ["BC"]
    assert term_of("Culvert").definition == "A conduit that passes under a road."
    assert term_of("Vegetated Filter Strip").settings_of("VFS").kind == Kind.ACRONYM
    assert listed(expert, "acronym") == {}


def test_a_dismissed_term_stays_dismissed_until_it_is_restored(expert):
    expert.post(f"{LIST}terms/dismiss/", {"ticked": [candidate("Permanent pool").pk, candidate("Freeboard").pk, "x"]})
    stale = candidate("Timber culvert")
    start(expert)
    assert list(listed(expert)) == ["Timber culvert"]
    assert "later run" in press(expert, stale, "dismiss")
    assert "Freeboard" in expert.get(f"{LIST}dismissed/").text
    expert.post(f"{LIST}dismissed/{Dismissal.objects.get(label='Permanent pool').pk}/")
    assert "Permanent pool" in listed(expert)


def test_where_a_second_expert_is_required_a_term_is_proposed_once(expert):
    ReviewPolicy.objects.create(second_expert=True)
    assert "waiting for a second" in press(expert, candidate("Permanent pool"), "concept", facet="Element")
    start(expert)
    assert "Proposed" in listed(expert)["Permanent pool"].outcome.text
    assert "proposed already" in press(expert, candidate("Permanent pool"), "concept", facet="Element")
    assert not current_graph().named("Permanent pool")


def test_only_chosen_and_published_manuals_are_read_or_shown(expert):
    other = add_manual("Other", "# 1 Walls\nA mechanically stabilized earth (MSE) wall.")
    add_manual("Draft", "# 1 Plans\nA secret bypass route (SBR).", publish=False)
    start(expert)
    assert {it.acronym for it in Candidate.objects.filter(origin="acronym")} == {"MSE", "VFS", "BC"}
    start(expert, manuals=[other.pk])
    assert list(listed(expert, "acronym")) == ["Mechanically stabilized earth (MSE)"]
    Collection.objects.update(status=Collection.Status.DRAFT)
    assert listed(expert, "acronym") == {}
    assert "no manual in force" in start(expert).error


def test_one_who_may_only_look_changes_nothing(expert, client):
    client.force_login(user := User.objects.create(username="looker", is_staff=True))
    assert client.get(LIST).status_code == 403
    user.user_permissions.add(Permission.objects.get(codename="view_concept"))
    page = client.get(LIST).text
    assert "Permanent pool" in page
    assert "Add as a concept" not in page
    for url in (LIST, CLUSTERS, f"{LIST}terms/dismiss/", f"{LIST}terms/1/", f"{LIST}cluster/1/", f"{LIST}dismissed/1/"):
        assert client.post(url).status_code == 403


def test_the_queries_do_not_grow_with_the_rows(expert, monkeypatch):
    counts = []
    for rows in (2, 1, 2):
        monkeypatch.setattr(candidates, "PER_PAGE", rows)
        with CaptureQueriesContext(connection) as queries:
            assert len(listed(expert)) == rows
        counts.append(len(queries))
    assert counts[1] == counts[2]


def test_a_named_cluster_tags_its_sections(clustered, admin_client):
    assert "Name: This field is required" in press(admin_client, clustered, "topic", facet="Topic")
    press(admin_client, clustered, "topic", name="Lift stations", facet="Topic")
    catch_up()
    assert len(titles(concepts=["Lift stations"])) >= 10
    assert {title.split()[0] for title in titles(concepts=["Lift stations"])} == {"Pumps"}
    assert "Added the concept" in admin_client.get(CLUSTERS).text
    assert "has a rule already" in press(admin_client, clustered, "topic", name="lift station", facet="Topic")


def test_a_dismissed_cluster_is_dismissed_in_the_next_run_too(clustered, admin_client):
    press(admin_client, clustered, "dismiss")
    start(admin_client, CLUSTERS, **SETTINGS, clusters=3)
    cards = admin_client.get(CLUSTERS).context["cards"]
    assert [("impeller" in it.cluster.terms, it.cluster.dismissed) for it in cards][1:] == [
        (False, False),
        (True, True),
    ]


def test_impossible_settings_are_explained(clustered, admin_client):
    assert "above the lower limit" in admin_client.post(CLUSTERS, SETTINGS | {"least_percent": 70}).text
    assert "too few for 50 clusters" in start(admin_client, CLUSTERS, **SETTINGS, clusters=50).error
