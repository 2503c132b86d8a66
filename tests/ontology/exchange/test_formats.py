import gzip
import json
import socket
import sys

import pyoxigraph
import pytest
from pyoxigraph import RdfFormat

from core.errors import Refusal
from ontology.exchange import formats
from ontology.exchange.formats import read_vocabulary
from ontology.exchange.graph import NAMESPACES, expand
from ontology.terms import Term

XMLNS = " ".join(f'xmlns:{name}="{iri}"' for name, iri in NAMESPACES.items())
TURTLE = f"""# Drainage
PREFIX owl: <{NAMESPACES["owl"]}>
PREFIX rdfs: <{NAMESPACES["rdfs"]}>
<urn:o#Pipe> a owl:Class .
<urn:o#C> a owl:Class ; rdfs:subClassOf <urn:o#Pipe> ; rdfs:label "Durchlass"@de, 'Ø 12" \\\\≥ culvert'@en-US .
"""
OWL_XML = f"""<Ontology xmlns="{NAMESPACES["owl"]}" xml:base="urn:o#">
<Declaration><Class IRI="#Pipe"/></Declaration><Declaration><Class IRI="C"/></Declaration>
<SubClassOf><Class IRI="urn:o#C"/><Class IRI="#Pipe"/></SubClassOf>
<AnnotationAssertion><AnnotationProperty IRI="{expand("rdfs:label")}"/><IRI>C</IRI>
<Literal xml:lang="en">Ø 12" \\≥ culvert</Literal></AnnotationAssertion></Ontology>"""


def converted(syntax):
    return pyoxigraph.serialize(pyoxigraph.parse(TURTLE, RdfFormat.TURTLE), format=syntax)


def rdf_xml(body, entities=""):
    return f"<!DOCTYPE rdf:RDF [{entities}]><rdf:RDF {XMLNS}>{body}</rdf:RDF>"


@pytest.mark.parametrize(
    "content",
    [
        *(text.encode(encoding) for text in (TURTLE, OWL_XML) for encoding in ("utf-8", "utf-8-sig", "utf-16")),
        *map(converted, (RdfFormat.RDF_XML, RdfFormat.N_TRIPLES, RdfFormat.JSON_LD)),
    ],
    ids=lambda content: repr(content[:12]),
)
def test_every_syntax_gives_the_same_terms(read, content):
    assert sorted(read(content).terms, key=lambda term: term.iri) == [
        Term("urn:o#C", 'Ø 12" \\≥ culvert', "Pipe", broader=["urn:o#Pipe"]),
        Term("urn:o#Pipe", "Pipe", "Pipe"),
    ]


def test_labels_in_attributes_and_inherited_languages_are_understood(read):
    body = '<owl:Class rdf:about="urn:a" xml:lang="de" ><rdfs:label>Rohr</rdfs:label></owl:Class>'
    body += '<owl:Class rdf:about="urn:b" rdfs:label="Swale"/>'
    assert [term.label for term in read(rdf_xml(body)).terms] == ["a", "Swale"]


def test_plain_entities_are_expanded(read):
    content = rdf_xml('<owl:Class rdf:about="&o;Pipe"/>', '<!ENTITY o "http://example.org/o#">')
    assert [term.iri for term in read(content).terms] == ["http://example.org/o#Pipe"]


def test_an_entity_bomb_is_refused(read):
    entities = '<!ENTITY e0 "pipe">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(7))
    with pytest.raises(Refusal, match="entities"):
        read(rdf_xml('<owl:Class rdf:about="urn:a"><rdfs:comment>&e7;</rdfs:comment></owl:Class>', entities))


def test_an_entity_cannot_read_a_local_file(read, tmp_path):
    (private := tmp_path / "private.txt").write_text("private")
    body = '<owl:Class rdf:about="urn:a"><rdfs:label>&file;</rdfs:label></owl:Class>'
    with pytest.raises(Refusal, match="entities"):
        read(rdf_xml(body, f'<!ENTITY file SYSTEM "{private.as_uri()}">'))


@pytest.fixture
def unvisited_url():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}/other"
        with pytest.raises(BlockingIOError):
            server.accept()


