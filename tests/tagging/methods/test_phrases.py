import pytest

from ontology.graph import Node
from ontology.terms import Term
from tagging.methods.scanning import Scan
from tagging.methods.tagger import Tagger

LABELS = [
    *("culvert", "box culvert", "culvert outlet", "storm drain", "storm drain inlet", "inlet", "right of way", "ROW"),
    *("stormwater", "head wall", "BMP", "PE", "lid", "LID", "R/W", "PS&E", "Manning's n", "bearing", "SWALE DESIGN"),
]
TAGGER = Tagger().revised({at: Node(at, "", 1, [], Term("", label, "")) for at, label in enumerate(LABELS)})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Two Culverts.", ["culvert"]),
        ("A box of culverted streams", []),
        ("the storm passed over the drain", []),
        ("a storm. Drain it", []),
        ("storm\ndrain, storm\tdrain, storm - drain", []),
        ("box-culverts", ["box culvert"]),
        ("rights-of-way", ["right of way"]),
        ("storm-water", ["stormwater"]),
        ("headwalls", ["head wall"]),
        ("let it in let it out", []),
        ("storm drain inlets", ["storm drain inlet"]),
        ("a box culvert outlet", ["box culvert", "culvert outlet"]),
        ("Buy the ROW, then drive a row of piles. Row 2.", ["ROW"]),
        ("FIRST ROW OF PILES", []),
        ("RIGHT OF WAY (ROW) PLANS", ["right of way", "ROW"]),
        ("BMPs and PEs, not bmps", ["BMP", "PE"]),
        ("LID", ["LID"]),
        ("a lid", ["lid"]),
        ("R/W and PS&E, not r/w or PS E", ["R/W", "PS&E"]),
        ("Manning’s n", ["Manning's n"]),
        ("piles bear on rock", []),
        ("swale design", ["SWALE DESIGN"]),
    ],
)
def test_labels_match_as_whole_phrases(text, expected):
    assert [LABELS[match.concept] for match in TAGGER.matcher.find(Scan(text))] == expected


def test_a_tag_keeps_the_text_that_caused_it():
    (finding,) = TAGGER.find("Box Culverts", "Each box-culvert is cast.")
    assert finding.mentions == 2
    assert finding.passages == [
        {"field": "title", "start": 0, "text": "Box Culverts"},
        {"field": "text", "start": 5, "text": "box-culvert"},
    ]


def test_a_phrase_does_not_run_from_the_title_into_the_text():
    assert TAGGER.find("The design storm", "Drain the site.") == []
