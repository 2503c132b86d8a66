import pytest

from manuals.reading.word.counters import written


def level(depth, pattern, number_format="decimal", start=1, more=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{number_format}"/>'
        f'<w:lvlText w:val="{pattern}"/>{more}</w:lvl>'
    )


def define(word, *levels, override=""):
    """Series 90, and series 91 on the same definition."""
    word.document.part.numbering_part.element.extend(
        word.elements(
            f'<w:abstractNum w:abstractNumId="90">{"".join(levels)}</w:abstractNum>'
            '<w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num>'
            f'<w:num w:numId="91"><w:abstractNumId w:val="90"/>{override}</w:num>'
        )
    )


def numbered(depth, series=90):
    return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{series}"/></w:numPr>'


def numbers(word, *depths, series=()):
    for index, depth in enumerate(depths):
        word.paragraph("Title", style=f"Heading{depth + 1}", properties=numbered(depth, 90 + (index in series)))
    return [number for _, number, _ in word.headings()]


def test_a_chapter_file_starts_at_its_own_number(word):
    define(word, level(0, "Chapter %1", start=6), level(1, "%1-%2"), level(2, "%1-%2.%3"))
    assert numbers(word, 0, 1, 1, 2, 0, 1) == ["Chapter 6", "6-1", "6-2", "6-2.1", "Chapter 7", "7-1"]


def test_a_level_of_format_none_has_no_number(word):
    define(word, level(0, "%1", "none"), level(1, "%2."))
    assert numbers(word, 0, 1) == ["", "1"]


def test_a_skipped_level_counts(word):
    define(word, level(0, "%1"), level(1, "%1.%2"), level(2, "%1.%2.%3"))
    assert numbers(word, 0, 2, 1) == ["1", "1.1.1", "1.2"]


def test_an_override_restarts_once_and_the_first_series_goes_on_from_there(word):
    define(word, level(0, "%1"), override='<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>')
    assert numbers(word, 0, 0, 0, 0, series=(1, 2)) == ["1", "7", "8", "9"]


def test_a_level_can_run_on_through_chapters_in_legal_digits(word):
    define(
        word, level(0, "%1", "upperRoman"), level(1, "%1.%2", "decimalZero", more='<w:lvlRestart w:val="0"/><w:isLgl/>')
    )
    assert numbers(word, 0, 1, 0, 1) == ["I", "1.01", "II", "2.02"]


def test_a_style_gives_its_number_and_a_paragraph_can_refuse_it(word):
    define(word, level(0, "%1", more='<w:pStyle w:val="Heading1"/>'))
    word.document.styles["Heading 1"].element.pPr.extend(word.elements('<w:numPr><w:numId w:val="90"/></w:numPr>'))
    word.paragraph("Preface", style="Heading1", properties=numbered(0, 0)).paragraph("Scope", style="Heading1")
    assert word.headings() == [(1, "", "Preface"), (1, "1", "Scope")]


def test_a_half_typed_number_is_one_number(word):
    define(word, level(0, "%1.", more='<w:suff w:val="nothing"/>'))
    word.paragraph("0", "<w:r><w:tab/></w:r>", "Scope", style="Heading1", properties=numbered(0))
    assert word.headings() == [(1, "1.0", "Scope")]


def test_an_empty_heading_uses_up_a_number_but_makes_no_section(word):
    define(word, level(0, "%1"))
    word.paragraph(style="Heading1", properties=numbered(0))
    assert numbers(word, 0) == ["2"]


def test_a_list_keeps_its_markers_and_nesting_across_a_paragraph(word):
    define(word, level(0, "%1."), level(1, "(%2)", "lowerLetter"))
    word.paragraph("Dig", properties=numbered(0)).paragraph("Shore", properties=numbered(1))
    word.paragraph("Wait.").paragraph("Fill", properties=numbered(0))
    first, _, second = word.read().blocks
    assert (first.text, second.text) == ("1. Dig\n(a) Shore\n", "2. Fill\n")
    assert 'Dig<ul class="marked"><li><span class="marker">(a)</span> Shore</li></ul></li></ul>' in first.html


@pytest.mark.parametrize(
    ("count", "number_format", "text"),
    [
        (28, "lowerLetter", "bb"),
        (49, "upperRoman", "XLIX"),
        (12, "ordinal", "12th"),
        (21, "cardinalText", "Twenty-one"),
        (12, "ordinalText", "Twelfth"),
        (7, "001, 002, 003, ...", "007"),
    ],
)
def test_numbers_are_written_in_their_format(count, number_format, text):
    assert written(count, number_format) == text