def test_imports_and_python_modules_are_not_followed(turtle, tmp_path, monkeypatch, unvisited_url):
    (other := tmp_path / "other.nt").write_bytes(converted(RdfFormat.N_TRIPLES))
    (tmp_path / "named_by_an_ontology.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    vocabulary = turtle(f"""<http://example.org/o> a owl:Ontology ; owl:imports <{other.as_uri()}>, <{unvisited_url}> ;
        <http://www.lesfleursdunormal.fr/static/_downloads/owlready_ontology.owl#python_module> "named_by_an_ontology" .
        :a a owl:Class ; rdfs:label "Swale" .""")
    assert [term.label for term in vocabulary.terms] == ["Swale"]
    assert unvisited_url in vocabulary.warnings[0]
    assert "named_by_an_ontology" not in sys.modules


def test_an_import_in_owl_xml_becomes_a_warning(read, unvisited_url):
    vocabulary = read(OWL_XML.replace("<Declaration>", f"<Import>{unvisited_url}</Import><Declaration>", 1))
    assert any(unvisited_url in warning for warning in vocabulary.warnings)


def test_a_remote_context_is_refused(read, unvisited_url):
    with pytest.raises(Refusal, match="fetches nothing"):
        read(json.dumps({"@context": unvisited_url, "@id": "urn:a"}))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("%PDF-1.7", "is a PDF"),
        ("Prefix(:=<urn:o#>)", "functional"),
        ("<html><body/></html>", "not an ontology"),
        (rdf_xml("<owl:Class>"), "not well-formed XML"),
        (rdf_xml(""), "no OWL classes or SKOS concepts"),
        ('{"name": "package"}', "no OWL classes or SKOS concepts"),
        (TURTLE + "<urn:a> a", "not valid Turtle.*line 6"),
        (OWL_XML.replace('IRI="C"', 'abbreviatedIRI="missing:C"'), "not valid OWL"),
    ],
    ids=lambda value: value[:16],
)
def test_a_bad_file_is_refused_with_the_cause(read, content, message):
    with pytest.raises(Refusal, match=f"Roads.dat .*{message}"):
        read(content)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(Refusal, match="gone cannot be read"):
        read_vocabulary(tmp_path / "gone")


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(formats, "MAX_FILE_BYTES", 10)
    with pytest.raises(Refusal, match="larger than"):
        read(TURTLE)


@pytest.mark.parametrize(
    ("file", "count"),
    [
        ("bridge-components.ttl", 65),  # 62 declared, and 3 that are only named as parents
        ("gemet-en.rdf", 5520),
        ("highways-england.owl", 284),
        ("ipsv-public-sector.rdf", 3080),
        ("sewer-m150.rdf", 377),
        ("yso-excerpt-skosxl.ttl", 270),
    ],
)
def test_real_ontologies_load_whole(shared_data, file, count):
    vocabulary = read_vocabulary(shared_data / "manuals/ontologies" / file)
    iris = {term.iri for term in vocabulary.terms}
    assert len(vocabulary.terms) == len(iris) == count
    assert all(term.facet in vocabulary.facets and iris.issuperset(term.broader) for term in vocabulary.terms)


@pytest.mark.parametrize(
    "files", [("highways-england.owl", "highways-england-owlxml.owl"), ("sewer-m150.rdf", "sewer-m150.jsonld")]
)
def test_two_syntaxes_of_a_real_ontology_agree(shared_data, files):
    first, second = (read_vocabulary(shared_data / "manuals/ontologies" / file) for file in files)
    for term in (*first.terms, *second.terms):
        term.definition = bool(term.definition)  # one copy was published with garbled punctuation
    assert {term.iri: term for term in first.terms} == {term.iri: term for term in second.terms}


@pytest.mark.parametrize("content", [b"term\nCulvert\n", b"<urn:o:Culvert> a <http://www.w3.org/2002/07/owl#Class> ."])
def test_a_compressed_file_is_read_unless_it_is_cut_short(read, content):
    assert [term.label for term in read(gzip.compress(content)).terms] == ["Culvert"]
    with pytest.raises(Refusal, match="cut short"):
        read(gzip.compress(content)[:-9])


def test_the_limit_holds_for_what_is_unpacked(read, monkeypatch):
    monkeypatch.setattr("ontology.exchange.formats.MAX_FILE_BYTES", 1000)
    with pytest.raises(Refusal, match="once unpacked"):
        read(gzip.compress(b"term\n" * 1000))
