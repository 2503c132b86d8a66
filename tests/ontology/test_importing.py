import pytest

from ontology.importing import import_vocabulary, read
from ontology.models import Concept
from ontology.revisions import current_graph
from tests.fixtures.library import edit_concept, term_of


@pytest.fixture
def load(site, tmp_path):
    def load(rows, name="terms.csv"):
        (tmp_path / name).write_text("facet,term,broader,synonyms\n" + rows)
        vocabulary = read(tmp_path / name, name)
        return import_vocabulary(vocabulary, name, None), vocabulary.warnings

    return load


def described(label):
    return term_of(label).synonyms, [current_graph().term(iri).label for iri in term_of(label).broader]


def test_importing_again_applies_the_files_changes_and_keeps_the_experts(load):
    load("Element,Culvert,,crossing|barrel|pipe\n")
    edit_concept("Culvert", synonyms=["crossing", "barrel", "cross drain"])
    summary, _ = load("Element,Culvert,Structure,crossing|pipe|conduit\nElement,Structure,,\n")
    assert summary == "Imported terms.csv: 1 concept added, 1 updated"
    assert described("Culvert") == (["crossing", "cross drain", "conduit"], ["Structure"])


def test_another_file_adds_to_a_concept_and_takes_nothing_away(load):
    load("Element,Culvert,Structure,crossing\nElement,Structure,,\n")
    load("Element,Culvert,,cross drain\n", name="more.csv")
    assert described("Culvert") == (["crossing", "cross drain"], ["Structure"])


def test_a_file_cannot_close_a_cycle_with_what_is_stored(load):
    load("Element,Culvert,Structure,\nElement,Structure,,\n")
    _, warnings = load("Element,Structure,Culvert,\n", name="more.csv")
    assert described("Structure") == ([], [])
    assert "Structure → Culvert → Structure" in warnings[0]


def test_a_corrected_table_moves_a_term_and_names_what_it_lost(load):
    load("Element,Ditch,,\nElement,Culvret,,\n")
    _, warnings = load("Channel,Ditch,,\nElement,Culvert,,\n")
    assert Concept.objects.get(label="Ditch").facet.name == "Channel"
    assert warnings[0].endswith("Culvret.")
