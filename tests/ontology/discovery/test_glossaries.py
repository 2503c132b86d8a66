import pytest

from ontology.discovery.boilerplate import sift
from ontology.discovery.findings import Source

PROSE = "Water runs through the pipe."


def entries(html, title="Glossary"):
    return [(it.term, it.definition) for it in sift([Source(1, 1, None, title, "", html)]).entries]


@pytest.mark.parametrize(
    "html",
    [
        "<p><strong>Wet pond.</strong> A pond that stays full.</p>",
        "<p><strong>Wet pond</strong>: a pond that stays full.</p>",
        "<p><strong>Wet pond </strong>- A pond that stays full.</p>",
        "<p>Wet pond – A pond that stays full.</p>",
        "<p>(a) “Wet pond” means a pond that stays full.</p>",
        "<p><em>Wet pond</em></p><p>A pond that stays full.</p>",
        "<ul><li><strong>Wet pond</strong> (WP): A pond that stays full.</li></ul>",
        "<dl><dt>Wet pond</dt><dd><p>A pond that stays full.</p></dd></dl>",
        "<table><tr><th>Name</th><th>What it stands for</th></tr>"
        "<tr><td>Wet pond</td><td>A pond that stays full.</td></tr></table>",
    ],
)
def test_each_layout_of_a_glossary_gives_the_same_entry(html):
    assert entries(html) == [("Wet pond", "A pond that stays full.")]


def test_a_definition_keeps_its_powers():
    html = "<p>Big lake: One of 10<sup>6</sup> m<sup>3</sup> or A<sup>0.5</sup>.</p>"
    assert entries(html) == [("Big lake", "One of 10⁶ m³ or A^(0.5).")]


def test_notes_and_cross_references_are_not_entries():
    assert entries("<p>Note: These are not legal terms.</p><p>Basin: See wet pond above.</p>") == []


def test_bold_paragraphs_elsewhere_are_a_glossary_only_in_alphabetical_order():
    names = ["Apron", "Berm", "Crown", "Ditch", "Eddy", "Flume", "Gabion", "Haunch"]
    paragraphs = [f"<p><strong>{name}.</strong> {PROSE}</p>" for name in names]
    assert [term for term, _ in entries("".join(paragraphs), "Words")] == names
    assert entries("".join(paragraphs[::-1]), "Words") == []


@pytest.mark.parametrize(
    ("titles", "is_glossary"), [(["Apron", "Berm", "Crown"], True), (["Shapes", "Materials", "Inlets"], False)]
)
def test_headings_below_a_glossary_are_terms_if_they_are_in_order(titles, is_glossary):
    below = [Source(at, 1, 1, title, f"{title} is made so.") for at, title in enumerate(titles, 2)]
    library = sift([Source(1, 1, None, "Glossary", ""), *below])
    assert [it.term for it in library.entries] == titles * is_glossary
    assert [it.title for it in library.content] == titles * (not is_glossary)


def test_the_arguments_of_a_programs_command_are_no_terms():
    html = "<p><em>name</em>: the name of a species</p><p><em>linkID</em>: the label of a link</p>"
    assert entries(html, "Definitions") == []
