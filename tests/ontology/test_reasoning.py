import pytest

from core.errors import Refusal
from ontology.exchange import hermit
from ontology.exchange.graph import NAMESPACES
from ontology.importing import import_vocabulary, read
from ontology.reasoning import check_logic, files_with_logic, forget_logic
from ontology.revisions import current_graph
from tests.fixtures.library import edit_concept, term_of

needs_java = pytest.mark.skipif(not hermit.has_java(), reason="Java is not installed")

PREFIXES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in {**NAMESPACES, "": "http://example.org/é#"}.items())
CULVERTS = """
    :shape a owl:ObjectProperty . :Box a owl:Class . :Pond a owl:Class . :Culvert a owl:Class ; owl:disjointWith :Pond .
    :BoxCulvert a owl:Class ; owl:equivalentClass [ a owl:Class ; owl:intersectionOf
        ( :Culvert [ a owl:Restriction ; owl:onProperty :shape ; owl:someValuesFrom :Box ] ) ] .
    :CattlePass a owl:Class ; rdfs:subClassOf :Culvert,
        [ a owl:Restriction ; owl:onProperty :shape ; owl:someValuesFrom :Box ] .
"""


@pytest.fixture
def load(db, tmp_path):
    def load(statements):
        (file := tmp_path / "o.ttl").write_text(PREFIXES + statements, encoding="utf-8")
        import_vocabulary(read(file, file.name), file.name, None)

    return load


@needs_java
def test_a_parent_that_follows_from_a_definition_is_proposed_once(load):
    load(CULVERTS)
    findings = check_logic()
    assert findings.summary == "The ontology is consistent. New broader concepts follow for 1 concept"
    [edit] = findings.edits
    assert edit.before == term_of("Cattle Pass")
    assert [current_graph().term(iri).label for iri in edit.after.broader] == ["Culvert", "Box Culvert"]
    edit_concept("Cattle Pass", broader=edit.after.broader, settle=False)
    assert check_logic().edits == []


@needs_java
def test_an_experts_edit_that_contradicts_the_file_is_named(load):
    load(CULVERTS)
    edit_concept("Box Culvert", broader=[term_of("Culvert").iri, term_of("Pond").iri], settle=False)
    findings = check_logic()
    assert (findings.contradictory, findings.edits) == (2, [])
    assert findings.warnings[0].endswith("“Box Culvert”, “Cattle Pass”.")


@needs_java
def test_equivalent_concepts_are_named_and_not_put_under_each_other(load):
    load(":Ditch a owl:Class ; owl:equivalentClass :Swale . :Swale a owl:Class .")
    findings = check_logic()
    assert (findings.edits, findings.warnings) == (
        [],
        ["These mean the same, and could be merged: “Ditch” and “Swale”."],
    )


@needs_java
def test_an_ontology_that_contradicts_itself_as_a_whole_is_explained(load):
    load(CULVERTS + ":no7 a :Pond, :Culvert .")
    with pytest.raises(Refusal, match="contradicts itself"):
        check_logic()


@needs_java
def test_the_reasoner_is_stopped_at_its_time_limit():
    with pytest.raises(Refusal, match="was stopped after"):
        hermit.reason([], [], seconds=0.001)


def test_imports_and_rules_never_reach_the_reasoner(tmp_path, db):
    (file := tmp_path / "o.ttl").write_text(
        PREFIXES
        + CULVERTS
        + ":o a owl:Ontology ; owl:imports <urn:other> . [] a <http://www.w3.org/2003/11/swrl#Imp> .",
        encoding="utf-8",
    )
    axioms = read(file, file.name).axioms.decode()
    assert "disjointWith" in axioms
    assert "urn:other" not in axioms
    assert "swrl" not in axioms


def test_without_java_the_check_says_so(load, monkeypatch, tmp_path):
    load(CULVERTS)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Refusal, match="needs Java"):
        check_logic()


def test_a_file_that_is_left_out_is_not_checked_until_it_is_imported_again(load, admin_user):
    load(CULVERTS)
    forget_logic(*files_with_logic(), admin_user)
    with pytest.raises(Refusal, match="nothing to check"):
        check_logic()
    load(CULVERTS)
    assert [file.name for file in files_with_logic()] == ["o.ttl"]
