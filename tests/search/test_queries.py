"""What people type, on both search engines."""

import csv
import io
import re
from dataclasses import replace

import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.errors import Refusal
from portal.pipeline import catch_up
from search.meaning.embedding import embed_pending
from search.query.synonym_files import Rule, rules_in
from search.results import search
from search.state import SearchState
from search.suggesting import lexicon
from search.synonyms import import_synonyms
from tests.fixtures.library import add_concept, add_manual, counts, find, section, titles

MANUAL = """
    # 6 Drains
    See Section 6-2.1 and 6-2.1 again, and Table 4-3 for stormwater. A PE signs it.
    ## 6-2.1 Spread
    Keep storm water off the lane. The gutter shall carry 5 cfs.
    Table 4-3. Allowable widths by road class
    ## 6-2.2 Stone
    Use 3/4" rock on a 2H:1V slope beside I-5, as M 23-03 and the pilot's form RT.02 say. It takes 9 ft³/s.
    # 7 Strips
    A compost-amended vegetated filter strip helps infiltration.
    ## 7.1 Short
    Build a CAVFS. Buy ROW first.
    ## 7.2 Sand
    A sand filter sits on a row of piles. A professional engineer checks the luminaire.
    ## 7.3 Land
    The right of way is set in preliminary engineering, under a street light.
"""


@pytest.fixture
def library(either_engine):
    add_concept("Compost amended vegetated filter strip", "CAVFS", settle=False)
    add_concept("Right of way", "ROW", settle=False)
    add_manual("Hydraulics", MANUAL)


def found(query, **options):
    return search(replace(SearchState(query), **options), AnonymousUser())


def names(query, **options):
    return {hit.title for hit in found(query, **options).hits}


def test_identifiers_find_their_sections(library):
    for typed in ("RT.02", '3/4"', "2H:1V", "I-5", "pilot's", "M 23-03"):
        assert titles(typed) == ["Stone"], typed
    for typed in ("6-2.1", "Section 6-2.1", "6-2.1 spread"):
        assert titles(typed)[0] == "Spread", typed


def test_a_star_stands_for_any_ending(library):
    assert titles("infil*") == titles("infiltrati*") == ["Strips"]
    assert "<mark>infiltration</mark>" in find("infil*").hits[0].snippet


def test_other_spellings_and_units_find_each_other(library):
    assert names("stormwater") == names("storm water") == names("storm-water") == {"Drains", "Spread"}
    assert names("cfs") == names("ft³/s") == names("ft3/s") == {"Spread", "Stone"}


def test_a_table_is_found_by_its_number_or_caption_and_the_link_lands_on_it(library):
    for typed in ("Table 4-3", "allowable widths"):
        assert find(typed).hits[0].url == f"{section('Spread').get_absolute_url()}#table-4-3"


def test_a_question_is_answered_though_no_section_has_every_word(library):
    results = find("how much water can the gutter beside a highway lane hold?")
    assert (results.hits[0].title, results.loosened) == ("Spread", True)
    assert names("gutter lane zebra") == {"Spread"}
    assert names("gutter lane zebra", exact=True) == names("gutter zebra") == names('gutter lane "zebra"') == set()


def test_synonyms_are_whole_phrases_and_capitals_count(library):
    assert names("CAVFS") == names("cavfs") == names("compost amended vegetated filter strip") == {"Strips", "Short"}
    assert names("ROW") == names("right of way") == {"Short", "Land"}
    assert names("row of piles") == {"Sand"}
    assert found("CAVFS").reading.synonyms == [("CAVFS", ["Compost amended vegetated filter strip"])]
    assert names("CAVFS", exact=True) == names('"CAVFS"') == {"Short"}


def test_search_synonyms_take_effect_at_once_and_can_go_one_way(library):
    import_synonyms(rules_in("luminaire => street light"), "rules", None)
    assert (names("luminaire"), names("street light")) == ({"Sand", "Land"}, {"Land"})


def test_an_ambiguous_acronym_asks_which_meaning(library, client):
    import_synonyms(rules_in("PE, preliminary engineering\nPE, professional engineer"), "rules", None)
    assert names("PE") == {"Drains"}
    assert names("PE", senses=("professional engineer",)) == {"Drains", "Sand"}
    assert "?q=PE&amp;sense=preliminary+engineering" in client.get("/search/?q=PE").text


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from([*' "-*:(){}$\\^~/³', "OR", "NOT", "ROW", "Table 4-3", "6-2.1", "the", "rock", "é"])
        | st.text(max_size=3)
    )
)
def test_nothing_that_can_be_typed_is_an_error(library, pieces):
    results = find("".join(pieces))
    assert len(results.hits) == results.count


def test_a_pasted_paragraph_is_no_error(library):
    assert find(
        " ".join(f"right of way gutter cfs{' word' + chr(97 + n % 26) * (n // 26 + 1)}" for n in range(40))[:1000]
    ).count


