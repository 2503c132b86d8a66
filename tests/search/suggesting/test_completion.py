import pytest

from search.backends.base import SearchUnavailable
from search.suggesting import completion
from tests.fixtures.library import add_concept, add_manual, section

TEXT = """
# 3 Crossings
## 3-2.1 Culvert Design
Size the barrel.
## 3-3 Maintenance Operations
Clear each culvert.
"""


@pytest.fixture
def suggest(client):
    def suggest(typed):
        return {
            group["name"]: group["suggestions"] for group in client.get("/suggestions/", {"q": typed}).json()["groups"]
        }

    return suggest


def labels(groups):
    return [suggestion["label"] for suggestions in groups.values() for suggestion in suggestions]


def test_a_concept_leads_to_its_filter_and_a_title_to_its_section(either_engine, suggest):
    add_concept("Culvert")
    add_manual("Hydraulics", TEXT)
    url = section("Culvert Design").get_absolute_url()
    assert suggest("culv") == {
        "Subjects": [{"label": "Culvert", "detail": "Element", "url": "/search/?concept=culvert"}],
        "Sections": [{"label": "3-2.1 Culvert Design", "detail": "Hydraulics", "url": url}],
    }


def test_a_synonym_is_shown_beside_the_preferred_label(either_engine, suggest):
    add_concept("Barrel", "Conduit", "Bar")
    add_manual("Hydraulics", TEXT)
    assert labels(suggest("cond")) == ["Barrel (Conduit)"]
    assert labels(suggest("bar")) == ["Barrel"]


def test_unused_concepts_do_not_crowd_out_one_that_is_in_a_manual(site, suggest):
    for label in ("Cub", "Cup", "Cut", "Cue", "Cud", "Culvert"):
        add_concept(label, settle=False)
    add_manual("Hydraulics", TEXT)
    add_manual("Secret", "# 1 Drinks\nOne cup.", publish=False)
    assert labels(suggest("cu"))[:2] == ["Culvert", "Cub"]


def test_a_title_stays_on_offer_at_every_key(either_engine, suggest):
    add_manual("Hydraulics", TEXT)
    for title in ("3-3 Maintenance Operations", "3-2.1 Culvert Design"):
        for typed in (title, title.split(" ", 1)[1].lower()):
            assert [typed[:end] for end in range(3, len(typed) + 1) if title not in labels(suggest(typed[:end]))] == []


def test_drafts_and_superseded_editions_are_not_offered(either_engine, suggest):
    add_manual("Hydraulics", "# 1 Pumps\nOld.", edition="2020")
    add_manual("Hydraulics", "# 1 Pumice\nA light stone.", edition="2024")
    add_manual("Secret", "# 1 Pumpkins\nHidden.", publish=False)
    assert labels(suggest("pum")) == ["1 Pumice"]


def test_nothing_that_is_typed_is_an_error(either_engine, suggest):
    add_concept("Culvert")
    add_manual("Hydraulics", TEXT)
    for typed in ("", " ", "c", '""', "**", "--", "\x00\x00", "{!x} \\", "水路", "culvert " * 500):
        assert suggest(typed) == {}


def test_concepts_are_still_offered_while_the_engine_is_down(site, suggest, monkeypatch):
    def down(*_):
        raise SearchUnavailable

    add_concept("Culvert")
    add_manual("Hydraulics", TEXT)
    monkeypatch.setattr(completion, "top_hits", down)
    assert labels(suggest("culv")) == ["Culvert"]
