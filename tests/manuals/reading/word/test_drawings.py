import struct
from io import BytesIO

import pytest
from PIL import Image

from manuals.reading.libreoffice import find_libreoffice
from manuals.reading.sanitising import sanitise
from manuals.reading.word import drawings


def add_image(word, name, content):
    identifier = word.part(name, content, "IMAGE", "image/x-wmf")
    word.paragraph(f'<w:r><w:pict><v:shape><v:imagedata r:id="{identifier}"/></v:shape></w:pict></w:r>')


def rectangle_wmf():
    records = struct.pack("<IH2h", 5, 0x020C, 100, 200) + struct.pack("<IH4h", 7, 0x041B, 90, 190, 10, 10)
    return struct.pack("<3HIHIH", 1, 9, 0x300, 24, 0, 7, 0) + records + struct.pack("<IH", 3, 0)


@pytest.mark.parametrize(("image_format", "suffix"), [("PNG", "png"), ("JPEG", "jpg"), ("BMP", "png"), ("TIFF", "png")])
def test_a_picture_is_stored_in_a_form_that_browsers_show(word, image_format, suffix):
    word.picture(image_format)
    word.paragraph("Inlet", style="Caption")
    document = word.read()
    [name] = document.pictures
    assert name.endswith(suffix)
    assert [block.kind for block in document.blocks] == ["figure", "caption"]
    assert f'<img src="pictures/{name}" alt="" width="96">' in sanitise(document.blocks[0].html)


def test_what_the_author_cropped_away_is_not_published(word):
    word.picture()._inline.xpath(".//a:blip")[0].addnext(word.elements('<a:srcRect l="25000" b="50000"/>')[0])
    [content] = word.read().pictures.values()
    assert Image.open(BytesIO(content)).size == (30, 10)


def test_a_picture_in_a_heading_goes_below_it(word):
    word.picture()
    word.document.paragraphs[0].style = "Heading 1"
    word.document.paragraphs[0].add_run("Inlets")
    assert [block.kind for block in word.read().blocks] == ["heading", "figure"]


@pytest.mark.skipif(not find_libreoffice(), reason="LibreOffice is not installed")
def test_a_metafile_is_drawn_without_the_sheet_around_it(word):
    add_image(word, "drawing.wmf", rectangle_wmf())
    [content] = word.read().pictures.values()
    width, height = Image.open(BytesIO(content)).size
    assert width > 1.5 * height


def test_without_libreoffice_a_metafile_is_reported_and_its_place_marked(word, monkeypatch):
    monkeypatch.setattr(drawings, "find_libreoffice", lambda: None)
    add_image(word, "drawing.wmf", rectangle_wmf())
    document = word.read()
    assert "Install LibreOffice" in document.warnings[0]
    assert "Picture not shown" in document.blocks[0].html


def test_a_damaged_picture_does_not_stop_the_import(word):
    add_image(word, "drawing.wmf", b"no picture")
    assert "damaged" in word.read().warnings[0]


def test_a_chart_gives_its_values(word):
    point = '<c:{0}><c:pt idx="0"><c:v>{1}</c:v></c:pt></c:{0}>'.format
    series = point("tx", "Flow") + point("cat", "May") + point("val", "4.5")
    identifier = word.part("chart.xml", f"<c:chartSpace><c:ser>{series}</c:ser></c:chartSpace>", "CHART")
    assert word.paragraph(f'<w:r><w:drawing><c:chart r:id="{identifier}"/></w:drawing></w:r>').texts() == [
        "\tFlow\nMay\t4.5\n"
    ]


def test_a_text_box_is_one_aside_after_its_paragraph(word):
    box = f'<w:txbxContent><w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{word.run("Tip")}</w:p></w:txbxContent>'
    twice = f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    word.paragraph("Before ", f"<w:r><mc:AlternateContent>{twice}</mc:AlternateContent></w:r>", "after.")
    assert [(block.kind, block.text) for block in word.read().blocks] == [
        ("paragraph", "Before after."),
        ("aside", "Tip"),
    ]
