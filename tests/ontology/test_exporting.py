import io
import zipfile
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ontology.changes import submit
from ontology.edits import Edit
from ontology.exporting import FORMATS, export_ontology
from ontology.importing import import_vocabulary, prepare_import, read, vocabulary_of
from ontology.revisions import current_graph
from ontology.terms import Case, Clause, Kind, Rule, Settings, Term, Use
from tests.fixtures.library import add_concept, term_of

AWKWARD = [
    "Inlet",
    "inlet",
    "ROW",
    "a|b",
    "a\\",
    "a\\|",
    "=1+1",
    "007",
    "a, b",
    "<r>a</r>",
    "x <urn:c:0>",
    "_x0041_",
    "term",
]
texts = st.one_of(
    st.sampled_from(AWKWARD),
    st.text("aB1 .|\\<>&\"'=#%;Øe\u0301\u00ad≥😀", max_size=8).map(lambda text: " ".join(f"a{text}".split())),
)
several = st.lists(texts, max_size=2).map(tuple)
label_settings = st.builds(
    Settings,
    *map(st.sampled_from, (Kind, Use, Case)),
    several,
    several,
    *[st.sampled_from([(), ("hec-22/a", "b")])] * 2,
)
points = st.floats(-1e6, 1e6)
clauses = st.builds(
    Clause, texts, points, near=st.just("") | texts, within=st.integers(0, 999), times=st.integers(1, 9)
)
patterns = st.builds(Clause, st.sampled_from([r"\bSR \d+", " a|b ", "(?:a)"]), points, st.just(True))
rules = st.builds(
    Rule, st.lists(clauses | patterns, min_size=1, max_size=3).map(tuple), st.floats(0.1, 9), st.floats(0, 9)
)


@st.composite
def ontologies(draw):
    names = draw(st.lists(texts, min_size=1, max_size=4, unique_by=str.casefold))
    facets = [(name, draw(st.sampled_from(["", *names[:at]]))) for at, name in enumerate(names)]
    terms = []
    for number in range(draw(st.integers(1, 6))):
        earlier = st.lists(st.sampled_from([it.iri for it in terms]), max_size=3) if terms else st.just([])
        labels = draw(st.lists(texts, min_size=1, max_size=4))
        terms.append(
            Term(
                draw(st.sampled_from(["urn:c:", "http://example.org/é?a=1&b#"])) + str(number),
                labels[0],
                draw(st.sampled_from(names)),
                labels[1:],
                draw(earlier),
                "\n\n  ".join(draw(several)),
                draw(earlier),
                draw(st.dictionaries(st.sampled_from(labels), label_settings)),
                draw(st.booleans()),
                draw(st.none() | rules),
                draw(st.sampled_from([False, False, False, True])),
                next(iter(draw(earlier)), ""),
            )
        )
    return terms, facets


def whole_ontology():
    vocabulary = vocabulary_of(current_graph())
    return {term.iri: term for term in vocabulary.terms}, vocabulary.facets, vocabulary.wider


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(ontologies())
def test_export_then_import_gives_the_same_ontology(db, tmp_path, form, ontology):
    terms, facets = ontology
    with transaction.atomic():
        submit([Edit(None, term) for term in terms], None, "Made", facets=facets)
        original = whole_ontology()
        (file := tmp_path / "exported").write_bytes(export_ontology(form))
        again = prepare_import(read(file, "exported"), "exported")
        assert (again.merge.edits, again.merge.facets, again.warnings) == ([], [], [])
        transaction.set_rollback(True)
    with transaction.atomic():
        assert whole_ontology() == ({}, [], {})
        import_vocabulary(read(file, "exported"), "exported", None)
        assert whole_ontology() == original
        transaction.set_rollback(True)


@pytest.mark.parametrize("form", FORMATS)
def test_control_characters_do_not_spoil_a_file_or_count_as_an_edit(db, tmp_path, form):
    add_concept("Culvert", "cross\x02drain", definition="One.\r\nTwo.\x0cThree.", settle=False)
    (file := tmp_path / "exported").write_bytes(export_ontology(form))
    vocabulary = read(file, "exported")
    assert vocabulary.terms == [replace(term_of("Culvert"), synonyms=["cross drain"], definition="One.\nTwo. Three.")]
    assert prepare_import(vocabulary, "exported").merge.edits == []


def test_a_workbook_has_no_formulas_or_links(db):
    add_concept("=SUM(A1)", "http://example.org/a", definition="{=1+1}", settle=False)
    with zipfile.ZipFile(io.BytesIO(export_ontology("xlsx"))) as book:
        assert b"=SUM(A1)" in book.read("xl/sharedStrings.xml")
        sheet = book.read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet.partition(b"</sheetData>")[0]
    assert b"hyperlink" not in sheet


def test_owlready_sees_the_classes_of_an_owl_export(db):
    import owlready2

    box = add_concept("Box culvert", "RCB", parents=[add_concept("Culvert", settle=False)], settle=False)
    world = owlready2.World()
    world.get_ontology("urn:test").load(fileobj=io.BytesIO(export_ontology("owl")))
    labels = {str(label) for it in world[box.iri].ancestors() for label in it.label}
    assert labels == {"Box culvert", "Culvert", "Element"}
    world.close()


def test_a_class_that_was_added_in_protege_keeps_its_whole_iri(db, tmp_path):
    add_concept("Culvert", settle=False)
    added = b'<owl:Class rdf:about="urn:milepost:ontology#Wet_pond"/>'
    (file := tmp_path / "o.owl").write_bytes(export_ontology("owl").replace(b"</rdf:RDF>", added + b"</rdf:RDF>"))
    import_vocabulary(read(file, "o.owl"), "o.owl", None)
    assert term_of("Wet pond").facet == "Topic"
    exported = export_ontology("owl")
    assert b'rdf:about="urn:milepost:ontology#Wet_pond"' in exported
    assert exported.count(b"<owl:Ontology ") == 1


def test_the_command_tells_the_format_by_the_name_and_overwrites_nothing(db, tmp_path):
    add_concept("Culvert", settle=False)
    call_command("export_ontology", file := tmp_path / "o.ttl", stdout=io.StringIO())
    assert 'skos:prefLabel "Culvert"@en' in file.read_text()
    for path, message in [
        (file, "there already"),
        (tmp_path / "o.doc", "--format"),
        (file / "o.owl", "cannot be written"),
    ]:
        with pytest.raises(CommandError, match=message):
            call_command("export_ontology", path)
