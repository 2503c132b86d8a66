import pytest

from manuals.reading.pdf.characters import readable
from manuals.reading.pdf.glyphs import Glyph
from manuals.reading.pdf.model import Sheet
from manuals.reading.pdf.words import find_words


def test_exponents_and_subscripts_stay(pdf):
    x = 72
    for text, rise in (("Q", 0), ("50", -2), (" needs 10", 0), ("3", 4), (" ft", 0), ("2", 4), (" of <pond>", 0)):
        x = pdf.put(x, 200 - rise, text, size=6.5 if rise else 10)
    (block,) = pdf.read().blocks
    assert block.text == "Q₅₀ needs 10³ ft² of <pond>"
    assert block.html == "<p>Q<sub>50</sub> needs 10<sup>3</sup> ft<sup>2</sup> of &lt;pond&gt;</p>"


def test_bold_and_italic_stay(pdf):
    x = pdf.put(pdf.put(72, 200, "The cover for this pipe "), 200, "shall", "Helvetica-Bold")
    pdf.put(x, 200, " not vary.", "Helvetica-Oblique")
    assert pdf.read().blocks[0].html == "<p>The cover for this pipe <strong>shall </strong><em>not vary.</em></p>"


def test_letter_spaced_figures_stay_whole(pdf):
    pdf.canvas.drawString(72, 600, "10.5 106 123", charSpace=2)
    assert pdf.texts() == ["10.5 106 123"]


def test_struck_value_is_left_out_and_reported(pdf):
    start = pdf.put(72, 200, "Cover is ")
    end = pdf.put(start, 200, "12")
    pdf.put(end, 200, " 24 inches.")
    pdf.rule(start, 197, end, 197)
    pdf.rule(end + 3, 201, end + 14, 201)  # the new value is underlined
    document = pdf.read()
    assert document.blocks[0].text == "Cover is 24 inches."
    assert [(removal.reason, removal.text) for removal in document.removed] == [("struck through", "12")]


def test_rotated_page_is_read_and_boxed_as_displayed(pdf):
    pdf.canvas.setPageRotation(90)
    pdf.canvas.setPageSize((792, 612))
    pdf.canvas.rotate(90)
    pdf.canvas.drawString(72, -100, "Landscape worksheet for little fills")
    (block,) = pdf.read().blocks
    assert block.text == "Landscape worksheet for little fills"
    assert (block.box[0], block.box[3]) == pytest.approx((72, 102), abs=1)


@pytest.mark.parametrize(
    ("codes", "family", "text"),
    [
        ("out\ufb02ow", "Times", "outflow"),
        ("\uf061\uf0a3\uf0b1\uf06d\uf0b4\uf0e5\uf0f2", "Symbol", "α≤±μ×∑∫"),
        ("\uf0a7", "Wingdings", "▪"),
        ("\uf06c", "MT", "ℓ"),
        ("ft²", "Times", "ft²"),
    ],
)
def test_font_codes_become_characters(codes, family, text):
    assert readable(codes, family) == text


def test_accent_above_a_symbol_stays_on_it(pdf):
    x = pdf.put(72, 200, "The adjusted skew ")
    pdf.put(x + 1, 194, "~")
    pdf.put(pdf.put(x, 200, "G", "Helvetica-Oblique"), 200, " is used.")
    assert pdf.texts() == ["The adjusted skew G\u0303 is used."]


def test_subscript_that_is_lowered_by_half_the_type_size_stays(pdf):
    pdf.put(pdf.put(pdf.put(72, 200, "The flow Q"), 205, "100", size=8), 200, " is used.")
    assert pdf.texts() == ["The flow Q₁₀₀ is used."]


def test_letters_of_a_ligature_are_not_taken_for_one_letter_printed_twice():
    places = (("o", 72), ("f", 77), ("f", 77))
    glyphs = [Glyph(char, x, 600, 5, "Times", 10, (0, 0, 0), 0) for char, x in places]
    words, _ = find_words(Sheet(0, 0, 612, 792, 0), {0: glyphs})
    assert [word.text for word in words[0]] == ["off"]