def test_a_value_can_be_excluded_and_contents_filtered(library):
    assert titles("filter", concepts=["-CAVFS"]) == ["Sand"]
    assert counts(find("filter", concepts=["-CAVFS"]))["Compost amended vegetated filter strip"] == 0
    assert titles(contains=["shall"]) == ["Spread"]
    chapters = next(facet for facet in find(manuals=["Hydraulics"]).facets if facet.name == "Chapter")
    assert [(value.label, value.count) for value in chapters.values] == [("6 Drains", 3), ("7 Strips", 4)]
    assert [hit.title for hit in found("spread OR drains", in_manual_order=True).hits] == ["Drains", "Spread"]


def test_meaning_finds_other_words_and_obeys_filters(either_engine, model):
    add_concept("Culvert")
    crossing = "# 1 Stream crossings\nA buried culvert lets salmon and trout swim upstream beneath the highway."
    add_manual("Hydraulics", f"{crossing}\n# 2 Invoices\nPay the consultant monthly.", settle=False)
    add_manual("Habitat", "# 1 Barriers\nMigrating fish cannot pass a dam or a perched pipe in a river.")
    assert titles("keep fish moving under the road") == []
    embed_pending()
    catch_up()
    results = find("keep fish moving under the road")
    assert {hit.title for hit in results.hits} == {"Stream crossings", "Barriers"}
    assert counts(results) == {"Culvert": 1, "Hydraulics": 1, "Habitat": 1}
    assert titles("keep fish moving under the road", manuals=["Habitat"]) == ["Barriers"]
    assert titles("keep fish moving under the road -salmon") == ["Barriers"]
    assert titles('keep "fish moving" under the road') == titles("xqzzy flurble wump") == []


def test_a_long_level_crowds_out_nothing_and_can_be_searched(site, client):
    top = add_concept("Pipe", settle=False)
    kinds = [f"{letter}{other}x pipe" for letter in "bcd" for other in "aeiou"]
    for kind in kinds:
        add_concept(kind, parents=[top], settle=False)
    add_concept("Ditch", settle=False)
    add_manual("Hydraulics", "# 1 Ditches\n" + "\n".join(f"# {n} Kind\nA {kind}." for n, kind in enumerate(kinds, 2)))

    def labels(url):
        return re.findall(r'class="label">([^<]+)', client.get(url).text)

    assert labels("/search/")[:3] == ["Pipe", "Ditch", "Hydraulics"]
    assert labels("/search/?concept=dux-pipe")[:11] == ["Pipe", *kinds[:8], "dux pipe", "Ditch"]
    values = f"/search/values/?facet=facet{top.facet_id}"
    assert labels(f"{values}&under=pipe") + labels(f"{values}&under=pipe&skip=8") == kinds
    assert labels(f"{values}&find=CO") == ["cox pipe"]


def test_results_are_exported_as_text(site, client):
    add_manual("=cmd()", "# 1 Policy\n## 1.10 Cover\n+24 inches, at least.")
    rows = list(csv.reader(io.StringIO(client.get("/search/export/?q=inches").getvalue().decode("utf-8-sig"))))
    assert rows[1][:5] == ["'=cmd()", "2024 edition", "1.10 Cover", "1 Policy", "'+24 inches, at least."]


def test_crawlers_get_the_sections_and_not_the_filters(site, client):
    add_manual("Hydraulics", "# 1 Policy")
    add_manual("Secret", "# 1 Draft", publish=False)
    assert "Disallow: /search/" in client.get("/robots.txt").text
    assert re.findall(r"testserver(\S+?)<", client.get("/sitemap.xml").text) == ["/sitemap-hydraulics.xml"]
    listed = re.findall(r"testserver(\S+?)<", client.get("/sitemap-hydraulics.xml").text)
    assert listed == ["/manuals/hydraulics/", section("Policy").get_absolute_url()]


def test_a_search_that_finds_nothing_shows_ways_out(site, client):
    add_manual("Hydraulics", "# 1 Policy\nA culvert.")
    assert "“culvert” alone</a>: 1 section" in client.get("/search/?q=culvert+zebra").text


def test_solrs_synonym_format_goes_in_and_out(site, admin_client):
    text = "# Comment\r\n\r\nPS&E,plans\\, specifications\r\ngrade,fall=>slope\r\n"
    assert rules_in(text) == [Rule(("PS&E", "plans, specifications")), Rule(("grade", "fall"), ("slope",))]
    admin_client.post("/admin/search/synonymrule/import/", {"file": SimpleUploadedFile("s.txt", text.encode("utf-16"))})
    assert set(rules_in(admin_client.get("/admin/search/synonymrule/export/").text)) == set(rules_in(text))
    with pytest.raises(Refusal, match=r"Line 2 .*two terms"):
        rules_in("a, b\nlamp; light")


