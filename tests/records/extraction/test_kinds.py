import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Refusal
from records.extraction.fields import Field
from records.extraction.kinds import FINDERS, normalise


def found(kind, text):
    return [it.value for it in FINDERS[kind](text) if it.fit > 0.5]


@pytest.mark.parametrize(
    ("kind", "text", "values"),
    [
        ("date", "March 6, 2023, or 6 Mar. 2023, or the 6th day of March, 2023", ["2023-03-06"] * 3),
        ("date", "3/6/2023, 3/6/23, 2023-03-06, 6-Mar-23, 03.06.2023", ["2023-03-06"] * 5),
        ("date", "25/12/1999 and 12/25/99", ["1999-12-25"] * 2),
        ("date", "February 30, 2023, section 3.6.20, a 3/4 inch bolt and 2023-13-01", []),
        ("period", "from July 15 to September 30, 2024", ["2024-07-15 to 2024-09-30"]),
        ("period", "between 1/2/2020 and 3/4/2021", ["2020-01-02 to 2021-03-04"]),
        ("period", "met on 1/2/2020 and 3/4/2021", []),
        ("period", "2019–2021, FY 24 and March 2018 to June 2019", ["2019 to 2021", "2018-03 to 2019-06", "FY 2024"]),
        ("time", "4-5:30 p.m., 16:00, noon, 9am, in room 12", ["4:00", "5:30 pm", "4:00 pm", "12:00 pm", "9:00 am"]),
        ("duration", "two (2) years, twenty-four months, 10 working days", ["2 years", "24 months", "10 working days"]),
        ("duration", "the third anniversary, not the 5th day", ["3 years"]),
        ("money", "$1,250.50, $2.5 million and 40 dollars", ["$1,250.50", "$2,500,000", "$40"]),
        ("number", "20 feet, 1,850 sq ft and 3 in the pipe", ["20 ft", "1850 ft²", "3"]),
        ("phone", "(555) 010-4477 or 555.010.4478", ["555-010-4477", "555-010-4478"]),
        ("email", "Write to Desk@Example.org.", ["desk@example.org"]),
        ("state", "the laws of NEW\nYORK or West Virginia", ["New York", "West Virginia"]),
        ("citation", "AASHTO M294, AASHTO M-294 and AASHTO Designation: M 294-18", ["AASHTO M 294"] * 3),
        ("citation", "ASTM C 76, C443 or A615M", ["ASTM C76", "ASTM C443"]),
        ("citation", "23 C.F.R. § 650.115(a) and 23 CFR Part 650", ["23 CFR 650"] * 2),
        ("citation", "RCW 90.48.080, chapter 90.48 RCW and WAC 173-201A", ["RCW 90.48", "RCW 90.48", "WAC 173-201A"]),
        ("citation", "33 USC 1344, ACI 318-19, Pub. L. 117-58", ["33 U.S.C. 1344", "ACI 318", "Public Law 117-58"]),
        ("citation", "The AASHTO Green Book and ASTM standards", []),
        ("person", "Dr. Okafor met Maria T. Lund at Town Hall. Lund left.", ["Okafor", "Maria T. Lund", "Lund"]),
        (
            "organisation",
            "between Acme Paving, Incorporated and the City of Alder",
            ["Acme Paving Inc.", "City of Alder"],
        ),
        ("person", "See Item B.LR.01 for Class A. Sheeting", []),
        ("organisation", "The Bridge Division’s rule binds each Bridge Division Director.", ["Bridge Division"]),
    ],
)
def test_each_kind_is_found_in_its_spellings(kind, text, values):
    assert found(kind, text) == values


def test_a_typed_value_is_read_as_a_found_one_is():
    assert normalise(Field("Width", "number", unit="m"), "10 feet") == "3.048 m"
    assert normalise(Field("Where", "state"), "utah") == "Utah"
    with pytest.raises(Refusal, match="converted to m"):
        normalise(Field("Width", "number", unit="m"), "10 acres")


PIECES = [
    "1",
    "12",
    "2020",
    "/",
    "-",
    ".",
    ":",
    " ",
    "\n",
    "May",
    "ſep",
    "pm",
    "two",
    "ſix",
    " years",
    "(",
    ")",
    "$",
    "İ",
]


@given(st.lists(st.sampled_from([*PIECES, "Dr. ", "A", "Ann", " Inc", "ASTM ", "٣", " to ", "'", "mıllıon"])))
def test_no_text_breaks_a_finder(pieces):
    text = "".join(pieces)
    assert all(0 <= it.start < it.end <= len(text) for finder in FINDERS.values() for it in finder(text))
