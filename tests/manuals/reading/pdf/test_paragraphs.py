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
