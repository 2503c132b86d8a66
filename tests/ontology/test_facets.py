import re
from html import unescape

import pytest
from django.contrib.auth.models import Permission

from core.errors import Refusal
from ontology.changes import approve, require_second_expert, revert
from ontology.edits import Edit
from ontology.facets import DEEPEST_NESTING, save_facet
from ontology.models import Change, Concept, Facet
from ontology.revisions import current_graph
from ontology.suggesting import suggest_term
from tagging.decisions import decide_tag
from tests.fixtures.library import add_concept, add_manual, make_change, section, term_of

LIST = "/admin/ontology/facet/"


def pk(name):
    return Facet.objects.get(name=name).pk


def scheme():
    graph = current_graph()
    return [" › ".join([*graph.scheme_of(facet), name]) for facet, name in graph.facets.items()]


@pytest.fixture
def save(site, admin_client):
    """Fills in a facet's form. To begin with there are Element, Phase and Topic, each with a concept."""
    for label, facet in (("Culvert", "Element"), ("Design", "Phase"), ("Scour", "Topic")):
        add_concept(label, facet=facet)

    def save(old, name, wider="", **more):
        url = f"{LIST}{pk(old)}/change/" if old else f"{LIST}add/"
        return admin_client.post(url, {"name": name, "wider": wider and pk(wider), **more}, follow=True)

    return save


def test_facets_are_added_nested_and_ordered(save, admin_client):
    save(None, " Agency  topic ")
    save("Topic", "Topic", "Agency topic")
    save("Element", "Asset", "Agency topic")
    assert scheme() == ["Phase", "Agency topic", "Agency topic › Topic", "Agency topic › Asset"]
    for name, button in (("Agency topic", "up"), ("Agency topic", "up"), ("Topic", "down")):
        admin_client.post(f"{LIST}{pk(name)}/shift/", {button: ""})
    assert scheme() == ["Agency topic", "Agency topic › Asset", "Agency topic › Topic", "Phase"]
    rows = admin_client.get(LIST).context["rows"]
    assert [(row.name, row.concepts) for row in (*rows, *rows[0].nested)] == [
        *(("Agency topic", 0), ("Phase", 1), ("Asset", 1), ("Topic", 1))
    ]
    assert term_of("Culvert").facet == "Asset"


def test_a_cycle_and_a_name_in_use_are_refused(save):
    save("Phase", "Phase", "Element")
    save("Topic", "Topic", "Phase")
    assert "Element → Topic → Phase → Element" in save("Element", "Element", "Topic").text
    assert "called “topic” already" in save(None, "topic").text
    assert scheme() == ["Element", "Element › Phase", "Element › Phase › Topic"]


def test_the_depth_counts_the_facets_below_one_that_moves(save):
    save("Phase", "Phase", "Element")
    wider = None
    for level in range(DEEPEST_NESTING - 1):
        save_facet(wider := Facet(name=f"Level {level}", wider=wider), None)
    with pytest.raises(Refusal, match="deep at most"):
        save_facet(Facet(pk=pk("Element"), name="Element", wider=wider), None)


def test_two_people_do_not_overwrite_each_other_in_silence(save, admin_client):
    def seen(response):
        return unescape(re.search(r'name="seen" value="(.*?)"', response.text)[1])

    opened = seen(admin_client.get(f"{LIST}{pk('Topic')}/change/"))
    save("Topic", "Subject", seen=opened)
    warned = save("Subject", "Topic", "Phase", seen=opened)
    assert "It is now “Subject”" in warned.text
    assert scheme() == ["Element", "Phase", "Subject"]
    save("Subject", "Topic", "Phase", seen=seen(warned))
    assert scheme() == ["Element", "Phase", "Phase › Topic"]


def test_earlier_changes_follow_a_renamed_facet(save, admin_user):
    proposal = suggest_term(admin_user, "Weir", "It is missing.", facet="Element")
    deletion = make_change([Edit(term_of("Culvert"), None)])
    save("Element", "Asset")
    approve(proposal, admin_user)
    revert(deletion, admin_user)
    assert (term_of("Weir").facet, term_of("Culvert").facet, scheme()[0], len(scheme())) == (*["Asset"] * 3, 3)


def test_nested_facets_take_a_deleted_ones_place_and_reverting_brings_it_back(save, admin_client):
    save("Phase", "Phase", "Element")
    save("Topic", "Topic", "Phase")
    save(None, "Material", "Element")
    assert "1 concept is deleted with it" in admin_client.get(f"{LIST}{pk('Phase')}/delete/").text
    admin_client.post(f"{LIST}{pk('Phase')}/delete/")
    assert (scheme(), Concept.objects.count()) == (["Element", "Element › Topic", "Element › Material"], 2)
    revert(Change.objects.latest("pk"), None)
    assert (scheme()[-1], term_of("Design").facet) == ("Element › Phase", "Phase")


def test_deleting_is_refused_where_it_would_lose_decisions_or_pass_by_review(
    save, admin_client, client, django_user_model
):
    add_manual("Hydraulics", "# 1 Policy\nText.")
    decide_tag(section("Policy"), Concept.objects.get(label="Culvert"), "yes", None)
    for ask in (admin_client.get, admin_client.post):
        assert "decisions on “Culvert” would be lost" in ask(f"{LIST}{pk('Element')}/delete/").text
    clerk = django_user_model.objects.create_user("clerk", is_staff=True)
    clerk.user_permissions.set(Permission.objects.filter(codename__in=["view_facet", "delete_facet"]))
    client.force_login(clerk)
    assert "lack the permission" in client.post(f"{LIST}{pk('Phase')}/delete/").text
    assert client.post(f"{LIST}{pk('Phase')}/shift/").status_code == 403
    require_second_expert(True, None)
    assert "needs a second expert" in admin_client.post(f"{LIST}{pk('Phase')}/delete/").text
    assert (len(scheme()), Concept.objects.count()) == (3, 3)


def test_nested_facets_stand_together_for_readers(save, client):
    add_manual("Hydraulics", "# 1 Policy\nThe design of a culvert against scour.")
    save(None, "Agency <topic>")
    save("Element", "Element", "Agency <topic>")
    save("Topic", "Topic", "Element")
    expected = [("3", "Phase"), ("3", "Agency &lt;topic&gt;"), ("4", "Element"), ("5", "Topic")]
    for url in ("/", "/search/"):
        assert re.findall(r"<h([3-6])>([^<]+)</h", client.get(url).text)[:4] == expected
    facets = client.get("/api/search").json()["facets"]
    assert [(it["name"], it["part_of"]) for it in facets[:4]] == [
        *(("Phase", []), ("Element", ["Agency <topic>"]), ("Topic", ["Agency <topic>", "Element"]), ("Manual", []))
    ]
