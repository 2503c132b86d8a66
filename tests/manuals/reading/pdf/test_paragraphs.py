import pytest


def test_paragraph_runs_on_across_pages_without_its_hyphen(pdf):
    pdf.paragraph("The designer shall keep the pond within the right-of-", "way and shall provide for positive drain-")
    pdf.new_page()
    pdf.paragraph("age of the site.")
    assert pdf.texts() == [
        "The designer shall keep the pond within the right-of-way and shall provide for positive drainage of the site."
    ]


def test_columns_are_read_one_after_the_other(pdf):
    for x, side in ((72, "left"), (320, "right")):
        pdf.y = 200
        pdf.paragraph(*[f"these words belong to the {side} column"] * 5, x=x)
    assert [word for word in " ".join(pdf.texts()).split() if word in ("left", "right")] == ["left"] * 5 + ["right"] * 5


def test_lists_nest_and_keep_their_numbers(pdf):
    pdf.paragraph("3. Size the pipe.")
    pdf.paragraph("• Check the cover.", x=95)
    pdf.paragraph("4. Set the grade.")
    (block,) = pdf.read().blocks
    assert block.text == "3. Size the pipe.\nCheck the cover.\n4. Set the grade.\n"
    assert "Size the pipe.<ul><li>Check the cover.</li></ul></li>" in block.html


def test_footnote_is_kept_apart(pdf):
    pdf.paragraph()
    pdf.put(pdf.put(72, 697, "1", size=5), 700, " See the survey.", size=8)
    note = pdf.read().blocks[-1]
    assert (note.kind, note.text) == ("footnote", "¹ See the survey.")


def test_sidebar_is_not_mixed_into_the_text(pdf):
    pdf.paragraph(*["the running text goes on beside the panel"] * 5)
    pdf.canvas.rect(330, 630, 220, 80)
    pdf.y = 112
    pdf.paragraph(*["a remark that is set on the panel"] * 3, x=340)
    assert {block.kind: "remark" in block.text for block in pdf.read().blocks} == {"aside": True, "paragraph": False}


FULL = "The designer shall choose the runoff coefficient for each part of the basin from the values in"


@pytest.mark.parametrize("over_the_page", [False, True])
def test_sentence_that_wraps_before_a_table_number_has_no_caption(pdf, over_the_page):
    rest = "Table 5.7. Should the basin have several covers, weight them."
    if over_the_page:
        pdf.paragraph(FULL)
        pdf.new_page()
        pdf.paragraph(rest)
    else:
        pdf.paragraph(FULL, rest)
    assert [(block.kind, block.text) for block in pdf.read().blocks] == [("paragraph", f"{FULL} {rest}")]


def test_paragraph_runs_on_past_small_print(pdf):
    pdf.paragraph(FULL, FULL)
    pdf.paragraph("Source: county survey.", size=7)
    pdf.new_page()
    pdf.paragraph("the county's own manual.")
    assert pdf.texts() == [f"{FULL} {FULL} the county's own manual.", "Source: county survey."]


def test_footnote_with_a_plain_number_runs_on_below_the_rule_of_the_next_page(pdf):
    pdf.paragraph()
    pdf.put(pdf.put(72, 200, "Cover is 24 inches."), 196, "3", size=6)
    pdf.put(72, 700, "3. See the survey of the county roads and", size=8)
    pdf.new_page()
    pdf.paragraph()
    pdf.rule(72, 688, 216, 688)
    pdf.put(72, 700, "the maps that were drawn from it.", size=8)
    notes = [block.text for block in pdf.read().blocks if block.kind == "footnote"]
    assert notes == ["3. See the survey of the county roads and the maps that were drawn from it."]


@pytest.mark.parametrize(
    "line", ["§ 650.305 applies to every bridge.", "− 0.5 feet is the lowest level.", "* Not on ramps."]
)
def test_sign_at_the_start_of_a_line_is_not_dropped_as_a_bullet(pdf, line):
    pdf.paragraph(line)
    assert [text.strip() for text in pdf.texts()] == [line]


def test_web_address_that_wraps_stays_whole(pdf):
    pdf.paragraph(
        "The rainfall maps for all the counties are kept at https://example.org/maps/", "rainfall for all to see."
    )
    assert "https://example.org/maps/rainfall for" in pdf.texts()[0]


def test_column_of_prose_is_not_mixed_with_the_table_beside_it(pdf):
    lines = [f"the {word} line of the text runs on beside the table" for word in ("upper", "lower") * 6]
    pdf.paragraph(*lines)
    for row in range(14):
        pdf.put(330, 97 + 9.7 * row, str(40 + row), size=8)
        pdf.put(510, 97 + 9.7 * row, f"{3 - row / 10:.3f}", size=8)
    assert pdf.texts()[0] == " ".join(lines)


def test_list_beside_a_sidebar_keeps_its_bullets(pdf):
    pdf.canvas.rect(66, 610, 220, 95)
    pdf.paragraph(*["a remark that is set on the panel"] * 6)
    for item in range(3):
        pdf.y = 100 + 30 * item
        pdf.put(300, pdf.y, "•")
        pdf.paragraph("Check the cover over each of the pipes and", "see that it is enough for the traffic.", x=322)
    assert [block.html.count("<li>Check") for block in pdf.read().blocks if block.kind != "aside"] == [3]


def test_items_that_count_without_a_dot_are_a_list(pdf):
    pdf.paragraph()
    for number, step in (("1", "Size the pipe."), ("2", "Set the grade.")):
        pdf.put(72, pdf.y, number)
        pdf.paragraph(step, x=92)
    assert [block.text for block in pdf.read().blocks if block.kind == "list"] == [
        "1 Size the pipe.\n2 Set the grade.\n"
    ]


def test_loosely_justified_line_stays_in_its_paragraph(pdf):
    right = pdf.put(72, 100, "The designer shall allow for the")
    pdf.put(72, 112, "quantification")
    pdf.put(right - pdf.canvas.stringWidth("of"), 112, "of")
    pdf.put(72, 124, "Federal costs.")
    assert pdf.texts() == ["The designer shall allow for the quantification of Federal costs."]
