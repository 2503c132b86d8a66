import pytest

from manuals.models import Section
from ontology.terms import Clause, Rule
from portal.pipeline import catch_up
from tagging.decisions import Choice, decide, decide_tag, open_flags, redo_batch, undo_batch
from tagging.flagging import MOST_OPEN
from tagging.models import Decision
from tagging.thresholds import set_threshold
from tests.fixtures.library import add_concept, add_manual, counts, find, section, titles

MANUAL = """
# 1 Survey
Walk the route. Note each fence, sign and culvert.
# 2 Sizing
A culvert is sized for the flood. The culvert must pass debris. Check the culvert's outlet.
A long culvert needs light. Every culvert is inspected. A culvert that fails is replaced by a larger culvert.
# 3 Culverts
See the plans.
# 4 Costs
The survey is priced by the mile, and a culvert by the foot.
"""


@pytest.fixture
def culvert(either_engine):
    concept = add_concept("Culvert", parents=[add_concept("Structure")])
    add_manual("Hydraulics", MANUAL)
    return concept


def why(title, slug="culvert"):
    return f"/tags/{section(title).pk}/{slug}/"


def test_sections_about_a_concept_come_first_under_its_filter_and_its_ancestors(culvert, client):
    assert titles(concepts=["Culvert"]) == titles(concepts=["Structure"]) == ["Sizing", "Culverts", "Survey", "Costs"]
    assert titles("survey OR fence OR flood", concepts=["Culvert"]) == ["Sizing", "Survey", "Costs"]
    assert titles("survey OR fence OR flood")[0] == "Survey"
    assert titles("4", concepts=["Culvert"])[0] == "Costs"
    by_hand = client.get("/api/search?concept=culvert&sort=manual").json()["results"]
    assert [it["title"] for it in by_hand] == ["Survey", "Sizing", "Culverts", "Costs"]


@pytest.mark.parametrize("size", [1, 3])
def test_paging_runs_through_the_tiers(culvert, client, size):
    set_threshold(culvert, 0.5, None)
    decide_tag(section("Costs"), culvert, "mentions", None)
    catch_up()
    pages = [client.get(f"/api/search?concept=~culvert&page_size={size}&page={n}").json() for n in range(1, 6)]
    assert [it["title"] for page in pages for it in page["results"]] == ["Sizing", "Culverts", "Costs", "Survey"]


def test_a_searcher_widens_a_filter_to_less_certain_tags(culvert, client):
    assert "less certain" not in client.get("/search/?concept=culvert").text
    set_threshold(culvert, 0.5, None)
    decide_tag(section("Costs"), culvert, "no", None)
    catch_up()
    assert titles(concepts=["Culvert"]) == ["Sizing", "Culverts"]
    assert "Include 1 less certain section for Culvert" in client.get("/search/?concept=culvert").text
    wide = find(concepts=["~structure"])
    assert ([hit.title for hit in wide.hits], counts(wide)["Structure"]) == (["Sizing", "Culverts", "Survey"], 3)
    assert titles("survey OR plans", concepts=["~Culvert"]) == ["Culverts", "Survey"]
    set_threshold(culvert, None, None)
    catch_up()
    assert titles(concepts=["Culvert"]) == ["Sizing", "Culverts", "Survey"]


def test_every_tag_says_why(site, client, admin_client, admin_user):
    add_concept("Culvert")
    add_concept("Money", rule=Rule((Clause("priced", 2),)))
    fences = add_concept("Roadside")
    add_manual("Hydraulics", MANUAL + "## 4.1 Paint\nNothing <b>here</b>.")
    decide([Choice(section("Costs").item.key_id, fences.pk, "yes", True)], admin_user, "Spring <clean>")

    page = client.get(why("Survey")).text
    assert "Found by its labels, once. Score 0." in page
    assert "sign and <mark>culvert</mark>." in page
    assert "Its rule scores 2, and needs 1" in client.get(why("Costs", "money")).text
    inherited = admin_client.get(why("Paint", "roadside")).text
    assert "Tagged by admin" in inherited
    assert "“Spring &lt;clean&gt;”, for all of" in inherited
    assert "Tagged by a librarian" in client.get(why("Paint", "roadside")).text
    assert client.get(why("Paint")).status_code == 404


def test_a_drafts_tags_are_hidden(site, client):
    add_concept("Culvert")
    add_manual("Draft", "# 1 Culverts", publish=False)
    assert client.get(f"/tags/{Section.objects.get().pk}/culvert/").status_code == 404


def test_tags_are_decided_on_the_sections_page(site, admin_client, client):
    culvert = add_concept("Culvert", "cross drain")
    add_manual("Hydraulics", "# 1 Policy\nA culvert.")
    url, form = f"/decisions/{section('Policy').pk}/", {"concept": "culvert", "verdict": "no"}
    assert client.post(url, form).status_code == client.get("/tags/names/").status_code == 403
    assert '<option value="Culvert">' in admin_client.get("/tags/names/?concept=cross").text
    assert "Rejected" in admin_client.post(url, form, follow=True).text
    assert "/concepts/culvert/" not in client.get(section("Policy").get_absolute_url()).text
    deleting = admin_client.post(f"/admin/ontology/concept/{culvert.pk}/delete/", {"save": ""})
    assert "decisions on “Culvert”" in deleting.text
    admin_client.post(url, form | {"verdict": "withdrawn"})
    assert "/concepts/culvert/" in client.get(section("Policy").get_absolute_url()).text
    assert Decision.objects.count() == 2
    assert "no concept called “Weir”" in admin_client.post(url, form | {"concept": "Weir"}, follow=True).text


def test_undoing_a_batch_brings_back_the_decisions_before_it(culvert):
    key = section("Survey").item.key_id
    decide([Choice(key, culvert.pk, "no")], None)
    batch = decide([Choice(key, culvert.pk, "yes")], None, "Second thoughts")
    for step, first in [(lambda *_: None, "Survey"), (undo_batch, "Sizing"), (redo_batch, "Survey")]:
        step(batch, None)
        catch_up()
        assert (titles(concepts=["Culvert"])[0], find(concepts=["Culvert"]).count) == (first, 3 + (first == "Survey"))


def test_a_readers_flag_waits_for_a_decision(site, client, admin_client):
    culvert = add_concept("Culvert")
    add_manual("Hydraulics", MANUAL)
    for note in ["<i>No</i>", "<i>No</i>", *map(str, range(20))]:
        assert "Thank you" in client.post(why("Survey"), {"note": note}, follow=True).text
    assert client.post(why("Survey"), {"note": "x" * 501}).status_code == 200
    assert (open_flags().count(), find(concepts=["Culvert"]).count) == (MOST_OPEN, 4)
    assert "&lt;i&gt;No" in admin_client.get(why("Survey")).text
    assert "Flagged" not in client.get(why("Survey")).text
    batch = decide_tag(section("Survey"), culvert, "no", None)
    assert not open_flags()
    undo_batch(batch, None)
    assert open_flags().count() == MOST_OPEN
