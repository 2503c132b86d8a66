import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagging.references.parsing import Parser

PARSER = Parser(["Hydraulics Manual", "HM", "Design Manual", "HEC-22", "EPANET 2.2 User Manual", "The TIA Manual"])


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        ("HM Chapter 6; Design Manual 1610.03(2)", "HM Chapter 6 | Design Manual 1610.03(2)"),
        ("HM Ch. 4 and 5", "HM Chapter 4 | HM Chapter 5"),
        ("hm ch4, 5 & 7.", "hm Chapter 4 | hm Chapter 5 | hm Chapter 7"),
        ("HM §§ 3-2.1, 3-4; §5-1", "HM Section 3-2.1 | HM Section 3-4 | HM Section 5-1"),
        ("HM Chapters 4 through 6", "HM Chapter 4 to 6"),
        ("HM Section 3.1 – Section 3.4", "HM Section 3.1 to 3.4"),
        ("HM Appendices A and B; App. 15C", "HM Appendix A | HM Appendix B | HM Appendix 15C"),
        ("HM Appendix A-C", "HM Appendix A-C"),
        ("Design Manual 1610.03 (2), (4)", "Design Manual 1610.03(2) | Design Manual 1610.03(4)"),
        ("Hydraulics Manual", "Hydraulics Manual"),
        ("See the entire Hydraulics Manual (HM)", "Hydraulics Manual"),
        ("HM and Design Manual", "HM | Design Manual"),
        ("HM, Design Manual Chapter 3", "HM | Design Manual Chapter 3"),
        ("HM 6, Design Manual 3", "HM 6 | Design Manual 3"),
        ("HM Chapter 6, Design Manual", "HM Chapter 6 | Design Manual"),
        ("Hydraulics Manual:\n• Chapter 2\n• Chapter 3", "Hydraulics Manual Chapter 2 | Hydraulics Manual Chapter 3"),
        ("1. HM Chapter 2\n2. Design Manual 3", "HM Chapter 2 | Design Manual 3"),
        ("Chapters 2 and 3 of the Design Manual", "Design Manual Chapter 2 | Design Manual Chapter 3"),
        ("Chapter 2, Design Manual", "Design Manual Chapter 2"),
        ("HM Chapter 1 and Chapter 2 of the Design Manual", "HM Chapter 1 | Design Manual Chapter 2"),
        ("Chapter 1 of HM and Chapter 2 of the Design Manual", "HM Chapter 1 | Design Manual Chapter 2"),
        ("Chapter 1, HM, Chapter 2, Design Manual", "HM Chapter 1 | Design Manual Chapter 2"),
        ("HEC 22 9.1.2; hec-22 Chapter 5", "HEC 22 9.1.2 | hec-22 Chapter 5"),
        ("EPANET 2.2 User Manual 3.1; TIA Manual 4", "EPANET 2.2 User Manual 3.1 | TIA Manual 4"),
        ("HM Chapter 3, Sections 2 and 4", "HM Chapter 3, Section 2 | HM Chapter 3, Section 4"),
        ("HM Section 2 of Chapter 3", "HM Chapter 3, Section 2"),
        ("HM Chapter 3 and Section 5-2", "HM Chapter 3 | HM Section 5-2"),
        ("HM Chapter 6, Storm Drains", "HM Chapter 6 Storm Drains"),
        ("HM Chapter 6 - Drains, Inlets and Pipes, Chapter 7", "HM Chapter 6 Drains, Inlets and Pipes | HM Chapter 7"),
        ("HM Chapter 6 Design of Culverts", "HM Chapter 6 Design of Culverts"),
        ("HM Glossary", "HM Glossary"),
        ("HM Table 4-3", "HM Table 4-3"),
        ("Design Manual (2019) 1610; 1620", "Design Manual (2019) 1610 | Design Manual (2019) 1620"),
        ("2019 Design Manual Ch 3", "Design Manual (2019) Chapter 3"),
        ("Design Manual, 3rd edition, Chapter 2", "Design Manual (3rd) Chapter 2"),
        ("Design Manual 2010", "Design Manual 2010"),
        ("Bridge Design Manual 4.2; 4.3", "Bridge Design Manual 4.2 | Bridge Design Manual 4.3"),
        ("Design Manual Supplement 3", "Design Manual Supplement 3"),
        ("HM 3, Right of Way Manual Chapter 4", "HM 3 | Right of Way Manual Chapter 4"),
        ("HM 3 and Roadside Policy 4", "HM 3 | Roadside Policy 4"),
        ("HM 3; 23 CFR 650; 4", "HM 3 | 23 CFR 650 | 23 CFR 4"),
        ("HM 3; FHWA HEC-18; Chapter 2", "HM 3 | FHWA HEC-18 Chapter 2"),
        ("HM 3; HEC-18 Chapter 2", "HM 3 | HEC-18 Chapter 2"),
        ("HM 3; TR-55 Chapter 2", "HM 3 | TR-55 Chapter 2"),
        ("HM 3; M 22-01 Chapter 2", "HM 3 | M 22-01 Chapter 2"),
        ("HM 3; HDS 5, Chapter 2", "HM 3 | HDS 5 Chapter 2"),
        ("N/A", ""),
    ],
)
def test_citations_are_read_as_meant(cell, meant):
    assert " | ".join(map(str, PARSER.parse(cell))) == meant


def test_a_citation_with_an_exception_is_not_taken_in_part():
    first, second = PARSER.parse("HM Chapter 6 except 6-3; Chapter 7")
    assert "exception" in first.fault
    assert (str(second), second.fault) == ("HM Chapter 7", "")


WRITTEN = 'HM Design Manual Chapter § App. 2019 edition 3 4-1 A (2) (x y) of and to - , ; the Storm " ( é'
PIECES = WRITTEN.split()


@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join) | st.text(max_size=40))
def test_no_cell_with_a_number_vanishes(cell):
    assert PARSER.parse(cell) or "3" not in cell
