DELETED_MARK = "<w:rPr><w:del/></w:rPr>"


def deleted(text):
    return f"<w:del><w:r><w:delText>{text}</w:delText></w:r></w:del>"


def test_tracked_changes_are_read_as_accepted_with_a_warning(word):
    document = word.paragraph("Cover is ", deleted("12"), f"<w:ins>{word.run('24')}</w:ins>", " inches.").read()
    assert document.blocks[0].text == "Cover is 24 inches."
    assert "tracked changes" in document.warnings[0]
    assert word.removed() == [("tracked deletion", "12")]


def test_moved_text_is_read_once_where_it_went(word):
    word.paragraph(f"<w:moveFrom>{word.run('Compact.')}</w:moveFrom>").paragraph("Fill.")
    assert word.paragraph(f"<w:moveTo>{word.run('Compact.')}</w:moveTo>").texts() == ["Fill.", "Compact."]


def test_a_deleted_paragraph_mark_joins_two_paragraphs(word):
    assert word.paragraph("Cover is 2", properties=DELETED_MARK).paragraph("4 inches.").texts() == [
        "Cover is 24 inches."
    ]


def test_a_deleted_heading_makes_no_section(word):
    word.paragraph(deleted("Old"), style="Heading1", properties=DELETED_MARK).paragraph("Text.")
    assert [block.kind for block in word.read().blocks] == ["paragraph"]


def test_a_deleted_row_is_gone(word):
    row = "<w:tr><w:trPr>{}</w:trPr><w:tc><w:p>{}</w:p></w:tc></w:tr>".format
    assert word.xml(f"<w:tbl>{row('<w:del/>', deleted('12'))}{row('', word.run('24'))}</w:tbl>").texts() == ["24\n"]


def test_earlier_formatting_is_ignored(word):
    earlier = '<w:pPrChange><w:pPr><w:pStyle w:val="Heading1"/></w:pPr></w:pPrChange>'
    assert word.paragraph("Once a heading", properties=earlier).headings() == []
