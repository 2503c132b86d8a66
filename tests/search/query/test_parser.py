import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.query.interpreting import interpret
from search.query.snippets import Highlighter
from search.query.tree import EVERYTHING, NOTHING, AllOf, AnyOf, BestOf, Phrase


def parse(typed):
    """Without the other spellings and bonuses, which the contract tests cover."""

    def bare(node):
        if isinstance(node, BestOf):
            return bare(node.parts[0])
        if isinstance(node, AllOf):
            return AllOf(tuple(map(bare, node.parts)), node.excluded)
        return AnyOf(tuple(map(bare, node.parts))) if isinstance(node, AnyOf) else node

    return bare(interpret(typed).tree())


def phrase(text):
    return Phrase(tuple(text.split()))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("  ", EVERYTHING),
        ("?!", NOTHING),
        ("the culverts", AllOf((phrase("culvert"),))),
        ("the", AllOf((phrase("the"),))),
        ('"right of way" plan', AllOf((phrase("right of way"), phrase("plan")))),
        ("pipe OR box inlet", AllOf((AnyOf((phrase("pipe"), phrase("box"))), phrase("inlet")))),
        ('pipe -steel -"cast iron"', AllOf((phrase("pipe"),), (phrase("steel"), phrase("cast iron")))),
        ("-5 slope", AllOf((phrase("5"), phrase("slope")))),
        ('3/4" or 1" bolt', AllOf((phrase("3 4"), phrase("1"), phrase("bolt")))),
        ("6-2.1", AllOf((phrase("6 2.1"),))),
    ],
)
def test_typed_text_becomes_a_tree(typed, expected):
    assert parse(typed) == expected


def test_a_snippet_shows_the_passage_with_most_of_the_query():
    text = "A culvert. " + "Other words here. " * 40 + "Fish swim through <culverts>. " + "More words. " * 40
    snippet = Highlighter(parse("culvert fish")).snippet(text)
    assert snippet.startswith("<mark>Fish</mark> swim through &lt;<mark>culverts</mark>&gt;.")


@given(st.text(), st.text())
def test_a_snippet_is_text_and_marks_alone(typed, text):
    snippet = Highlighter(parse(typed)).snippet(text + typed)
    assert "<" not in snippet.replace("<mark>", "").replace("</mark>", "")


def test_a_snippet_keeps_cells_apart():
    snippet = Highlighter(parse("pipe")).snippet("Pipe\t12\t\t24\nCover varies.\nSee below.")
    assert snippet == "<mark>Pipe</mark> · 12 · 24 · Cover varies. See below."
