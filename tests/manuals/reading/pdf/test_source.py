import zlib
from contextlib import closing

import pikepdf

from manuals.reading.pdf.reader import read_pdf
from manuals.reading.pdf.source import Source


def cover(pdf, alpha=1):
    pdf.put(72, 200, "Cover is 12 inches.")
    start = 72 + pdf.canvas.stringWidth("Cover is ")
    pdf.canvas.setFillGray(1, alpha)
    pdf.canvas.rect(start - 1, 588, 13.5, 14, stroke=0, fill=1)
    pdf.canvas.setFillGray(0, 1)
    return start


def test_value_that_was_patched_over_is_left_out_and_reported(pdf):
    pdf.put(cover(pdf), 200, "24")
    document = pdf.read()
    assert [block.text for block in document.blocks] == ["Cover is 24 inches."]
    assert [(removal.reason, removal.text) for removal in document.removed] == [("hidden under a box", "12")]


def test_value_under_a_translucent_box_stays(pdf):
    cover(pdf, alpha=0.3)
    assert pdf.texts() == ["Cover is 12 inches."]


def test_text_outside_the_crop_box_is_left_out_and_reported(pdf):
    pdf.canvas.setCropBox((50, 50, 560, 740))
    pdf.put(72, 200, "Cover is 24 inches.")
    pdf.put(72, 780, "Proof 3")
    document = pdf.read()
    assert [block.text for block in document.blocks] == ["Cover is 24 inches."]
    assert [(removal.reason, removal.text) for removal in document.removed] == [("outside the page", "Proof 3")]


def test_page_with_a_broken_stream_is_named(pdf, tmp_path):
    for _ in range(2):
        pdf.paragraph(*[f"Pipe {number} carries {number**5} gallons." for number in range(40)])
        pdf.new_page()
    with pikepdf.open(pdf.save()) as file:
        stream = file.pages[1].Contents
        packed = zlib.compress(stream.read_bytes())
        stream.write(packed[: len(packed) // 2], filter=pikepdf.Name.FlateDecode)
        file.save(tmp_path / "broken.pdf", stream_decode_level=pikepdf.StreamDecodeLevel.none)
    warnings = read_pdf(tmp_path / "broken.pdf").warnings
    assert [warning[:17] for warning in warnings if "damaged" in warning] == ["Page 2 is damaged"]


def test_ligatures_that_the_file_cuts_short_are_spelt_out(shared_data, tmp_path):
    with pikepdf.open(shared_data / "manuals/pdf/epa-epanet-msx-2.0-manual.pdf") as file, pikepdf.new() as excerpt:
        excerpt.pages.append(file.pages[8])
        excerpt.save(tmp_path / "page.pdf")
    text = " ".join(block.text for block in read_pdf(tmp_path / "page.pdf").blocks)
    assert "significantly" in text
    assert "fluoride" in text


def test_scripts_that_are_set_by_a_text_rise_stay_scripts(pdf):
    text = pdf.canvas.beginText(72, 600)
    for words, rise in [("The area is 10", 0), ("3", 4), (" ft", 0), ("2", 4), (" for Q", 0), ("100", -3), (".", 0)]:
        text.setFont("Helvetica", 7 if rise else 10)
        text.setRise(rise)
        text.textOut(words)
    pdf.canvas.drawText(text)
    assert pdf.texts() == ["The area is 10³ ft² for Q₁₀₀."]


def test_small_figures_on_the_line_are_no_scripts(pdf):
    pdf.put(pdf.put(72, 200, "Use form A"), 200, "12", size=7)
    assert pdf.texts() == ["Use form A12"]


def test_mathematical_letters_with_half_a_code_are_read_from_the_font(shared_data):
    with closing(Source(shared_data / "manuals/pdf/epa-epanet-msx-2.0-manual.pdf")) as source:
        text = "".join(glyph.char for glyph in source.content(12).glyphs[0] if "CMMIB10" in glyph.font_name)
    assert "x,x,z,z,p" in text
