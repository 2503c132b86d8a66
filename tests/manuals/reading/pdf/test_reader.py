import pikepdf
import pytest

from core.errors import Refusal
from manuals.reading.pdf import source, workers
from manuals.reading.pdf.reader import read_pdf


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"PK\x03\x04 a zip", "not a PDF")])
def test_file_that_is_no_pdf_is_refused(pdf, content, cause):
    pdf.path.write_bytes(content)
    with pytest.raises(Refusal, match=cause):
        read_pdf(pdf.path)


@pytest.mark.parametrize("kept", [0.3, 0.9, 0.99])
def test_truncated_file_is_refused(pdf, kept):
    pdf.paragraph()
    data = pdf.save().read_bytes()
    pdf.path.write_bytes(data[: int(kept * len(data))])
    with pytest.raises(Refusal, match="incomplete"):
        read_pdf(pdf.path)


def encrypted(pdf, password):
    pdf.paragraph("Culverts carry streams.")
    with pikepdf.open(pdf.save(), allow_overwriting_input=True) as file:
        file.save(encryption=pikepdf.Encryption(user=password, owner="owner"))
    return pdf.path


def test_file_that_needs_a_password_is_refused(pdf):
    with pytest.raises(Refusal, match="password"):
        read_pdf(encrypted(pdf, "secret"))


def test_encrypted_file_without_a_password_loads(pdf):
    assert read_pdf(encrypted(pdf, "")).blocks[0].text == "Culverts carry streams."


def test_too_many_pages_are_refused(pdf, monkeypatch):
    monkeypatch.setattr(source, "MAX_PAGES", 2)
    for _ in range(3):
        pdf.new_page()
    with pytest.raises(Refusal, match="3 pages, and the limit is 2"):
        pdf.read()


def test_file_without_text_is_refused(pdf):
    pdf.new_page()
    with pytest.raises(Refusal, match="no text"):
        pdf.read()


def test_pages_without_text_are_named(pdf):
    pdf.paragraph()
    for _ in range(3):
        pdf.new_page()
    assert "pages 2–3" in pdf.read().warnings[0]


def test_processes_give_the_same_document_quietly(pdf, monkeypatch, capfd):
    for number in range(1, 21):
        pdf.section(f"1.{number} Inlet Type {chr(64 + number)}")
        pdf.new_page()
    alone, shares = pdf.read(), []
    monkeypatch.setattr(workers, "PAGES_PER_PROCESS", 5)
    assert read_pdf(pdf.path, shares.append) == alone
    assert shares == sorted(shares)
    assert 0 < shares[0] < shares[-1] == 1
    assert not capfd.readouterr().out


def test_pdfium_supplies_what_the_fast_reader_misses(pdf, monkeypatch):
    pdf.section("1.1 Inlets")
    whole = pdf.texts()
    monkeypatch.setattr(source.Source, "_from_oxide", lambda *_: [])
    assert [block.text for block in read_pdf(pdf.path).blocks] == whole


def test_real_chapter_has_its_numbered_sections(shared_data):
    document = read_pdf(shared_data / "manuals/pdf/fhwa-hec22-ch09-storm-drains.pdf")
    levels = {block.number: block.level for block in document.blocks if block.kind == "heading"}
    assert len(levels) == 26
    assert [levels[number] for number in ("Chapter 9", "9.1", "9.1.6", "9.1.6.7", "9.1.6.7.1")] == [1, 2, 3, 4, 5]
    text = "\n".join(block.text for block in document.blocks)
    assert "ft³/s" in text
    assert "4th edition" not in text
    assert document.page_labels[5] == "142"
    assert all(block.page and block.box for block in document.blocks)


def test_real_manual_has_its_chapters_and_tables(shared_data):
    blocks = read_pdf(shared_data / "manuals/pdf/fhwa-hds2-highway-hydrology.pdf").blocks
    chapters = [block.number for block in blocks if block.level == 1 and block.number]
    assert chapters == [f"CHAPTER {number}" for number in range(1, 10)]
    tables = {block.page: block.text for block in blocks if block.kind == "table"}
    assert "0.011\tSmooth asphalt\n" in tables[61]
    assert "(2) Cumulative Dimensionless Hyetograph\t" in tables[271]  # a rotated page
