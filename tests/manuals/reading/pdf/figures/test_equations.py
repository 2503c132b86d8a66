import pytest


def middle_blocks(pdf):
    pdf.y = 220
    pdf.paragraph()
    return pdf.read().blocks[1:-1]


@pytest.fixture(autouse=True)
def introduced(pdf):
    pdf.paragraph()


def test_a_fraction_is_shown_as_printed_with_its_number(pdf):
    pdf.put(200, 160, "V =")
    pdf.put(222, 153, "1.49 R")
    pdf.rule(220, 157, 256, 157)
    pdf.put(235, 168, "n")
    pdf.put(510, 160, "(5.29)")
    pdf.put(72, 190, "where n = roughness coefficient of the channel")
    equation, definition = middle_blocks(pdf)
    assert (equation.kind, "<img" in equation.html) == ("equation", True)
    assert set(equation.text.split()) == {"V", "=", "1.49", "R", "n", "(5.29)"}
    assert equation.box == pytest.approx((200, 145, 536, 170), abs=1)
    assert (definition.kind, definition.text) == ("paragraph", "where n = roughness coefficient of the channel")


def test_a_drawn_radical_is_not_lost(pdf):
    pdf.put(200, 160, "V =")
    pdf.canvas.lines([(220, 636, 223, 630), (223, 630, 227, 642), (227, 642, 250, 642)])
    pdf.put(229, 160, "2gh")
    (equation,) = middle_blocks(pdf)
    assert "<img" in equation.html


def test_the_limits_of_a_sum_stay_with_it(pdf):
    pdf.put(200, 160, "Q =")
    pdf.put(222, 163, "∑", "Symbol", 16)
    pdf.put(226, 147, "n", size=7)
    pdf.put(222, 173, "i=1", size=7)
    pdf.put(238, 160, "q")
    (equation,) = middle_blocks(pdf)
    assert "<img" in equation.html
    assert "i=1" in equation.text


def test_an_equation_on_one_line_stays_text(pdf):
    pdf.put(pdf.put(200, 160, "A = 3.14 r"), 156, "2", size=7)
    (equation,) = middle_blocks(pdf)
    assert (equation.kind, equation.text) == ("equation", "A = 3.14 r²")
    assert "<img" not in equation.html


def test_underlined_values_make_no_fraction(pdf):
    pdf.put(72, 150, "Q = 12 cfs")
    pdf.rule(72, 152, 120, 152)
    pdf.put(72, 162, "V = 3 fps")
    assert not any("<img" in block.html for block in middle_blocks(pdf))


def test_an_equation_without_text_is_found_by_its_number(pdf):
    for left in range(200, 260, 10):
        pdf.canvas.circle(left, 635, 4)
    pdf.put(510, 160, "(9.6)")
    (equation,) = middle_blocks(pdf)
    assert (equation.kind, equation.text, equation.box[0]) == ("equation", "(9.6)", 196)


def test_a_sentence_with_symbols_stays_a_paragraph(pdf):
    pdf.put(pdf.put(72, 150, "Area is 10"), 146, "3", size=7)
    pdf.put(125, 150, "and k = 5, and")
    pdf.put(72, 162, "n is 0.5.")
    assert {block.kind for block in middle_blocks(pdf)} == {"paragraph"}


def test_a_fraction_with_no_sign_beside_it_is_not_flattened(pdf):
    pdf.rule(200, 157, pdf.put(200, 153, "n (n - 1)"), 157)
    pdf.put(215, 168, "2")
    pdf.put(510, 160, "(4.77)")
    (equation,) = middle_blocks(pdf)
    assert "<img" in equation.html


@pytest.mark.parametrize("sentence", ["Area is 10 ft², Q = 5 m³/s.", "Use Q = 10 ft³/s for A = 4 mi²."])
def test_a_short_sentence_with_an_equals_sign_is_no_equation(pdf, sentence):
    pdf.put(72, 160, sentence)
    assert [block.kind for block in middle_blocks(pdf)] == ["paragraph"]
