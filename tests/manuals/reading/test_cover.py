import pytest

from manuals.reading.blocks import Cover
from manuals.reading.capitals import title_case
from manuals.reading.cover import CoverLine, read_cover

PROSE = [
    ("The flow in a gutter depends on its slope, as the Federal Highway Administration found in May 1984.", 11)
] * 6


def cover(*lines, running=()):
    return read_cover([CoverLine(text, size, 1) for text, size in lines], running)


def test_a_cover_gives_title_series_publisher_and_year():
    assert cover(
        ("U.S. Department of Transportation", 14),
        ("Federal Highway", 16),
        ("Administration", 16),
        ("Hydraulic Design Series No. 5, Third Edition", 18),
        ("HYDRAULIC DESIGN OF", 30),
        ("HIGHWAY CULVERTS", 30),
        ("September 2001", 12),
        ("Revised April 2012", 12),
    ) == Cover("Hydraulic Design of Highway Culverts", ["HDS-5"], "Federal Highway Administration", 2012)


@pytest.mark.parametrize("larger", ["OHIO DEPARTMENT OF TRANSPORTATION", "Final Report", "January 2020", "HEC-22"])
def test_the_largest_type_is_not_always_the_title(larger):
    assert cover((larger, 40), ("Scour at Bridges", 24)).title == "Scour at Bridges"


def test_a_kind_of_document_takes_the_name_of_its_subject():
    assert cover(("Culvert Analyzer", 20), ("User's Guide", 30)).title == "Culvert Analyzer User's Guide"
    assert cover(("Culvert Analyzer", 30), ("User's Guide", 20)).title == "Culvert Analyzer User's Guide"


def test_a_memorandum_is_named_by_its_subject():
    found = cover(("IOWA DEPARTMENT OF TRANSPORTATION", 22), ("SUBJECT: Silt Fence", 11), *PROSE)
    assert (found.title, found.publisher) == ("Silt Fence", "Iowa Department of Transportation")


def test_a_chapter_is_named_by_its_heading_and_running_heads_and_not_by_what_it_cites():
    assert cover(("Chapter 5 Gutters", 18), *PROSE, running=["HEC-22, 4th edition"]) == Cover(
        "Chapter 5 Gutters", ["HEC-22"]
    )
    assert cover(("Chapter 5 Gutters", 18), *PROSE, running=["Drainage Manual", "ODOT 05/2014"]) == Cover(
        "Drainage Manual: Chapter 5 Gutters", [], "ODOT", 2014
    )


def test_a_document_without_a_title_gets_none():
    assert cover(("1 Introduction", 16), *PROSE) == cover() == Cover()


@pytest.mark.parametrize(
    ("text", "context", "expected"),
    [
        ("A GUIDE TO BMP AND NPDES PERMITS, VOLUME II", "", "A Guide to BMP and NPDES Permits, Volume II"),
        ("EPANET USER’S MANUAL", "It runs EPANET for you.", "EPANET User’s Manual"),
        ("The TIA manual", "", "The TIA manual"),
    ],
)
def test_capitals_become_title_case_and_acronyms_stay(text, context, expected):
    assert title_case(text, context) == expected