def test_a_plain_wish_finds_the_samples_fish_passage_chapter(site, model):
    call_command("load_samples")
    embed_pending()
    assert set(titles("keep fish moving under the road")[:2]) == {"Fish Passage", "Recognizing a Barrier"}


def test_references_can_be_abbreviated(library):
    for typed in ("sec 6-2.1", "Sect. 6-2.1", "(Section 6-2.1)", "(6-2.1)", "tbl 4-3", "(Table 4-3)"):
        assert titles(typed) == ["Spread", "Drains"], typed
    assert titles("ch 7") == ["Strips"]


def test_values_and_identifiers_are_found_however_they_are_spaced(library):
    for typed in ("I5", "M23-03", "2:1", "9cfs", "9ft3/s"):
        assert titles(typed) == ["Stone"], typed
    assert titles("9fps") == titles("8cfs") == []


def test_a_value_beside_its_unit_and_a_letter_beside_its_noun_come_first(either_engine):
    add_manual(
        "Standards",
        """
        # 1 Apart
        Type 18, a pipe of the type that is 18 feet long, in a 2 inch bed, for a year.
        # 2 Together
        Lay an 18 inch pipe to the Type A inlet, sized by Equation 5.2 for the 100-year storm in the usual way.
        """,
    )
    for typed in ("18 in", "Type A", "100-yr", "eq 5.2"):
        assert titles(typed)[0] == "Together", typed


def test_brackets_dashes_and_not_mean_what_they_seem_to(library):
    assert names('("sand filter" OR "street light")') == {"Sand", "Land"}
    assert names('("filter sand" OR luminai*)') == {"Sand"}
    assert names("filter –sand") == names("filter -(zebra OR sand) strip") == {"Strips"}
    assert names("filter - sand") == {"Sand"}
    assert names("NOT sand") == names("-sand") == names("") - {"Sand"}
    assert names("sand piles sand OR zebra") == {"Sand"}
    assert names("sand zebra sand OR piles", exact=True) == set()


def test_a_minus_leaves_out_just_what_the_word_would_find(library):
    for typed in ("stormwater", "ROW", "cfs"):
        assert names(f"-{typed}") == names("") - names(typed), typed


def test_capitals_count_unless_a_whole_sentence_has_them(library):
    assert names("ROW AND LIGHT") == {"Land"}
    assert names("WHERE IS THE ROW OF PILES", exact=True) == {"Sand"}


def test_a_sections_number_lands_on_its_top_and_not_on_a_table_with_that_number(site):
    add_manual("Hydraulics", "# 2-1 Frequency\nChoose one.\nTable 2-1. Storms")
    assert find("2-1").hits[0].url == section("Frequency").get_absolute_url()


def test_choosing_one_acronyms_meaning_keeps_anothers(site, client):
    add_manual("Hydraulics", "# 1 Policy")
    import_synonyms(rules_in("PE, plastic\nPE, engineer\nCB, basin\nCB, barrier"), "rules", None)
    assert '?q=PE+CB&amp;sense=plastic&amp;sense=basin"' in client.get("/search/?q=PE+CB&sense=plastic").text


def test_a_draft_gives_away_no_word_or_count(site, client):
    add_manual("Hydraulics", "# 1 Policy\nA culvert.")
    add_manual("Secret", "# 1 Tollbooth\nA tollbooth on a culvert. The tollbooth is new.", publish=False)
    lexicon.catch_up()
    assert "<strong>culvert</strong></a>?" in client.get("/search/?q=culvrt").text
    for typed in ("tolbooth", "culvert tolbooth", "culvert -tolbooth", "culvert NOT tolbooth", "culvrt OR tolbooth"):
        page = client.get("/search/", {"q": typed}).text
        assert "tollbooth" not in page.lower(), typed
        assert "Secret" not in page, typed
    assert client.get("/suggestions/?q=toll").json() == {"groups": []}
    assert counts(find("culvert")) == {"Hydraulics": 1}


def test_a_ratio_is_not_a_section_number(either_engine):
    add_manual("Slopes", "# 1 Ratio\nGrade it at 2:1.\n# 3 Reference\nSee Table 2-1.")
    assert titles("2:1") == ["Ratio"]


def test_a_caption_that_is_a_plain_paragraph_comes_first_for_its_number(either_engine):
    add_manual("Runoff", "# 1 Mention\nSee Table 6.7, Table 6.7.\n# 2 Values\nRead these.\nTable 6.7: Runoff by soil")
    assert titles("Table 6.7") == ["Values", "Mention"]


def test_counts_without_words_follow_each_change(site):
    add_concept("Culvert")
    add_manual("Hydraulics", "# 1 Culverts")
    assert counts(find()) == {"Culvert": 1, "Hydraulics": 1}
    add_manual("Bridges", "# 1 Long culverts")
    assert counts(find()) == {"Culvert": 2, "Hydraulics": 1, "Bridges": 1}
