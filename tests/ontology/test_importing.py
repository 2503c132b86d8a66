import io

import pytest
from django.core.management import call_command

from ontology.changes import revert
from ontology.edits import Edit
from ontology.exporting import export_ontology
from ontology.importing import import_vocabulary, read
from ontology.models import Change, Concept
from ontology.models.files import OntologyFile
from ontology.revisions import current_graph
from ontology.terms import Settings
from portal.pipeline import catch_up
from tagging.decisions import decide_tag
from tagging.models import Decision
from tests.fixtures.library import add_concept, add_manual, edit_concept, make_change, section, term_of, titles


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


def test_a_new_version_updates_by_iri_and_keeps_edits_and_decisions(site, tmp_path):
    def load(statements):
        prefix = "@prefix : <http://www.w3.org/2004/02/skos/core#> .\n"
        (tmp_path / "o.ttl").write_text(f"{prefix}<urn:o:1> a :Concept ; {statements} .")
        import_vocabulary(vocabulary := read(tmp_path / "o.ttl", "o.ttl"), "o.ttl", None)
        catch_up()
        return vocabulary.warnings

    add_manual("Hydraulics", "# 1 Policy\nA culvert.\n# 2 Crossings\nA culvert.\n# 3 Pumps\nA road pipe.")
    load(':prefLabel "Culvert" ; :definition "A pipe."')
    concept, own = Concept.objects.get(), {"Culvert": Settings(not_near=("box",))}
    decide_tag(section("Policy"), concept, Decision.Verdict.NO, None)
    edit_concept(concept, definition="A conduit.", settings=own)
    warnings = load(':prefLabel "Road pipe" ; :altLabel "Culvert" ; :definition "A tube."')
    term = term_of(concept)
    assert (Concept.objects.get().pk, term.labels) == (concept.pk, ["Road pipe", "Culvert"])
    assert (term.definition, term.settings) == ("A conduit.", own)
    assert warnings == ["The file says otherwise, but this site's version was kept of: the definition of “Road pipe”."]
    assert sorted(titles(concepts=["Road pipe"])) == ["Crossings", "Pumps"]


def test_a_concept_that_was_deleted_here_does_not_come_back(load):
    load("Element,Ditch,,\nElement,Culvert,,\n")
    make_change([Edit(term_of("Ditch"), None)])
    _, warnings = load("Element,Ditch,,\nElement,Culvert,,\n")
    assert [concept.label for concept in Concept.objects.all()] == ["Culvert"]
    assert warnings == ["Concepts that were deleted here were not added again: “Ditch”."]


def test_a_file_whose_import_was_reverted_can_be_imported_again(load):
    load("Element,Culvert,,\n")
    load("Element,Culvert,,crossing\nElement,Ditch,,\n")
    revert(Change.objects.latest("pk"), None)
    assert load("Element,Culvert,,crossing\nElement,Ditch,,\n") == (
        "Imported terms.csv: 1 concept added, 1 updated",
        [],
    )


def test_an_edited_export_brings_its_own_edits_and_undoes_none_made_meanwhile(site, tmp_path):
    culvert = add_concept("Culvert", "barrel", "crossing", settle=False)
    exported = export_ontology("skos").decode()
    edit_concept(culvert, label="Road culvert", synonyms=["barrel"], settle=False)
    (tmp_path / "copy").write_text(exported.replace('"barrel"', '"cross drain"'))
    import_vocabulary(read(tmp_path / "copy", "copy"), "copy", None)
    assert term_of(culvert).labels == ["Road culvert", "cross drain"]


def test_a_dry_run_tells_the_changes_and_stores_nothing(load, tmp_path):
    load("Element,Culvert,,\n")
    (tmp_path / "terms.csv").write_text("facet,term,synonyms\nElement,Culvert,crossing\nElement,Ditch,\n")
    call_command("import_ontology", tmp_path / "terms.csv", dry_run=True, stdout=(output := io.StringIO()))
    assert output.getvalue().splitlines()[1:] == ["  Changed the labels of “Culvert”", "  Added the concept “Ditch”"]
    assert (Concept.objects.count(), Change.objects.count(), OntologyFile.objects.count()) == (1, 1, 1)
