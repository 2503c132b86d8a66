import pytest

from core.errors import Refusal
from core.models import HistoryEntry
from ontology.editing import delete_concept, save_concept
from ontology.importing import import_vocabulary, read
from ontology.models import Concept
from tests.fixtures.library import add_concept


@pytest.fixture
def load(site, tmp_path):
    def load(rows, name="terms.csv"):
        (tmp_path / name).write_text("facet,term,broader,synonyms\n" + rows)
        vocabulary = read(tmp_path / name, name)
        return import_vocabulary(vocabulary, name, None), vocabulary.warnings

    return load


def described(label):
    concept = Concept.objects.get(label=label)
    return [synonym.text for synonym in concept.synonyms.all()], [parent.label for parent in concept.parents.all()]


def test_a_cycle_is_refused_with_its_path(site):
    top = add_concept("Structure")
    box = add_concept("Box culvert", parents=[add_concept("Culvert", parents=[top])])
    with pytest.raises(Refusal, match="Structure → Box culvert → Culvert → Structure"):
        save_concept(top, [], [box], None)


def test_the_children_of_a_deleted_concept_move_up(site):
    culvert = add_concept("Culvert", parents=[add_concept("Structure")])
    add_concept("Box culvert", parents=[culvert])
    delete_concept(culvert, None)
    assert described("Box culvert") == ([], ["Structure"])


def test_a_change_is_in_the_history(site, admin_user):
    save_concept(add_concept("Culvert"), ["cross drain"], [], admin_user)
    entry = HistoryEntry.objects.latest("pk")
    assert (entry.who, entry.summary) == ("admin", "Changed the synonyms of “Culvert”")
    assert (entry.before["synonyms"], entry.after["synonyms"]) == ([], ["cross drain"])


def test_importing_again_applies_the_files_changes_and_keeps_the_experts(load):
    load("Element,Culvert,,crossing|barrel|pipe\n")
    save_concept(Concept.objects.get(), ["crossing", "barrel", "cross drain"], [], None)
    summary, _ = load("Element,Culvert,Structure,crossing|pipe|conduit\nElement,Structure,,\n")
    assert summary == "Imported terms.csv: 1 concepts added, 1 updated"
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
