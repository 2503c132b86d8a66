import random
import string

import pytest
from django.core.management import call_command

from core.models import Item
from search.meaning.neighbours import FLOOR, neighbours
from tests.fixtures.library import add_manual, section
from tests.fixtures.meaning import DRAINAGE, FISH, by_meaning, embed


@pytest.fixture
def drainage(either_engine, model):
    manual = add_manual("Drainage", DRAINAGE)
    embed()
    return manual


def test_a_question_finds_a_section_in_other_words(drainage):
    assert by_meaning(FISH)[0] == "Aquatic Organism Passage"
    assert by_meaning("when does the builder get his money") == ["Contracts"]


def test_similarity_is_a_cosine_above_the_floor(drainage):
    from search.meaning import encoder, model_files, vectors

    found = neighbours(FISH, [drainage.editions.get().collection_id])
    stored = vectors.vectors_of(item for item, _ in found)
    query = encoder.load(model_files.folder()).query(FISH)
    assert found == [(item, pytest.approx(query @ stored[item], abs=0.005)) for item, _ in found]
    assert found[0][1] >= found[-1][1] >= FLOOR


def test_closer_sections_of_other_collections_neither_show_nor_crowd_out(drainage):
    add_manual("Draft", "\n".join(f"# {n} Fish\nKeep fish moving under road {n}." for n in range(1, 6)), publish=False)
    embed()
    assert by_meaning(FISH, most=1) == ["Fish"]
    assert by_meaning(FISH, drainage, most=1) == ["Aquatic Organism Passage"]
    assert neighbours(FISH, []) == []


def test_a_section_that_has_left_a_collection_is_not_found_there_while_the_copy_lags(drainage):
    draft = add_manual("Draft", "# 1 Paint", publish=False).editions.get()
    Item.objects.filter(pk=section("Aquatic Organism Passage").pk).update(collection=draft.collection)
    assert "Aquatic Organism Passage" not in by_meaning(FISH, drainage)


def test_terms_of_the_trade_are_not_taken_for_nonsense(drainage):
    assert by_meaning("riprap outfall")[0] == "Outlet Protection"
    assert by_meaning("riprap revetment")[0] == "Outlet Protection"


def test_nonsense_finds_nothing_even_beside_a_table_of_codes(site, model):
    add_manual("Codes", "# 1 Codes\nxqz zzy flrb qzx asd sdf jkl xzq\n# 2 XQZ\n# 3 Flurb")
    embed()
    for text in ("xqzzy flurble", "asdf", "", "?!", "6-2.1", "\0", "[SEP]", "水" * 2000, "chocolate cake recipe"):
        assert by_meaning(text) == [], text


def test_the_samples_answer_a_question_and_no_random_letters(either_engine, model):
    call_command("load_samples")
    embed()
    assert {"Fish Passage", "Recognizing a Barrier"} <= set(by_meaning(FISH)[:3])
    chance = random.Random(0)
    for _ in range(50):
        text = " ".join("".join(chance.choices(string.ascii_lowercase, k=chance.randint(4, 9))) for _ in range(2))
        assert by_meaning(text) == [], text


def test_without_the_model_nothing_is_asked_of_the_database(site, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert neighbours(FISH, [1]) == []
