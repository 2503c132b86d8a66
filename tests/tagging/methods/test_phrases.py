import pytest
from hypothesis import given
from hypothesis import strategies as st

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


_PLANTED = st.sampled_from(["box culvert", "storm drain inlet", "right of way", "head wall", "bearing"])


@given(st.lists(st.tuples(_PLANTED, st.sampled_from([str, str.title, "{}s".format]), st.text("xqz é9(", max_size=9))))
def test_every_planted_label_is_found_exactly_where_it_is_and_nothing_else(planted):
    text, expected = "", []
    for label, spelling, noise in planted:
        text += f"{noise} and "
        expected.append((label, len(text), len(text := text + spelling(label))))
        text += " or "
    assert [(LABELS[it.concept], it.start, it.end) for it in TAGGER.matcher.find(Scan(text), ())] == expected


@given(st.lists(st.sampled_from([*LABELS, *" -.\n’ßİ"]) | st.text(max_size=2), max_size=12).map("".join))
def test_no_match_lies_outside_the_text_or_within_another(text):
    spans = {(it.start, it.end) for it in TAGGER.matcher.find(Scan(text), ())}
    assert all(0 <= start < end <= len(text) and text[start].isalnum() for start, end in spans)
    assert not [(a, b) for a in spans for b in spans if a != b and b[0] <= a[0] and a[1] <= b[1]]
