"""What holds on both search engines."""

import socket

import pytest
from django.core.management import call_command
from haystack import connections
from haystack.query import SearchQuerySet

from core.models import Collection
from manuals.editing import delete_manual
from manuals.models import Manual, Section
from portal.pipeline import catch_up
from search.backends.base import SearchUnavailable
from tests.fixtures.library import add_concept, add_manual, counts, find, titles, use_engine


@pytest.fixture
def library(either_engine):
    culvert = add_concept("Culvert", settle=False)
    pipe = add_concept("Pipe", settle=False)
    add_concept("Box culvert", parents=[culvert], settle=False)
    add_concept("Pipe culvert", parents=[culvert, pipe], settle=False)
    add_concept("Swale", settle=False)
    add_concept("Scour", facet="Topic", settle=False)
    add_concept("Right of way", "ROW", facet="Topic", settle=False)
    hydraulics = """
        # 1 Crossings
        A culvert carries a stream under the road, where a row of piles cannot stand.
        ## 1.1 Box culverts
        Scour forms below a box culvert.
        ## 1.2 Round barrels
        A pipe culvert is cheap. It needs little ROW.
        # 2 Ditches
        A swale may scour. Keep <b> it & mow it.
    """
    add_manual("Hydraulics", hydraulics, settle=False)
    add_manual("Roadside", "# 1 Planting\nPlant the swale within the right-of-way.")


def test_a_title_match_ranks_first_and_matches_are_marked(library):
    results = find("culverts")
    assert results.count == 3
    first = results.hits[0]
    assert (first.number, first.edition.manual.title, first.edition.year) == ("1.1", "Hydraulics", 2024)
    assert [ancestor.title for ancestor in first.ancestors] == ["Crossings"]
    assert first.snippet == "Scour forms below a box <mark>culvert</mark>."


def test_an_empty_query_browses_in_reading_order(library):
    assert titles() == ["Crossings", "Box culverts", "Round barrels", "Ditches", "Planting"]


def test_a_section_counts_once_under_each_ancestor(library):
    found = counts(find())
    assert (found["Culvert"], found["Box culvert"], found["Pipe"], found["Hydraulics"]) == (3, 1, 1, 4)
    assert titles(concepts=["pipe"]) == ["Round barrels"]


def test_values_of_one_facet_widen_and_facets_narrow(library):
    assert titles(concepts=["Box culvert", "Swale"]) == ["Box culverts", "Ditches", "Planting"]
    assert titles(concepts=["Box culvert", "Swale", "Scour"]) == ["Box culverts", "Ditches"]
    assert titles(concepts=["Swale"], manuals=["roadside"]) == ["Planting"]


def test_the_counts_of_a_facet_ignore_its_own_filter(library):
    found = counts(find(concepts=["Swale", "Scour"], manuals=["Hydraulics"]))
    assert found == {"Swale": 1, "Culvert": 1, "Box culvert": 1, "Scour": 1, "Hydraulics": 1}
    assert counts(find(concepts=["Swale"], manuals=["Roadside"]))["Hydraulics"] == 1


def test_a_selected_value_stays_in_the_rail_with_no_results(library):
    assert counts(find("plant", concepts=["Box culvert"])) == {"Swale": 1, "Culvert": 0, "Box culvert": 0}


def test_an_unknown_filter_finds_nothing_and_says_so(library):
    results = find(concepts=["Viaduct"], manuals=["Bridges"])
    assert results.count == 0
    assert results.warnings == ["There is no concept called “Viaduct”.", "There is no manual called “Bridges”."]


def test_phrases_choices_and_exclusions(library):
    assert titles('"box culvert"') == ["Box culverts"]
    assert titles('"culvert box"') == []
    assert set(titles("cheap OR mow")) == {"Round barrels", "Ditches"}
    assert titles("swale -scour") == ["Planting"]
    assert set(titles("-culvert")) == {"Ditches", "Planting"}


def test_an_acronym_and_its_phrase_find_each_other_but_not_the_plain_word(library):
    assert set(titles("right of way")) == {"Round barrels", "Planting"}
    assert "Planting" in titles("ROW")


def test_nothing_that_can_be_typed_is_an_error_or_syntax(library):
    for typed in [
        "pilot's",
        "AB:12",
        '"',
        "((",
        "*:*",
        "{!lucene}x",
        "text:culvert",
        "\\",
        "OR",
        "-",
        "\0",
        "ﷺ",
        "z" * 999,
    ]:
        assert find(typed).count == 0, typed
    assert find("mow").hits[0].snippet == "Keep &lt;b&gt; it &amp; <mark>mow</mark> it."


def test_pages_hold_every_result_once(either_engine):
    add_manual("Long", "\n".join(f"# {number} Part {number}\nA culvert." for number in range(1, 26)))
    found = [title for page in (1, 2, 3, 4) for title in titles("culvert", page=page)]
    assert sorted(found) == sorted(f"Part {number}" for number in range(1, 26))
    assert find("culvert", page=10**6).count == 25


def test_a_draft_is_hidden_at_once_without_the_index(library):
    Collection.objects.filter(edition__manual__title="Hydraulics").update(status=Collection.Status.DRAFT)
    results = find()
    assert (results.count, counts(results)) == (1, {"Swale": 1, "Right of way": 1, "Roadside": 1})


def test_a_deleted_manual_leaves_the_index(library):
    delete_manual(Section.objects.get(item__title="Ditches").edition.manual, None)
    assert titles("swale") == ["Planting"]
    catch_up()
    assert SearchQuerySet().count() == 1


def test_haystacks_own_interface_works(library):
    found = SearchQuerySet().auto_query("swale").exclude(content="plant")
    assert [result.object.item.title for result in found] == ["Ditches"]


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def test_a_search_engine_that_is_down_is_an_error_page(site, client, closed_port):
    manual = add_manual("Hydraulics", "# 1 Culverts")
    use_engine(ENGINE="search.backends.solr.SolrEngine", URL=f"http://127.0.0.1:{closed_port}/solr/milepost")
    page = client.get("/search/?q=culvert")
    assert page.status_code == 503
    assert "The search engine is not answering" in page.text
    assert "No sections" not in page.text
    assert client.get("/api/search?q=culvert").status_code == 503
    assert manual.get_absolute_url() in client.get("/").text


def test_a_damaged_embedded_index_is_an_error(site, tmp_path):
    (tmp_path / "index").mkdir()
    (tmp_path / "index" / "meta.json").write_text("{")
    with pytest.raises(SearchUnavailable):
        find("culvert")
    call_command("rebuild_index")
    assert find("culvert").count == 0


def test_a_short_name_stands_for_its_manual(library):
    Manual.objects.filter(title="Roadside").update(short_names="HEC-22")
    assert titles("hec-22 swale") == titles("HEC 22") == titles("swale NOT scour") == ["Planting"]


def test_a_write_that_fails_half_way_removes_nothing(library):
    def documents():
        raise RuntimeError("The database has gone.")
        yield

    with pytest.raises(RuntimeError):
        connections["default"].get_backend().write(list(Section.objects.values_list("pk", flat=True)), documents())
    assert find().count == 5
