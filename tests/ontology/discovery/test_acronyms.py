import pytest

from ontology.discovery.acronyms import definitions_in
from ontology.discovery.findings import Source


def found(text, is_list=False):
    return [(it.acronym, it.long_form) for it in definitions_in(Source(1, 1, None, "Title", text), is_list)]


@pytest.mark.parametrize(
    ("text", "acronym", "long_form"),
    [
        ("Use a Compost Amended Vegetated Filter Strip (CAVFS).", "CAVFS", "Compost Amended Vegetated Filter Strip"),
        ("The HGL (hydraulic grade line) falls.", "HGL", "hydraulic grade line"),
        ("Choose best management practices (BMPs) early.", "BMP", "best management practices"),
        ("Ask the Texas Department of Transportation (TxDOT).", "TxDOT", "Texas Department of Transportation"),
        ("Send plans, specifications and estimate (PS&E).", "PS&E", "plans, specifications and estimate"),
        ("A site stormwater management (SWM) plan.", "SWM", "stormwater management"),
        ("Buy the right-of-way (“ROW”) first.", "ROW", "right-of-way"),
        ("AADT\tAnnual average daily traffic", "AADT", "Annual average daily traffic"),
        ("The County Road Board’s (CRB’s) rule.", "CRB", "County Road Board"),
        ("CV: Check valve", "CV", "Check valve"),
    ],
)
def test_an_acronym_is_found_with_just_its_long_form(text, acronym, long_form):
    assert found(text) == [(acronym, long_form)]


@pytest.mark.parametrize(
    "text",
    ["See the drainage manual (FHWA).", "It is in volume (IV).", "Use S intervals (SI).", "EPA (see page 4)", "(AB)"],
)
def test_other_brackets_define_nothing(text):
    assert found(text) == []


def test_only_in_a_list_of_abbreviations_is_a_space_enough():
    assert found("CMP Corrugated metal pipe") == []
    assert found("CMP Corrugated metal pipe", is_list=True) == [("CMP", "Corrugated metal pipe")]
