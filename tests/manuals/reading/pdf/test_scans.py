import pypdfium2
import pytest
from reportlab.lib.utils import ImageReader

from core.errors import Refusal
from manuals.reading.pdf import ocr

needs_tesseract = pytest.mark.skipif(not ocr.is_installed(), reason="Tesseract is not installed")
LINES = ("Culverts under a driveway need a cover of 24 inches, which is", "measured from the top of the pipe.")


@pytest.fixture
def scan(pdf, tmp_path):
    """The picture of a page with a heading and a paragraph."""
    original = type(pdf)(tmp_path / "original.pdf")
    original.heading("3.1 Minimum Cover", size=16)
    original.paragraph(*LINES, size=12)
    return pypdfium2.PdfDocument(original.save())[0].render(200 / 72, grayscale=True).to_pil()


@pytest.fixture
def no_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


def paste(pdf, image, box=(0, 0, 612, 792)):
    pdf.canvas.drawImage(ImageReader(image), *box)


def paste_paragraph(pdf, scan):
    pdf.paragraph()
    paste(pdf, scan.crop((180, 320, 1280, 430)), (72, 560, 396, 40))


@needs_tesseract
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_scan_is_read_whichever_way_up_it_lies(pdf, scan, turn):
    size = (792, 612) if turn % 180 else (612, 792)
    pdf.canvas.setPageSize(size)
    paste(pdf, scan.rotate(turn, expand=True), (0, 0, *size))
    document = pdf.read()
    assert [(block.kind, block.text) for block in document.blocks] == [
        ("heading", "Minimum Cover"),
        ("paragraph", " ".join(LINES)),
    ]
    assert "(OCR) was used on page 1." in document.warnings[0]


@needs_tesseract
def test_a_stamped_header_does_not_hide_a_scan_and_is_read_once(pdf, scan):
    paste(pdf, scan)
    pdf.put(72, 40, "Received by the Records Office")
    text = " ".join(pdf.texts())
    assert (text.count("Records Office"), text.count("24 inches")) == (1, 1)


def test_a_scan_with_a_text_layer_is_not_read_again(pdf, scan):
    paste(pdf, scan)
    pdf.paragraph()
    document = pdf.read()
    assert ([block.kind for block in document.blocks], document.warnings) == (["paragraph"], [])


@needs_tesseract
def test_a_pasted_picture_of_text_is_searchable_at_once(pdf, scan):
    paste_paragraph(pdf, scan)
    figure = pdf.read().blocks[1]
    assert (figure.kind, figure.text, figure.pictured) == ("figure", "\n".join(LINES), "")


@needs_tesseract
def test_a_captioned_picture_is_left_to_be_read_later(pdf, scan):
    paste_paragraph(pdf, scan)
    pdf.put(72, 250, "Figure 1. The old rule")
    figure = pdf.read().blocks[1]
    assert (figure.text, figure.pictured) == ("", None)
    assert list(ocr.read_pictures(pdf.path, [(1, figure.box), (1, (72, 600, 300, 700))])) == ["\n".join(LINES), ""]


def test_without_tesseract_the_warnings_name_the_pages(pdf, scan, no_tesseract):
    paste_paragraph(pdf, scan)
    pdf.new_page()
    paste(pdf, scan)
    assert pdf.read().warnings == [
        f"The scanned text on page 2 could not be read. {ocr.ADVICE}",
        f"Any text in the pictures on page 1 could not be read. {ocr.ADVICE}",
    ]


def test_without_tesseract_a_scanned_file_is_refused(pdf, scan, no_tesseract):
    paste(pdf, scan)
    with pytest.raises(Refusal, match="tesseract-ocr"):
        pdf.read()
