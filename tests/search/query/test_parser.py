import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.words import stems
from search.query.interpreting import interpret
from search.query.parser import terms_of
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


_WORDS = st.lists(st.sampled_from(["culvert", "pipes", "6-2.1", "façade", "I-5", "the"]), min_size=1, max_size=3)
_TERMS = st.lists(st.tuples(_WORDS, st.sampled_from(["", "-", "NOT ", "OR "])), min_size=1, max_size=6)


@given(_TERMS, st.sampled_from([" ", "  ", "\t"]), st.sampled_from(['""', "“”"]))
def test_a_query_gives_back_the_terms_that_it_was_written_from(terms, space, quotes):
    terms = [(words, "" if at == 0 and mark == "OR " else mark) for at, (words, mark) in enumerate(terms)]
    typed = space.join(f"{mark}{' '.join(words).join(quotes)}" for words, mark in terms)
    assert [(it.stems, it.excluded, it.alternative) for it in terms_of(typed)] == [
        (stems(" ".join(words)), mark in ("-", "NOT "), mark == "OR ") for words, mark in terms
    ]


@given(st.lists(st.sampled_from([*' "“-*()\0', "OR", "NOT", "AND"]) | st.text(max_size=4), max_size=20).map("".join))
def test_whatever_is_typed_gives_terms_that_no_engine_can_take_for_syntax(typed):
    parse(typed)
    assert all(it and not set(it) & set(' "\\{}*\0') for term in terms_of(typed) for it in term.stems)
