from ontology.discovery import candidates, tokens
from ontology.discovery.boilerplate import sift
from ontology.discovery.findings import Origin, Source, key_of

SENTENCES = (
    "The hydraulic grade line is found from the following equation, as shown in Figure {0}. "
    "Take the time of concentration for the {0}0-year storm. The depth of water is {0} cubic feet of water. "
    "A lack of water and a jet of water are bad, and so is a pool of water.\nPipe size\tSlope class\t{0}"
)


def finds(*texts, dismissed=(), manuals=None):
    sources = (Source(at, manuals[at] if manuals else 1, None, "Title", text) for at, text in enumerate(texts))
    return {it.label: it for it in candidates.find_candidates(sift(sources), lambda find: True, dismissed)}


def test_terms_are_found_without_fragments_turns_of_speech_or_table_cells():
    assert set(finds(*map(SENTENCES.format, range(1, 5)))) == {"Hydraulic grade line", "Time of concentration"}


def test_plurals_hyphens_and_closed_compounds_are_counted_as_one_term():
    found = finds("The toe wall is low.", "In the Toe Walls, or the toe-wall.", "By the toewall.", "A toe wall is dry.")
    assert [(it.label, it.mentions, it.sections) for it in found.values()] == [("Toe wall", 5, 4)]
    assert found["Toe wall"].passages[0] == (1, "In the ", "Toe Walls", ", or the toe-wall.")


def test_a_term_may_end_with_a_word_that_is_mostly_a_verb():
    text = "You shall use a map. You may use the table. Find the consumptive use of crop {}."
    assert "Consumptive use" in finds(*map(text.format, range(4)))


def test_a_slip_does_not_make_a_name_singular():
    texts = [f"It is {n} miles across the United States." for n in range(12)]
    assert "United States" in finds(*texts, "It is in the United State.")


def test_an_acronym_is_counted_with_its_capitals_and_in_the_manuals_that_give_it_that_meaning():
    texts = "Low impact development (LID) has no lid.", "Use LID.", "A local improvement district (LID)."
    found = finds(*texts, manuals=[1, 1, 2])
    assert {it.label: it.mentions for it in found.values() if it.origin == Origin.ACRONYM} == {
        "Low impact development": 2,
        "Local improvement district": 1,
    }


def test_a_dismissed_phrase_takes_no_place_in_the_list(monkeypatch):
    monkeypatch.setattr(candidates, "MOST_PHRASES", 1)
    texts = [*map(SENTENCES.format, range(1, 5))]
    (first,) = finds(*texts)
    assert len(finds(*texts, dismissed={key_of(first)})) == 2


def test_phrases_ranked_in_a_sample_are_counted_in_every_section(monkeypatch):
    monkeypatch.setattr(tokens, "MOST_SECTIONS", 4)
    assert finds(*map(SENTENCES.format, range(1, 9)))["Hydraulic grade line"].sections == 8


def test_no_text_gives_no_candidates():
    assert finds() == finds("", "…") == {}
