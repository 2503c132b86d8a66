import pytest

from ontology.discovery.findings import Find, Origin
from ontology.discovery.known import Known
from ontology.graph import Graph
from ontology.terms import Settings, Term

TERMS = [
    Term("a", "Storm drain", "Element"),
    Term("b", "Stormwater", "Topic"),
    Term("c", "Low impact development", "Topic", ["LID"]),
    Term("d", "Slope", "Topic", ["Grade"], settings={"Grade": Settings(not_near=("rebar",))}),
    Term("e", "Dry swale", "Element", deprecated=True),
]
KNOWN = Known(Graph(0, {}, {}).with_terms({term.iri: term for term in TERMS}))


@pytest.mark.parametrize("label", ["STORM DRAINS", "Storm-drain", "Stormdrain", "Storm water", "Dry swales"])
def test_a_label_is_known_however_it_is_written_and_once_deprecated(label):
    assert not KNOWN.lacks(Find(Origin.PHRASE, label))


def test_an_acronym_is_not_the_word_that_it_spells():
    assert KNOWN.lacks(Find(Origin.PHRASE, "Lid"))


def test_a_concept_may_still_lack_an_acronym_or_a_definition():
    assert KNOWN.lacks(Find(Origin.ACRONYM, "Storm drains", "SD"))
    assert KNOWN.lacks(Find(Origin.GLOSSARY, "Storm drain", definition="A pipe."))
    assert not KNOWN.lacks(Find(Origin.ACRONYM, "Low-impact development", "LID"))


@pytest.mark.parametrize(
    ("label", "facet", "parent"),
    [
        ("Perforated storm drain", "Element", "a"),
        ("Slope of a storm drain", "Topic", "d"),
        ("French drain", "Element", None),
        ("Storm drain marker", "Element", None),
        ("Steel grade", "Topic", None),
    ],
)
def test_a_term_is_placed_under_what_its_head_plainly_names(label, facet, parent):
    placement = KNOWN.placement(label)
    assert (placement.facet, placement.parent and placement.parent.iri) == (facet, parent)
