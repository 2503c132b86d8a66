import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.words import base_form, stem, stemmed, stems, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See 6-2.1.", ["See", "6", "2.1"]),
        ("Manning’s n", ["Manning’s", "n"]),
        ("10³ ft²", ["10", "³", "ft", "²"]),
        ("end.Start", ["end", "Start"]),
    ],
)
def test_text_splits_into_words(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("plural", "singular"),
    [
        ("Culverts", "culvert"),
        ("ditches", "ditch"),
        ("studies", "study"),
        ("boxes", "box"),
        ("analyses", "analysis"),
        ("bases", "base"),
        ("BMPs", "BMP"),
        ("ties", "tie"),
        ("pilot's", "pilot"),
        ("façades", "facade"),
        ("ﬁlters", "filter"),
    ],
)
def test_a_plural_has_the_base_form_of_its_singular(plural, singular):
    assert base_form(plural) == base_form(singular)
    assert stem(plural) == stem(singular)


@pytest.mark.parametrize(("one", "other"), [("bearing", "bear"), ("housing", "house"), ("cfs", "cf"), ("loss", "los")])
def test_different_words_keep_different_base_forms(one, other):
    assert base_form(one) != base_form(other)


@given(st.text())
def test_the_index_gets_the_stems_that_a_query_does(text):
    assert tuple(stemmed(text).split()) == stems(text)
    assert all(char.isalnum() or char == "." for word in stems(text) for char in word)
