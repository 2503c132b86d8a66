import random

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader


def photo(pdf, left, top, width, height, seed=1):
    image = Image.frombytes("L", (40, 30), random.Random(seed).randbytes(1200))
    pdf.canvas.drawImage(ImageReader(image), left, 792 - top - height, width, height)


def chart(pdf, top):
    """From x = 150 to 450 and 150 points high, with a grid, a curve and labels on both axes."""
    for step in range(6):
        pdf.rule(150, top + 30 * step, 450, top + 30 * step)
        pdf.rule(150 + 60 * step, top, 150 + 60 * step, top + 150)
        pdf.put(130, top + 30 * step + 3, str(500 - 100 * step), size=8)
        pdf.put(147 + 60 * step, top + 162, str(step), size=8)
    pdf.canvas.bezier(150, 642 - top, 250, 790 - top, 350, 780 - top, 450, 650 - top)
    pdf.put(275, top + 20, "Peak", "Helvetica-Bold", 12)
    pdf.put(270, top + 178, "Time, hours")
    pdf.canvas.saveState()
    pdf.canvas.rotate(90)
    pdf.canvas.drawString(680 - top, -118, "Discharge")
    pdf.canvas.restoreState()


def figures(blocks):
    return [block for block in blocks if block.kind == "figure"]


@pytest.mark.parametrize("above", [False, True])
def test_a_chart_takes_its_grid_and_labels_out_of_the_text(pdf, above):
    pdf.section("1.1 Hydrographs")
    chart(pdf, 200)
    pdf.put(150, 185 if above else 400, "Figure 1-2. Unit hydrograph")
    pdf.y = 440
    pdf.section("1.2 Routing")
    blocks = pdf.read().blocks
    pair = ["caption", "figure"] if above else ["figure", "caption"]
    assert [block.kind for block in blocks] == ["heading", "paragraph", *pair, "heading", "paragraph"]
    (figure,) = figures(blocks)
    assert {"Peak", "Discharge", "hours", "500"} <= set(figure.text.split())
    assert 'alt="Figure 1-2. Unit hydrograph"' in figure.html
    assert figure.box == pytest.approx((110, 197, 451, 380), abs=4)
    assert figure.pictured == ""


def test_a_bar_chart_is_a_figure(pdf):
    pdf.paragraph()
    pdf.rule(150, 300, 400, 300)
    pdf.rule(150, 160, 150, 300)
    for place, height in enumerate([40, 120, 80]):
        pdf.canvas.rect(170 + 70 * place, 492, 40, height, fill=1)
        pdf.put(175 + 70 * place, 313, str(2020 + place))
    pdf.put(150, 340, "Figure 3. Crashes by year")
    blocks = pdf.read().blocks
    assert [block.kind for block in blocks] == ["paragraph", "figure", "caption"]
    assert blocks[1].text.split() == ["2020", "2021", "2022"]


def test_a_flow_chart_of_two_boxes_is_a_figure(pdf):
    pdf.paragraph()
    for left, label in [(120, "Inlet"), (320, "Outfall")]:
        pdf.canvas.rect(left, 560, 120, 50)
        pdf.put(left + 40, 210, label)
    pdf.rule(240, 207, 320, 207)
    pdf.put(120, 255, "Figure 4. Path of the flow")
    assert [(block.kind, block.text) for block in pdf.read().blocks][1:] == [
        ("figure", "Inlet\tOutfall"),
        ("caption", "Figure 4. Path of the flow"),
    ]


def test_photographs_side_by_side_keep_their_own_captions(pdf):
    pdf.paragraph()
    for left, caption in [(72, "Figure 1. Before"), (320, "Figure 2. After")]:
        photo(pdf, left, 150, 220, 150, seed=left)
        pdf.put(left, 315, caption)
    blocks = pdf.read().blocks
    assert [block.text for block in blocks[1:]] == ["", "Figure 1. Before", "", "Figure 2. After"]
    assert [(figure.box, figure.pictured) for figure in figures(blocks)] == [
        ((72, 150, 292, 300), None),
        ((320, 150, 540, 300), None),
    ]


def test_a_heading_just_above_a_picture_stays_a_heading(pdf):
    pdf.section("1.1 Inlets")
    pdf.heading("Typical Section")
    chart(pdf, pdf.y - 10)
    pdf.put(150, pdf.y + 190, "Figure 1. Section")
    assert [title for _, _, title in pdf.headings()] == ["Inlets", "Typical Section"]


def test_logos_backgrounds_icons_and_boxes_are_not_figures(pdf):
    for page in range(4):
        photo(pdf, 0, 0, 612, 792, seed=2)
        photo(pdf, 460, 600, 80, 80)
        photo(pdf, pdf.put(72, 300, f"Press button {page} to go on") + 3, 290, 14, 14)
        pdf.canvas.roundRect(66, 660, 480, 50, 8)
        pdf.paragraph()
        pdf.new_page()
    assert figures(pdf.read().blocks) == []


def test_a_watermark_under_the_text_is_no_figure(pdf):
    photo(pdf, 150, 80, 300, 300)
    pdf.paragraph()
    assert [block.kind for block in pdf.read().blocks] == ["paragraph"]


def test_a_drawn_watermark_makes_no_figure_of_the_headings_on_it(pdf):
    pdf.canvas.setFillGray(0.75)
    for step in range(5):
        pdf.canvas.circle(186 + 60 * step, 276 + 60 * step, 45, stroke=0, fill=1)
    pdf.canvas.setFillGray(0)
    pdf.section("1.1 Inlets")
    pdf.put(250, 400, "Not used")
    assert figures(pdf.read().blocks) == []


def test_a_flow_chart_without_caption_or_arrowheads_is_no_table(pdf):
    for row in range(3):
        for column in range(3):
            x, y = 80 + 150 * column, 200 + 65 * row
            pdf.canvas.rect(x, 792 - y - 36, 110, 36)
            pdf.put(x + 8, y + 22, f"Check {row}{column}")
            if column:
                pdf.rule(x - 40, y + 18, x, y + 18)
        if row:
            pdf.rule(435, y - 29, 435, y)
    assert [block.kind for block in pdf.read().blocks] == ["figure"]


def test_a_bar_chart_needs_no_caption(pdf):
    pdf.rule(150, 400, 400, 400)
    for step, month in enumerate(["Jan", "Feb", "Mar"]):
        pdf.canvas.rect(170 + 70 * step, 392, 40, 60 + 30 * step, fill=1)
        pdf.put(180 + 70 * step, 412, month, size=8)
    assert [(block.kind, block.text.split()) for block in pdf.read().blocks] == [("figure", ["Jan", "Feb", "Mar"])]


def test_a_table_above_a_drawing_is_no_part_of_it(pdf):
    pdf.paragraph()
    for step, row in enumerate([("Length", "Code"), ("50 feet", "050"), ("75 feet", "075"), ("333 feet", "333")]):
        pdf.put(170, 150 + 14 * step, row[0])
        pdf.put(300, 150 + 14 * step, row[1])
    pdf.canvas.rect(150, 392, 300, 195)
    for step in range(3):
        pdf.canvas.circle(220 + 70 * step, 480, 40)
    assert [block.kind for block in pdf.read().blocks if block.kind != "paragraph"] == ["table", "figure"]


def test_a_footer_under_the_edge_of_a_picture_stays_text(pdf):
    pdf.paragraph()
    photo(pdf, 72, 300, 460, 470)
    pdf.put(290, 755, "Issued in March", size=8)
    assert [figure.text for figure in figures(pdf.read().blocks)] == [""]
