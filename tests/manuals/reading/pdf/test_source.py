import multiprocessing
import os
import zlib
from contextlib import closing

import pikepdf
import pytest

from core.errors import Refusal
from manuals.reading.pdf import pages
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


def long_manual(pdf):
    texts = [f"Culvert {'ab' * number} is under the road." for number in range(1, 38)]
    for text in texts:
        pdf.put(72, 400, text)
        pdf.new_page()
    return texts


def test_pages_stay_in_order_over_several_processes(pdf, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    assert long_manual(pdf) == pdf.texts()


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="the worker must inherit the fault")
def test_worker_that_dies_gives_a_refusal(pdf, monkeypatch):
    read_page = pages.read_page
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(pages, "read_page", lambda source, index: read_page(source, index) if index else os._exit(1))
    long_manual(pdf)
    with pytest.raises(Refusal, match="stopped part-way"):
        pdf.read()


def test_long_file_reads_the_same_when_it_is_opened_again_to_free_memory(pdf, monkeypatch):
    monkeypatch.setattr("manuals.reading.pdf.source.PAGES_PER_OPENING", 5)
    assert long_manual(pdf) == pdf.texts()


def test_mathematical_letters_with_half_a_code_are_read_from_the_font(shared_data):
    with closing(Source(shared_data / "manuals/pdf/epa-epanet-msx-2.0-manual.pdf")) as source:
        text = "".join(glyph.char for glyph in source.content(12).glyphs[0] if "CMMIB10" in glyph.font_name)
    assert "x,x,z,z,p" in text
