import pytest

from manuals.reading.headings import mark_headings
from manuals.reading.paragraphs import Paragraph, clear_typewriter_font, make_blocks
from manuals.reading.printed_contents import remove_contents
from manuals.reading.spans import Look, Span, plain_text

TEXT = "Each inlet is cleaned in the spring and again after the leaves have fallen."


def plain(text=TEXT, bold=False, size=11, monospaced=False, **options):
    return Paragraph([Span(text, Look(bold=bold, size=size, monospaced=monospaced))], **options)


def bold(text, **options):
    return plain(text, bold=True, **options)


def headings(*flow):
    blocks = make_blocks(mark_headings([*flow, plain()]))
    return [(block.level, block.number, block.text) for block in blocks if block.kind == "heading"]


def test_bold_lines_are_headings_ranked_by_their_type():
    found = headings(bold("Drains", size=14), bold("Inlets"), plain(), bold("Pipes"), plain(), bold("Ponds", size=14))
    assert found == [(1, "", "Drains"), (2, "", "Inlets"), (2, "", "Pipes"), (1, "", "Ponds")]


@pytest.mark.parametrize(("title", "expected"), [("9 Drains", ("5.29", "Drains")), ("8 Lanes", ("5.2", "8 Lanes"))])
def test_a_typed_digit_finishes_an_automatic_number_that_it_brings_into_sequence(title, expected):
    assert headings(bold("5.28 Wind", level=1), bold(title, level=1, marker="5.2"))[1][1:] == expected


def test_typed_numbers_outrank_type():
    found = headings(
        bold("4 Drains"), bold("Notes"), plain(), bold("4.1 Inlets"), bold("4.1.1 Grates"), plain(), bold("5 Ponds")
    )
    assert [(level, number) for level, number, _ in found] == [(1, "4"), (2, ""), (2, "4.1"), (3, "4.1.1"), (1, "5")]


def test_typed_numbers_outrank_misused_styles():
    found = headings(bold("4.1 Inlets", level=3), bold("4.1.1 Grates", level=3), bold("4.2 Pipes", level=5))
    assert [level for level, _, _ in found] == [1, 2, 1]


def test_a_bold_line_goes_under_a_styled_heading_and_takes_none_of_its_subsections():
    found = headings(bold("Drains", level=1), bold("Remarks"), plain(), bold("Inlets", level=3))
    assert [level for level, _, _ in found] == [1, 2, 2]


def test_a_chapter_label_and_the_title_below_are_one_heading():
    assert headings(bold("CHAPTER 3", level=1), bold("Hydrology", level=1)) == [(1, "CHAPTER 3", "Hydrology")]


@pytest.mark.parametrize(
    "paragraph",
    [
        bold("Do not enter the trench."),
        bold("Table 3-1. Runoff"),
        bold("Figure 2 Inlet", level=2),
        bold("Warning: deep water"),
        bold("Q = CiA"),
        bold("Size\tCover\tClass", level=6),
        plain(TEXT, level=1),
        plain("grates", level=1, marker="•"),
        plain("1.5 times the span"),
    ],
    ids=lambda paragraph: paragraph.text[:20],
)
def test_what_only_looks_like_a_heading_stays_text(paragraph):
    assert headings(plain(), paragraph) == []


def test_the_clauses_of_a_specification_are_a_list_whatever_their_outline_level():
    clauses = [
        plain(text, level=2, marker="A.") for text in ("Lay the pipe on sand.", "Test each joint with air.", "Grout")
    ]
    assert headings(bold("Pipe", level=1), *clauses) == [(1, "", "Pipe")]


def test_a_bold_step_in_a_list_is_no_heading():
    assert headings(bold("Shore the trench", marker="1."), plain("Lay the pipe", marker="2.")) == []


def test_typed_markers_make_a_list():
    [block] = make_blocks([plain("(a)\tDig"), plain("• Shore", indent=20)])
    assert block.html == '<ul class="marked"><li><span class="marker">(a)</span> Dig<ul><li>Shore</li></ul></li></ul>'


def test_tabbed_columns_make_a_table_with_its_empty_cells():
    [block] = make_blocks([bold("Size\tMin\tMax"), plain("18\t\t96"), plain("24\t12\t")])
    assert (block.kind, block.text) == ("table", "Size\tMin\tMax\n18\t\t96\n24\t12\t\n")


def test_tabbed_values_whose_column_is_unclear_are_not_put_under_one():
    blocks = make_blocks([plain("Size\t\tMin\t\tMax"), plain("18\t\t\t\t96"), plain("24\t\t12"), plain("30\t\t\t\t90")])
    assert {block.kind for block in blocks} == {"paragraph"}


def test_columns_of_spaces_keep_their_spaces():
    [block] = make_blocks([plain("18    12    96"), plain("24    18    90")])
    assert block.html == "<pre>18    12    96\n24    18    90</pre>"


def test_a_typewriter_font_means_code_unless_everything_is_in_it():
    for flow, kind in (([plain("run", monospaced=True), plain()], "code"), ([plain(monospaced=True)], "paragraph")):
        clear_typewriter_font(flow)
        assert make_blocks(flow)[0].kind == kind


def test_typed_contents_are_removed():
    kept, removed = remove_contents(
        [plain("Contents"), plain("Inlets ........ 3"), plain("Pipes\t4-1"), bold("Inlets")]
    )
    assert ([each.text for each in kept], len(removed)) == (["Inlets"], 3)


@pytest.mark.parametrize("title", ["Curve numbers", "Contents", "Index"])
def test_values_after_dot_leaders_are_no_contents(title):
    assert remove_contents([plain(title), plain("Cement ........ 94"), plain("Sand ........ 75")])[1] == []


@pytest.mark.parametrize(
    ("base", "script", "pieces", "text"),
    [
        ("10", "sup", ["-", "3"], "10⁻³"),
        ("S", "sup", ["0", ".", "5"], "S^(0.5)"),
        ("4", "sup", ["th"], "4th"),
        ("e", "sup", ["st"], "e^(st)"),
        ("45", "sup", ["o"], "45°"),
        ("24", "sup", ["a"], "24^(a)"),
        ("D", "sub", ["50"], "D₅₀"),
        ("T", "sub", ["c"], "Tc"),
        ("", "sub", ["Values are for 24 inch pipe"], "Values are for 24 inch pipe"),
    ],
)
def test_scripts_keep_their_meaning_in_plain_text(base, script, pieces, text):
    assert plain_text([Span(base), *(Span(piece, Look(script=script)) for piece in pieces)]) == text
