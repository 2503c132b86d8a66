import pytest

from core.errors import Refusal
from core.models import Item, Pending
from ontology.edits import Edit
from portal import background, pipeline
from search import indexing
from search.backends.base import SearchUnavailable
from tagging.models import Tag
from tests.fixtures.library import (
    add_concept,
    add_manual,
    counts,
    edit_concept,
    find,
    make_change,
    term_of,
    titles,
    use_engine,
)

MANUAL = """
    # 1 Drains
    A cross drain carries storm-water.
    # 2 Boxes
    A box culvert.
    # 3 Signs
    Nothing about water.
"""


def test_a_new_synonym_retags_only_what_it_affects(either_engine):
    add_manual("Hydraulics", MANUAL)
    culvert = add_concept("Culvert")
    add_concept("Sign")
    untouched = Tag.objects.get(item__title="Signs").pk
    edit_concept(culvert, synonyms=["cross drain"], settle=False)
    pipeline.catch_up()
    assert titles(concepts=["Culvert"]) == ["Drains", "Boxes"]
    assert set(titles("culvert")) == {"Drains", "Boxes"}
    assert Tag.objects.get(item__title="Signs").pk == untouched

    edit_concept(culvert, synonyms=[], settle=False)
    pipeline.catch_up()
    assert titles(concepts=["Culvert"]) == ["Boxes"]


def test_a_new_label_finds_its_hyphenated_form(either_engine):
    add_manual("Hydraulics", MANUAL)
    add_concept("Stormwater")
    assert titles(concepts=["Stormwater"]) == ["Drains"]


def test_moving_a_concept_moves_what_is_below_it(either_engine):
    add_manual("Hydraulics", MANUAL)
    structure, crossing = add_concept("Structure"), add_concept("Crossing")
    add_concept("Box culvert", parents=[crossing])
    edit_concept(crossing, broader=[structure.iri], settle=False)
    pipeline.catch_up()
    assert titles(concepts=["Structure"]) == ["Boxes"]


def test_deleting_a_concept_uncovers_the_shorter_match(either_engine):
    add_manual("Hydraulics", MANUAL)
    add_concept("Culvert")
    box = add_concept("Box culvert")
    assert "Culvert" not in counts(find())
    make_change([Edit(term_of(box), None)], settle=False)
    pipeline.catch_up()
    assert counts(find()) == {"Culvert": 1, "Hydraulics": 3}
    assert Tag.objects.count() == 1


@pytest.mark.parametrize(
    "step", ["portal.pipeline.find_tags", "search.indexing.refresh", "search.widening.items_matching"]
)
def test_an_edit_made_during_a_batch_is_not_lost(site, monkeypatch, step):
    from django.utils.module_loading import import_string

    culvert = add_concept("Culvert", settle=False)
    add_manual("Hydraulics", MANUAL, settle=False)
    real = import_string(step)

    def interrupted(*arguments):
        monkeypatch.setattr(step, real)
        result = real(*arguments)
        edit_concept(culvert, synonyms=["cross drain"], settle=False)
        return result

    monkeypatch.setattr(step, interrupted)
    pipeline.catch_up()
    assert titles(concepts=["Culvert"]) == ["Drains", "Boxes"]


def test_changes_made_while_the_engine_is_down_arrive_when_it_returns(site, monkeypatch):
    def down(items):
        raise SearchUnavailable

    with monkeypatch.context() as patch:
        patch.setattr(indexing, "refresh", down)
        with pytest.raises(Refusal, match=r"not answering.*Your change is stored"):
            add_manual("Hydraulics", MANUAL)
    assert Pending.objects.filter(stage="index").count() == Item.objects.count() == 3
    pipeline.catch_up()
    assert titles("culvert") == ["Boxes"]


def test_a_lost_index_is_rebuilt(site, tmp_path):
    add_manual("Hydraulics", MANUAL)
    use_engine(ENGINE="search.backends.tantivy.TantivyEngine", PATH=str(tmp_path / "another"))
    with pytest.raises(SearchUnavailable, match="being built"):
        find("culvert")
    pipeline.check_index()
    while background.run_next():
        pass
    assert titles("culvert") == ["Boxes"]
