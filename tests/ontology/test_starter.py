"""The starter ontology, on sentences such as any agency's manuals have."""

from pathlib import Path

import pytest

from ontology.exchange.formats import read_vocabulary
from tagging.methods.phrases import Label, PhraseMatcher
from tagging.methods.scanning import Scan

STARTER = read_vocabulary(Path(__file__).parents[2] / "samples" / "ontology.owl")
TERMS = STARTER.terms
MATCHER = PhraseMatcher(Label(at, text, it.settings_of(text)) for at, it in enumerate(TERMS) for text in it.labels)


def test_it_is_read_whole_defines_every_concept_and_names_no_manual():
    assert STARTER.warnings == []
    assert [it.label for it in TERMS if not it.definition] == []
    assert [it.label for it in TERMS for own in it.settings.values() if own.only_in or own.not_in] == []


@pytest.mark.parametrize(
    ("concept", "meant", "not_meant"),
    [
        ("Headwater", "Keep the headwater at the culvert low.", "Trout spawn in the headwaters of the creek."),
        ("Highway median", "Slope the inside lane to the median.", "Use the median of the annual peaks."),
        ("Roadway shoulder", "The paved shoulder is 8 feet wide.", "Carry the rod on your shoulder."),
        ("Contract letting", "Send the plans before the project’s letting.", "Avoid letting the mix cool."),
        ("Riser", "The pond drains through a riser.", "Set the manhole riser in mortar."),
        ("Professional engineer", "A licensed PE signs it.", "Use corrugated PE pipe."),
        ("Polyethylene pipe", "Use corrugated PE for the culvert.", "Funds for the PE phase."),
        ("Transportation demand management", "Employers run TDM programs.", "The TDM is a four-step model."),
        ("Shear stress", "The lining resists shear stress.", "Check the shear stress in the web."),
        ("Infiltration", "Sandy soils allow infiltration.", "Test the sewer for infiltration."),
    ],
)
def test_a_label_with_several_senses_tags_only_its_own(concept, meant, not_meant):
    found = [{TERMS[it.concept].label for it in MATCHER.find(Scan(text))} for text in (meant, not_meant)]
    assert [concept in it for it in found] == [True, False]
