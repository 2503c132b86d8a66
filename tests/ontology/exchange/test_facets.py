import pytest

from core.errors import Refusal


def facets(vocabulary):
    return {term.label: term.facet for term in vocabulary.terms}


def test_annotated_classes_are_facets_in_their_order_and_not_concepts(turtle):
    vocabulary = turtle(""":Element a owl:Class ; milepost:facet 10 . :Practice a owl:Class ; milepost:facet 2 .
        :Pipe rdfs:subClassOf :Element . :Pond rdfs:subClassOf :Practice . :Riser rdfs:subClassOf :Pipe, :Pond .""")
    assert vocabulary.facets == ["Practice", "Element"]
    assert facets(vocabulary) == {"Pipe": "Element", "Pond": "Practice", "Riser": "Practice"}
    assert {term.label: len(term.broader) for term in vocabulary.terms} == {"Pipe": 0, "Pond": 0, "Riser": 2}


def test_a_facet_position_must_be_a_number(turtle):
    with pytest.raises(Refusal, match="whole number"):
        turtle(':Element a owl:Class ; milepost:facet "first" .')


def test_top_classes_name_facets_and_the_childless_share_the_title(turtle):
    vocabulary = turtle(': a owl:Ontology ; dc:title "Drainage" . :Box rdfs:subClassOf :Pipe . :Odd a owl:Class .')
    assert facets(vocabulary) == {"Pipe": "Pipe", "Box": "Pipe", "Odd": "Drainage"}
    assert vocabulary.facets == ["Pipe", "Drainage"]


@pytest.mark.parametrize(("tops", "count"), [(12, 12), (13, 1)])
def test_more_than_twelve_top_classes_share_one_facet(turtle, tops, count):
    assert len(turtle("".join(f":c{n} rdfs:subClassOf :t{n} . " for n in range(tops))).facets) == count


def test_concept_schemes_are_facets(turtle):
    vocabulary = turtle(""":s1 a skos:ConceptScheme ; skos:prefLabel "Elements" ; skos:hasTopConcept :Pipe .
        :Pipe a skos:Concept . :Box a skos:Concept ; skos:broader :Pipe .
        :Pond a skos:Concept ; skos:inScheme :Practices .""")
    assert facets(vocabulary) == {"Pipe": "Elements", "Box": "Elements", "Pond": "Practices"}


def test_the_only_scheme_holds_concepts_that_name_none(turtle):
    vocabulary = turtle(":s a skos:ConceptScheme . :Pipe a skos:Concept . :Box a skos:Concept ; skos:broader :Pipe .")
    assert vocabulary.facets == ["Roads"]
