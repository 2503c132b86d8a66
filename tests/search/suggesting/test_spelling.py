import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.models import Item
from manuals.models import Edition
from manuals.publishing import publish_edition
from portal.pipeline import catch_up, redo_everything
from search.models.lexicon import Lexicon
from search.query.synonym_files import rules_in
from search.suggesting import lexicon
from search.suggesting.spelling import corrected
from search.synonyms import import_synonyms
from tests.fixtures.library import add_concept, add_manual

TEXT = """
# 1 Drainage
The culvert's density suits that pilot channel. A culvert needs a right-of-way.
Piles, piles and more piles carry pipes. Fill the hole in the pole's base, and paint the pole.
"""


@pytest.fixture
def drainage(site):
    manual = add_manual("Hydraulics", TEXT)
    lexicon.catch_up()
    return manual


def test_unknown_words_become_real_ones_and_the_rest_stays(drainage):
    expected = {
        "culvrt": "culvert",
        "cluvert": "culvert",
        "dranaige": "drainage",
        "densty": "density",
        "pites": "piles",  # commoner than "pipes"
        "holle": "hole",
        "Culvrt  design?": "Culvert  design?",
        '"pilot chanel" OR dranage -culvrt': '"pilot channel" OR drainage -culvert',
        "pilto's rihgt-of-way": "pilot's right-of-way",
    }
    assert {typed: corrected(typed) for typed in expected} == expected


def test_what_is_known_or_is_no_plain_word_is_left_alone(drainage):
    known = ["culvert", "culverts", "channeling", "densities", "what culvert", ""]
    not_words = ["CULVRT", "CulVrt", "culvrt2", "culvrt-12", "culvrt*", "culvrt.dgn", "culvrt_id", "NOT", "6-2.1"]
    too_far = ["pil", "pxlxs", "zzzzzzzz"]
    assert [typed for typed in known + not_words + too_far if corrected(typed)] == []


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=50)
@given(st.text())
def test_no_text_beside_a_word_prevents_its_correction(drainage, text):
    assert corrected(f"culvrt {text[:10]}").startswith("culvert ")


def test_a_new_label_is_offered_at_once(drainage):
    assert corrected("bioswael") is None
    add_concept("Swale", "Bioswale", settle=False)
    assert corrected("bioswael") == "bioswale"


def test_a_search_synonym_is_no_misspelling(drainage):
    assert corrected("pikes") == "piles"
    import_synonyms(rules_in("pikes, turnpikes"), "synonyms.txt", None)
    assert corrected("pikes") is None


def test_the_words_of_a_draft_are_offered_only_once_it_is_published(drainage):
    manual = add_manual("Secret", "# 1 Tolling\nGantries.", publish=False)
    lexicon.catch_up()
    assert corrected("gantrees") is None
    publish_edition(Edition.objects.get(manual=manual), None)
    assert lexicon.is_behind()
    lexicon.catch_up()
    assert not lexicon.is_behind()
    assert corrected("gantrees") == "gantries"


def test_an_edit_replaces_the_words_of_its_section(drainage):
    Item.objects.update(text="Riprap.")
    redo_everything()
    catch_up()
    lexicon.catch_up()
    assert (corrected("ripprap"), corrected("culvrt")) == ("riprap", None)


def test_a_deleted_manual_takes_only_its_own_words_away(drainage):
    add_manual("Bridges", "# 1 Girders\nNot a culvert.")
    lexicon.catch_up()
    drainage.editions.get().collection.delete()
    lexicon.catch_up()
    assert Lexicon.objects.get().counts == {"girders": 1, "not": 1, "a": 1, "culvert": 1}


def test_only_what_is_new_is_counted_a_slice_at_a_time(drainage, monkeypatch):
    read, count_words = [], lexicon.count_words
    monkeypatch.setattr(lexicon, "ITEMS_IN_A_SLICE", 1)
    monkeypatch.setattr(lexicon, "count_words", lambda texts: read.append(list(texts)) or count_words(read[-1]))
    add_manual("Bridges", "# 1 Girders\nSteel.")
    add_manual("Roads", "# 1 Pavement\nAsphalt.")
    lexicon.catch_up()
    lexicon.catch_up()
    assert sorted(read) == [["Girders Steel."], ["Pavement Asphalt."]]
    assert corrected("girdrs pavment culvrt") == "girders pavement culvert"
