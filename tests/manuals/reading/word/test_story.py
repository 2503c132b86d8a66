import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE

RAISED = '<w:vertAlign w:val="superscript"/>'
NOTED_BREAK = "<w:r><w:lastRenderedPageBreak/></w:r>"
TYPED_BREAK = '<w:r><w:br w:type="page"/></w:r>'
TAB = "<w:r><w:tab/></w:r>"


@pytest.mark.parametrize("properties", [RAISED, '<w:position w:val="6"/>', '<w:rStyle w:val="Raised"/>'])
def test_exponents_stay_raised_however_they_were_made(word, properties):
    word.document.styles.add_style("Raised", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    [block] = word.paragraph("10", word.run("3", properties), " ft", word.run("2", properties)).read().blocks
    assert (block.text, block.html) == ("10³ ft²", "<p>10<sup>3</sup> ft<sup>2</sup></p>")


def test_symbol_fonts_give_the_characters_that_they_show(word):
    micro = word.run("m", '<w:rFonts w:ascii="Symbol"/>')
    word.paragraph(
        '<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>', " 75 ", micro, "m ", word.field(r'SYMBOL 177 \f "Symbol"')
    )
    assert word.texts() == ["≤ 75 μm ±"]


def test_an_unknown_symbol_is_marked_and_reported(word):
    document = word.paragraph('<w:r><w:sym w:font="Webdings" w:char="F021"/></w:r>').read()
    assert document.blocks[0].text == "\ufffd"
    assert "symbol fonts" in document.warnings[0]


def test_hidden_and_struck_values_are_not_read_as_in_force(word):
    word.paragraph("Cover is ", word.run("6", "<w:vanish/>"), word.run("12", "<w:strike/>"), "24 inches.")
    [block] = word.read().blocks
    assert (block.text, block.html) == ("Cover is 24 inches.", "<p>Cover is <s>12</s>24 inches.</p>")
    assert [text for _, text in word.removed()] == ["6", "12"]


def test_a_field_gives_its_result_alone(word):
    nested = word.field("REF a", word.run("3")).replace(
        "REF a</w:instrText></w:r>", "IF </w:instrText></w:r>" + word.field("PAGE", word.run("9"))
    )
    assert word.paragraph("See Table ", nested, ".").texts() == ["See Table 3."]


def test_a_field_that_never_ends_swallows_nothing(word):
    word.paragraph('<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>TOC</w:instrText></w:r>')
    assert word.paragraph("Cover is 24 inches.").texts() == ["Cover is 24 inches."]


def test_printed_contents_are_removed_with_their_title(word):
    word.paragraph("Contents", style="Heading1").paragraph(word.field("TOC", word.run("Inlets") + TAB + word.run("3")))
    assert word.paragraph("Inlets", style="Heading1").texts() == ["Inlets"]
    assert word.removed() == [("printed contents", "Contents"), ("printed contents", "Inlets\t3")]


def test_content_controls_give_their_text_but_not_their_prompts(word):
    control = "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>".format
    word.xml(
        control(f"<w:p>{word.run('Cover is ')}{control(word.run('24'))}{control(word.run('Choose an item.'))}</w:p>")
    )
    assert word.texts() == ["Cover is 24"]


def test_only_links_to_the_web_are_links(word):
    identifier = word.document.part.relate_to("https://example.org/?a&b", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    word.paragraph(f'<w:hyperlink r:id="{identifier}">{word.run("a")}</w:hyperlink>')
    word.paragraph(word.field('HYPERLINK "https://example.org"', word.run("b")))
    word.paragraph(word.field('HYPERLINK "file:///c:/x.doc"', word.run("&lt;c&gt;")))
    assert [block.html for block in word.read().blocks] == [
        '<p><a href="https://example.org/?a&amp;b">a</a></p>',
        '<p><a href="https://example.org">b</a></p>',
        "<p>&lt;c&gt;</p>",
    ]


@pytest.mark.parametrize(("kind", "mark"), [("footnote", "[1]"), ("endnote", "[i]")])
def test_a_note_ends_the_section_that_cites_it(word, kind, mark):
    note = f'<w:{kind}s><w:{kind} w:id="5"><w:p>{word.run("Under pavement.")}</w:p></w:{kind}></w:{kind}s>'
    word.part(f"{kind}s.xml", note, f"{kind.upper()}S")
    word.paragraph("Cover", style="Heading1").paragraph("Use 24", f'<w:r><w:{kind}Reference w:id="5"/></w:r>')
    word.paragraph("More.").paragraph("Bedding", style="Heading1")
    assert word.texts() == ["Cover", f"Use 24{mark}", "More.", f"{mark} Under pavement.", "Bedding"]


def test_an_outline_level_is_inherited(word):
    styles = word.document.styles
    styles.add_style("Agency", WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Heading 2"]
    word.paragraph("6 Drains", style="Heading1").paragraph("6-2 Inlets", style="Agency")
    assert word.headings() == [(1, "6", "Drains"), (2, "6-2", "Inlets")]


def test_a_page_break_counts_once_whether_typed_noted_or_both(word):
    word.paragraph("One.", TYPED_BREAK).paragraph(NOTED_BREAK, "Two ", NOTED_BREAK, "three.").paragraph(
        TYPED_BREAK, "Four."
    )
    assert [block.page for block in word.read().blocks] == [1, 2, 4]


def test_a_row_that_runs_over_a_page_turns_it_once(word):
    cell = f"<w:tc><w:p>{word.run('a')}{NOTED_BREAK}{word.run('b')}</w:p></w:tc>"
    word.xml(f"<w:tbl><w:tr>{cell}{cell}</w:tr></w:tbl>").paragraph("After.")
    assert [block.page for block in word.read().blocks] == [1, 2]


def test_pages_are_unknown_in_a_file_that_word_never_laid_out(word):
    assert [block.page for block in word.paragraph("One.", TYPED_BREAK).paragraph("Two.").read().blocks] == [None, None]
