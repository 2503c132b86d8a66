import pytest

from ontology.graph import Node
from ontology.terms import Term
from tagging.methods.evidence import ABOUT
from tagging.methods.tagger import Tagger

LABELS = ["bridge", "load rating", "scour"]
TAGGER = Tagger().revised({at: Node(at, "", 0, [], Term(it, it, "Facet")) for at, it in enumerate(LABELS)})
FILLER = "Nothing of note is said in this sentence, which only takes up room. "


def about(title, text):
    return {LABELS[it.concept] for it in TAGGER.find(title, text) if it.score >= ABOUT}


def score(title, text):
    return TAGGER.find(title, text)[0].score


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("Scour", FILLER * 200, {"scour"}),
        ("Scope", "Look for scour.", set()),
        ("Scope", f"Look for scour. {FILLER}" * 8, {"scour"}),
        ("Scope", f"Look for scour. {FILLER * 40}" * 8, set()),
        ("Scope", f"Check the load rating. {FILLER}" * 5, {"load rating"}),
        ("Load rating", f"Rate each bridge. {FILLER}" * 7, {"load rating"}),
        ("Bridge Division staff", f"Ask the Bridge Engineer. {FILLER}" * 8, set()),
        ("Travel time through the third reach, from the second cross section down to the bridge", "", set()),
    ],
)
def test_a_text_is_about_what_its_title_names_or_it_keeps_returning_to(title, text, expected):
    assert about(title, text) == expected


def test_mentions_throughout_count_for_more_than_a_cluster():
    assert score("", f"Scour. {FILLER * 3}" * 4) > score("", "Scour. " * 4 + FILLER * 12) > score("", "Scour.")


def test_the_evidence_comes_from_all_over_the_text():
    text = f"Scour. {FILLER}" * 9
    assert [round(3 * it["start"] / len(text)) for it in TAGGER.find("", text)[0].passages] == [0, 1, 2]
