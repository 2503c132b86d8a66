import re
import unicodedata
import zipfile
from collections import Counter

import pytest
from lxml import etree

from core.errors import Refusal
from manuals.reading.word import drawings, package
from manuals.reading.word.reader import read_word


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: change(name, archive.read(name)) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            if content is not None:
                archive.writestr(name, content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "not a Word document"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"PK\x05\x06" + bytes(18), "not a Word document"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(word, content, cause):
    word.path.write_bytes(content)
    with pytest.raises(Refusal, match=cause):
        read_word(word.path)


@pytest.mark.parametrize(("main", "cause"), [(b"<w:doc", "damaged"), (None, "damaged"), (b"<workbook/>", "not a Word")])
def test_a_bad_main_part_is_refused_with_its_cause(word, main, cause):
    word.paragraph("Text.").read()
    rewrite(word.path, lambda name, content: main if name == "word/document.xml" else content)
    with pytest.raises(Refusal, match=cause):
        read_word(word.path)


def test_a_document_without_content_is_refused(word):
    with pytest.raises(Refusal, match="empty"):
        word.paragraph(" ").read()


def test_a_file_that_unpacks_past_the_limit_is_refused(word, monkeypatch):
    monkeypatch.setattr(package, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(Refusal, match="unpacks to more than"):
        word.paragraph("Text.").read()


def test_strict_open_xml_reads_the_same(word):
    usual = word.paragraph("1 Inlets", style="Heading1").paragraph("Clean them.", style="ListNumber").read()
    transitional = rb"schemas.openxmlformats.org/(wordprocessingml|officeDocument)/2006/"
    rewrite(word.path, lambda _, content: re.sub(transitional, rb"purl.oclc.org/ooxml/\1/", content))
    assert read_word(word.path) == usual


def test_missing_parts_do_not_stop_the_import(word):
    word.paragraph("Text.").picture()
    word.read()
    rewrite(word.path, lambda name, content: None if re.search("media|styles|numbering", name) else content)
    assert read_word(word.path).blocks[0].text == "Text."


def test_a_file_with_macros_reads_the_same(word):
    usual = word.paragraph("Text.").read()
    types = (b"openxmlformats-officedocument.wordprocessingml.document.main", b"ms-word.document.macroEnabled.main")
    rewrite(word.path, lambda _, content: content.replace(*types))
    assert read_word(word.path) == usual


def test_numbers_made_by_fields_are_counted(word):
    for title in ("Inlets", "Pipes"):
        word.paragraph(word.field("AUTONUMLGL"), f"\t{title}", style="Heading1")
    word.paragraph(word.field("AUTONUMLGL"), "\tCover", style="Heading2")
    word.paragraph(
        "Use ",
        word.field(r"LISTNUM NumberDefault \l 5"),
        " sand or ",
        word.field(r"LISTNUM NumberDefault \l 5"),
        " fill.",
    )
    assert word.headings() == [(1, "1", "Inlets"), (1, "2", "Pipes"), (2, "2.1", "Cover")]
    assert word.texts()[-1] == "Use (a) sand or (b) fill."


def test_a_heading_style_on_the_first_words_starts_a_section(word):
    word.paragraph(word.run("Grates", '<w:rStyle w:val="Heading3Char"/>'), ". Clean them.")
    assert (word.headings(), word.texts()[1]) == ([(1, "", "Grates")], "Clean them.")


def test_a_run_in_heading_starts_a_section(word):
    word.paragraph("4 Drains", style="Heading1")
    word.paragraph(word.run("4.1 Grates.", "<w:b/>"), " Clean each grate.")
    word.paragraph(word.run("1. Lift It.", "<w:b/>"), " Use a hook.")
    assert word.headings() == [(1, "4", "Drains"), (2, "4.1", "Grates")]
    assert word.texts()[2] == "Clean each grate."


def test_headers_and_footers_are_reported_and_name_the_manual(word, capfd):
    section = word.document.sections[0]
    section.header.paragraphs[0].text, section.footer.paragraphs[0].text = "Drainage Manual", "May 2021"
    document = word.paragraph("1 Scope", style="Heading1").paragraph("Text.").read()
    assert word.removed() == [("running header", "Drainage Manual"), ("running footer", "May 2021")]
    assert (document.cover.title, document.cover.year) == ("Drainage Manual", 2021)
    assert capfd.readouterr().out == ""


def test_a_date_that_renews_itself_is_not_the_manuals_year(word):
    word.document.sections[0].footer.paragraphs[0]._p.extend(word.elements(word.field("DATE", word.run("May 2021"))))
    assert word.paragraph("Text.").read().cover.year is None


def test_the_lines_of_a_cover_make_no_sections(word):
    word.paragraph(word.run("Drainage Manual", '<w:b/><w:sz w:val="60"/>')).paragraph("June 2020")
    word.document.add_page_break()
    word.paragraph(word.run("Inlets", "<w:b/>")).paragraph("Clean each inlet every spring.")
    assert word.headings() == [(1, "", "Inlets")]
    assert word.read().cover.title == "Drainage Manual"


@pytest.fixture
def real(shared_data, monkeypatch):
    monkeypatch.setattr(drawings, "find_libreoffice", lambda: None)
    return shared_data / "manuals" / "docx"


def count_words(text):
    return Counter(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text)))


def test_real_files_lose_no_words(real):
    paths = sorted(real.glob("*.docx"))
    assert paths
    for path in paths:
        with zipfile.ZipFile(path) as archive:
            root = etree.fromstring(archive.read("word/document.xml"))
        etree.strip_elements(root, "{*}Fallback")
        nodes = root.iter("{*}t", "{*}p", "{*}tab", "{*}br", "{*}noBreakHyphen")
        written = count_words("".join(node.text or " " for node in nodes))
        document = read_word(path)
        texts = [f"{block.number} {block.text}" for block in document.blocks] + [each.text for each in document.removed]
        assert (written - count_words(" ".join(texts))).total() < 0.01 * written.total(), path.name


@pytest.mark.parametrize("name", ["epa-swmm-ui-qapp", "udot-atspm-installation-manual", "fhwa-tca-user-manual-2.3"])
def test_real_headings_have_the_numbers_that_word_printed_in_the_contents(real, name):
    document = read_word(real / f"{name}.docx")
    entries = (re.match(r"(\d+(?:\.\d+)+)\.?\s+(.+)\t", removal.text) for removal in document.removed)
    printed = {(entry[1], *entry[2].lower().split()) for entry in entries if entry}
    assert len(printed) > 10
    assert printed <= {(block.number, *block.text.lower().split()) for block in document.blocks}
