import pytest

from search.suggesting.labels import MOST_WEIGHED, LabelFinder

LABELS = [
    (1, "Box culvert"),
    (2, "Culvert"),
    (3, "Culvert end treatment"),
    (4, "Right-of-way"),
    (4, "ROW"),
    (5, "Façade"),
    (6, "Stream"),
    (7, "Utility"),
    (8, "Roadway"),
]


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ("culv", ["Culvert", "Culvert end treatment", "Box culvert"]),
        ("CULVERTS", ["Culvert", "Box culvert", "Culvert end treatment"]),
        ("culvert bo", ["Box culvert"]),
        ("right of w", ["Right-of-way"]),
        ("way", ["Right-of-way"]),
        ("ro", ["ROW", "Roadway"]),
        ("faca", ["Façade"]),
        ("utilities", ["Utility"]),
        ("ulvert", []),
        ("stres", []),
        ('"*', []),
    ],
)
def test_every_word_typed_starts_a_word_of_the_label(typed, labels):
    assert [label for _, label in LabelFinder(LABELS).starting(typed)] == labels


def test_a_concept_is_offered_once():
    assert LabelFinder([(1, "Storm water"), (1, "Stormwater")]).starting("storm") == [(1, "Stormwater")]


def test_a_long_label_is_found_among_many_that_share_a_word():
    crowd = [(number, f"Structure {number}") for number in range(1, 3 * MOST_WEIGHED)]
    assert LabelFinder([*crowd, (0, "Structure abutment")]).starting("structure ab") == [(0, "Structure abutment")]
