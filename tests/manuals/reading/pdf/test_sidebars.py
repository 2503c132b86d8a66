import pytest

REMARK = ("Inlets in a sag clog sooner than those on a grade, so the designer", "should allow for debris there.")


def kinds(pdf):
    return [block.kind for block in pdf.read().blocks]


@pytest.mark.parametrize("drawn", ["frame", "four sides", "shaded lines"])
def test_box_across_the_page_is_an_aside_and_its_title_no_heading(pdf, drawn):
    pdf.section("1 Inlets")
    top = pdf.y
    if drawn == "frame":
        pdf.canvas.rect(66, 792 - top - 72, 480, 72)
    elif drawn == "four sides":
        for ends in ((66, 0, 546, 0), (66, 72, 546, 72), (66, 0, 66, 72), (546, 0, 546, 72)):
            pdf.rule(ends[0], top + ends[1], ends[2], top + ends[3])
    else:
        pdf.canvas.setFillGray(0.9)
        for band in range(1, 7):
            pdf.canvas.rect(66, 792 - top - 12 * band, 480, 12, stroke=0, fill=1)
        pdf.canvas.setFillGray(0)
    pdf.y += 18
    pdf.heading("Lessons from Experience", size=12)
    pdf.paragraph(*REMARK)
    pdf.y += 20
    pdf.paragraph()
    blocks = pdf.read().blocks
    assert [block.kind for block in blocks] == ["heading", "paragraph", "aside", "paragraph"]
    assert blocks[2].text == "Lessons from Experience\n" + " ".join(REMARK)


def test_boxed_heading_is_no_aside(pdf):
    pdf.section("1.1 Inlets")
    pdf.canvas.rect(66, 792 - pdf.y - 26, 480, 40)
    pdf.heading("1.2 Placing of inlets in the sags of", "depressed freeways")
    pdf.paragraph()
    assert kinds(pdf) == ["heading", "paragraph"] * 2


@pytest.mark.parametrize(("text_x", "note_x"), [(72, 440), (190, 50)])
def test_note_in_the_margin_is_an_aside(pdf, text_x, note_x):
    line = "the running text goes on beside the note and fills the column to its edge"
    pdf.paragraph(*[line] * 6, x=text_x)
    pdf.y = 112
    pdf.paragraph(
        "Check the cover over", "each pipe before the", "grade is set.", x=note_x, font="Times-Italic", size=9
    )
    assert {block.kind: block.text for block in pdf.read().blocks} == {
        "paragraph": " ".join([line] * 6),
        "aside": "Check the cover over each pipe before the grade is set.",
    }
