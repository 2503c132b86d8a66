import shutil

import pytest
from django.core.management import call_command
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from portal import background
from tests.fixtures.library import add_concept, titles


@pytest.fixture
def manual_with_a_picture(tmp_path):
    if not shutil.which("tesseract"):
        pytest.skip("Tesseract is not on PATH")
    picture = Image.new("RGB", (1200, 600), "white")
    drawing = ImageDraw.Draw(picture)
    drawing.ellipse((100, 200, 500, 550), outline="black", width=6)
    drawing.text((100, 60), "Concrete headwall with riprap apron", "black", ImageFont.load_default(56))
    canvas = Canvas(str(tmp_path / "manual.pdf"))
    canvas.setFont("Helvetica-Bold", 16)
    canvas.drawString(72, 760, "1 Outlets")
    canvas.setFont("Helvetica", 11)
    for line in range(4):
        canvas.drawString(72, 730 - 14 * line, "The outlet of a pipe shall be protected as the drawing below shows it.")
    canvas.drawImage(ImageReader(picture), 72, 450, 400, 200)
    canvas.drawString(72, 430, "Figure 1. An outlet")
    canvas.save()
    return tmp_path / "manual.pdf"


def test_the_words_in_a_figure_are_searched_and_tagged_after_the_import(site, manual_with_a_picture):
    add_concept("Headwall")
    call_command("import_manual", manual_with_a_picture)
    assert (titles("drawing"), titles("riprap")) == (["Outlets"], [])
    while background.run_next():
        pass
    assert titles("riprap", concepts=["Headwall"]) == ["Outlets"]


def test_the_command_can_wait_for_them(site, manual_with_a_picture):
    call_command("import_manual", manual_with_a_picture, "--wait")
    assert titles("riprap") == ["Outlets"]
