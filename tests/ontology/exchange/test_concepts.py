import pytest

from core.errors import Refusal
from ontology.terms import Term

NS = "http://example.org/o#"


def parents(vocabulary):
    return {term.label: [iri.removeprefix(NS) for iri in term.broader] for term in vocabulary.terms}


def test_synonyms_and_definitions_come_from_the_usual_annotations(turtle):
    [term] = turtle(""":a a owl:Class ; skos:prefLabel "Culvert"@en ; rdfs:label "Culvert", "cross drain", "buse"@fr ;
        skos:altLabel "CUL" ; skos:hiddenLabel "culvet" ; oboInOwl:hasExactSynonym "underdrain" ;
        skosxl:altLabel [ skosxl:literalForm "road pipe"@en-GB ] ; :size "big"^^xsd:integer ;
        rdfs:comment "Checked in May." ; obo:IAO_0000115 "A conduit\\n  under a road." .""").terms
    assert term.label == "Culvert"
    assert term.synonyms == ["cross drain", "road pipe", "CUL", "underdrain", "culvet"]
    assert term.shown_synonyms == term.synonyms[:-1]
    assert term.definition == "A conduit under a road."


@pytest.mark.parametrize(
    ("iri", "label"),
    [
        ("urn:o#BoxCulvert", "Box Culvert"),
        ("urn:o:HDPEPipe", "HDPE Pipe"),
        ("http://e.org/wet_pond%20BMPs/", "wet pond BMPs"),
    ],
)
def test_a_class_without_a_label_is_named_after_its_iri(turtle, iri, label):
    vocabulary = turtle(f"<{iri}> a owl:Class .")
    assert vocabulary.terms == [Term(iri, label, "Roads")]
    assert label in vocabulary.warnings[0]


def test_parents_are_named_classes_including_those_in_definitions(turtle):
    vocabulary = turtle(""":A a owl:Class, owl:NamedIndividual, owl:ObjectProperty ; rdfs:subClassOf owl:Thing, :A .
        :B rdfs:subClassOf :A, [ a owl:Restriction ; owl:onProperty :p ; owl:someValuesFrom :C ] .
        :C a owl:Class ; owl:equivalentClass [ a owl:Class ; owl:intersectionOf ( [ a owl:Restriction ] :B ) ] .""")
    assert parents(vocabulary) == {"A": [], "B": ["A"], "C": ["B"]}


def test_skos_links_count_in_both_directions_and_dangling_ones_are_reported(turtle):
    vocabulary = turtle("""skos:Concept a owl:Class . :Kind rdfs:subClassOf skos:Concept .
        :A a skos:Concept ; skos:narrower :B . :B a :Kind . :C a skos:Concept ; skos:broader :B, :Gone .""")
    assert parents(vocabulary) == {"A": [], "B": ["A"], "C": ["B"]}
    assert NS + "Gone" in vocabulary.warnings[-1]


def test_a_file_can_extend_the_site_without_renaming_its_concepts(turtle):
    vocabulary = turtle(":c1 a owl:Class . :Box rdfs:subClassOf :c1 .", [Term(NS + "c1", "Culvert", "Element")])
    assert vocabulary.terms == [Term(NS + "Box", "Box", "Element", broader=[NS + "c1"])]


def test_a_cycle_is_broken_and_named(turtle):
    vocabulary = turtle(":A rdfs:subClassOf :B . :B rdfs:subClassOf :C . :C rdfs:subClassOf :A .")
    assert parents(vocabulary) == {"A": ["B"], "B": ["C"], "C": []}
    assert "A → B → C → A" in vocabulary.warnings[-1]


def test_an_overlong_label_is_refused_and_an_overlong_synonym_skipped(turtle):
    with pytest.raises(Refusal, match="longer than 300"):
        turtle(f':A a owl:Class ; rdfs:label "{"x" * 301}" .')
    vocabulary = turtle(f':A a owl:Class ; skos:altLabel "{"x" * 301}", "{"y" * 300}" .')
    assert vocabulary.terms[0].synonyms == ["y" * 300]
    assert "skipped" in vocabulary.warnings[-1]


def test_relations_hold_both_ways_and_a_deprecated_concept_names_its_successor(turtle):
    terms = turtle(""":a a skos:Concept ; skos:related :b . :b a skos:Concept ; dcterms:replaces :d .
        :c a owl:Class ; owl:deprecated true ; dcterms:isReplacedBy :a . :d a owl:DeprecatedClass .
        :e a owl:Class ; owl:deprecated false .""").terms
    assert {term.label: (term.related, term.deprecated, term.successor) for term in terms} == {
        "a": ([NS + "b"], False, ""),
        "b": ([NS + "a"], False, ""),
        "c": ([], True, NS + "a"),
        "d": ([], True, NS + "b"),
        "e": ([], False, ""),
    }


def test_what_is_skipped_is_reported(turtle):
    vocabulary = turtle(""":a a owl:Class ; rdfs:label "Culvert", "buse"@fr ; skos:historyNote "Since 1990." ;
        rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :a ] . :p a owl:ObjectProperty . :no7 a :a .
        :a :R8x "Roads" . :R8x rdfs:label "owner" .""")
    assert vocabulary.warnings == [
        "Text in other languages than English was skipped: fr.",
        "What is not a concept was kept for the reasoner alone: restrictions (1), properties (1), individuals (1).",
        "Other statements about concepts were skipped: skos:historyNote (1), “owner” (1).",
    ]


def test_a_second_definition_is_reported(turtle):
    vocabulary = turtle(':a a owl:Class ; rdfs:label "Culvert" ; skos:definition "A pipe." ; rdfs:comment "Check." .')
    assert vocabulary.warnings == ["Concepts with further definitions or comments kept their first: “Culvert”."]


@pytest.mark.parametrize(
    ("annotation", "message"),
    [
        ("milepost:rule 'culvert'", "not as Milepost writes it"),
        ("milepost:rule '[[]]'", "not as Milepost writes it"),
        ("""milepost:rule '[{"phrase": "a", "points": "many"}]'""", "Make it a number"),
        ("""milepost:labelSettings '{"label": "Culvert", "use": "never"}'""", "The choices are"),
        ("milepost:automatic 'perhaps'", "yes or no"),
    ],
)
def test_a_damaged_annotation_is_refused_with_its_concept(turtle, annotation, message):
    with pytest.raises(Refusal, match=f"“Culvert”.*{message}"):
        turtle(f':a a owl:Class ; rdfs:label "Culvert" ; {annotation} .')
