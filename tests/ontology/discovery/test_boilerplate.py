import pytest

from ontology.discovery.boilerplate import sift
from ontology.discovery.findings import Source


def kept(*sections):
    return [it.text for it in sift(Source(at, 1, None, *section) for at, section in enumerate(sections)).content]


@pytest.mark.parametrize(
    "title",
    ["Table of Contents", "REFERENCES CITED", "Appendix C: Bibliography", "Index", "Acronyms and Abbreviations"],
)
def test_a_manuals_apparatus_is_left_out(title):
    assert kept((title, "Some words.")) == []


@pytest.mark.parametrize("title", ["Index Flood Method", "Inspection File Contents", "Reference Marks", "Definition"])
def test_a_subject_with_a_like_title_is_kept(title):
    assert kept((title, "Some words.")) == ["Some words."]


@pytest.mark.parametrize("line", ["Culverts ........ 3-{}", "Chow, V. T., 195{}. Open Channels.", "Box culverts, 1{}"])
def test_lists_of_pages_and_references_are_known_under_any_title(line):
    assert kept(("Part A", "\n".join(map(line.format, range(5))))) == []


def test_standard_wording_and_copies_are_read_once():
    sections = [("A", f"Ask the office.\nFact {number}.") for number in (1, 2, 3, 3)]
    assert kept(*sections) == ["Ask the office.\nFact 1.", "Fact 2.", "Fact 3."]
