import pytest


def test_numbers_give_levels_whatever_the_type(pdf):
    pdf.section("4 Hydrology", size=14)
    pdf.section("Notes", size=16)
    pdf.section("4.1 Rainfall")
    pdf.paragraph("4.1.1 Design Storms")
    pdf.paragraph()
    pdf.section("4.2 Runoff")
    assert [heading for heading in pdf.headings() if heading[1]] == [
        (1, "4", "Hydrology"),
        (2, "4.1", "Rainfall"),
        (3, "4.1.1", "Design Storms"),
        (2, "4.2", "Runoff"),
    ]


def test_stacked_and_wrapped_lines_are_one_heading(pdf):
    pdf.heading("Chapter 3", size=14)
    pdf.section("Culverts", size=20)
    pdf.section("3.1 Inlet Control and", "Outlet Control")
    assert pdf.headings() == [(1, "Chapter 3", "Culverts"), (2, "3.1", "Inlet Control and Outlet Control")]


def test_type_size_gives_levels_without_numbers(pdf):
    for title, size in (("Drainage", 16), ("Inlets", 12), ("Ditches", 12), ("Paving", 16)):
        pdf.section(title, size=size)
    assert [level for level, _, _ in pdf.headings()] == [1, 2, 2, 1]


def test_run_in_heading_is_parted_from_its_text(pdf):
    pdf.paragraph()
    pdf.put(pdf.put(72, 200, "2.1 Materials. ", "Helvetica-Bold"), 200, "Pipe shall be concrete.")
    assert pdf.texts()[1:] == ["Materials", "Pipe shall be concrete."]


def test_captions_steps_and_values_are_no_headings(pdf):
    pdf.section("1.1 Inlets")
    pdf.section("Figure 1.2. Curb Inlet", size=10)
    pdf.paragraph("1. Find the Spread")
    pdf.paragraph("7.5 Percent Grades")
    pdf.paragraph()
    assert pdf.headings() == [(1, "1.1", "Inlets")]


def test_sound_bookmarks_name_headings_in_plain_type(pdf):
    for title, level in (("Drainage", 0), ("Inlets", 1), ("Paving", 0)):
        pdf.canvas.bookmarkPage(title)
        pdf.canvas.addOutlineEntry(title, title, level)
        pdf.paragraph(title)
        pdf.paragraph()
    assert pdf.headings() == [(1, "", "Drainage"), (2, "", "Inlets"), (1, "", "Paving")]


def test_junk_bookmarks_are_ignored(pdf):
    pdf.paragraph("Inlets")
    pdf.paragraph()
    for title in ("OLE_LINK1", "OLE_LINK2", "Inlets", "1."):
        pdf.canvas.bookmarkPage(title)
        pdf.canvas.addOutlineEntry(title, title)
    assert pdf.headings() == []


@pytest.mark.parametrize("size", [10, 13])
@pytest.mark.parametrize(
    "numbers",
    [
        ("6-2", "6-2.1", "6-2.2", "6-3"),
        ("Chapter 15", "630.1501", "630.1502", "Chapter 16"),
        ("630.1501", "(a)", "(b)", "630.1502"),
        ("SECTION 627", "627.01", "627.02", "SECTION 628"),
        ("Chapter 3", "Section 1", "Section 2", "Chapter 4"),
        ("Appendix B", "B.1", "B.2", "Appendix C"),
        ("Appendix B", "Appendix B.1", "Appendix B.2", "Appendix C"),
        ("1610.03", "1610.03(1)", "1610.03(2)", "1610.04"),
        ("4", "4.1", "4.2", "5"),
        ("I.", "A.", "B.", "II."),
    ],
)
def test_each_kind_of_numbering_nests_in_one_type(pdf, numbers, size):
    titles = ("Drainage", "Inlets", "Ditches", "Paving")
    for number, title in zip(numbers, titles, strict=True):
        pdf.section(f"{number} {title}", size=size)
    assert pdf.headings() == list(zip((1, 2, 2, 1), (number.rstrip(".") for number in numbers), titles, strict=True))


def test_numbering_alone_makes_headings(pdf):
    for title in (
        "Chapter 4 Hydrology",
        "4.1 Rainfall",
        "4.1.1 Storms",
        "4.2 Runoff",
        "Chapter 5 Culverts",
        "5.1 Ends",
    ):
        pdf.paragraph(title)
        pdf.paragraph()
    assert [level for level, _, _ in pdf.headings()] == [1, 2, 3, 2, 1, 2]


def test_bare_numbers_in_plain_type_head_their_sections(pdf):
    for title in ("4 Hydrology", "4.1 Rainfall", "4.2 Runoff", "5. Culverts", "5.1 Ends"):
        pdf.paragraph(title)
        pdf.paragraph()
    assert [level for level, _, _ in pdf.headings()] == [1, 2, 2, 1, 2]


def test_boxed_heading(pdf):
    for title in ("Item 43.1 Main Span", "Item 43.2 Approach Spans"):
        pdf.canvas.rect(66, 792 - pdf.y - 7, 470, 22)
        pdf.section(title, size=11)
    assert pdf.headings() == [(1, "Item 43.1", "Main Span"), (1, "Item 43.2", "Approach Spans")]


def test_italic_headings_are_known_by_habit(pdf):
    titles = ("Curb Inlets", "Grate Inlets", "Slotted Drains")
    for title in titles:
        pdf.paragraph(title, font="Helvetica-Oblique")
        pdf.paragraph()
    assert [title for _, _, title in pdf.headings()] == list(titles)


def test_run_in_headings_in_plain_type(pdf):
    pdf.paragraph()
    pdf.paragraph("627.03 Materials. Cable shall be galvanized and stretched before it is delivered.")
    pdf.paragraph("627.04 Method of Measurement. Cable will be measured by the foot along the barrier.")
    assert pdf.headings() == [(1, "627.03", "Materials"), (1, "627.04", "Method of Measurement")]


def test_acronym_is_no_higher_than_its_neighbours(pdf):
    for title in ("Permits", "NPDES", "Wetlands"):
        pdf.section(title)
    assert [level for level, _, _ in pdf.headings()] == [1, 1, 1]


def test_spelled_chapter_number_is_given_in_digits(pdf):
    pdf.section("Chapter Three: Culverts")
    assert pdf.headings() == [(1, "Chapter 3", "Culverts")]


def test_bookmarks_name_run_in_headings_without_numbers(pdf):
    titles = ("Materials", "Placing", "Payment")
    pdf.paragraph()
    for y, title in zip((200, 230, 260), titles, strict=True):
        pdf.canvas.bookmarkPage(title)
        pdf.canvas.addOutlineEntry(title, title)
        pdf.put(pdf.put(72, y, f"{title}. ", "Helvetica-Bold"), y, "Do as the plans show.")
    assert [title for _, _, title in pdf.headings()] == list(titles)


@pytest.mark.parametrize("gap", [0, 8])
def test_white_heading_on_a_band(pdf, gap):
    for title in ("2.1 Inlets", "2.2 Ditches"):
        pdf.canvas.rect(66, 792 - pdf.y - 7, 470, 22, fill=1)
        pdf.canvas.setFillGray(1)
        pdf.heading(title)
        pdf.canvas.setFillGray(0)
        pdf.y += gap
        pdf.paragraph()
    assert pdf.headings() == [(1, "2.1", "Inlets"), (1, "2.2", "Ditches")]


def test_heading_in_a_box_of_two_cells(pdf):
    for number, title in (("Item 43.1", "Main Span"), ("Item 43.2", "Approach Spans")):
        for left, width, text in ((66, 80, number), (146, 390, title)):
            pdf.canvas.rect(left, 792 - pdf.y - 7, width, 22)
            pdf.put(left + 6, pdf.y, text, "Helvetica-Bold", 11)
        pdf.y += 30
        pdf.paragraph()
    assert pdf.headings() == [(1, "Item 43.1", "Main Span"), (1, "Item 43.2", "Approach Spans")]


def test_face_that_is_stacked_above_another_holds_it(pdf):
    for name in ("Open Project", "Close Project"):
        pdf.paragraph(name, font="Times-Bold", size=12)
        pdf.section("Purpose", size=12)
        pdf.section("Remarks", size=12)
    assert [level for level, _, _ in pdf.headings()] == [1, 2, 2, 1, 2, 2]


def test_coloured_headings_that_are_not_bold(pdf):
    for title, size in (("Drainage", 16), ("Inlets", 13), ("Ditches", 13), ("Paving", 16)):
        pdf.canvas.setFillColorRGB(0.2, 0.3, 0.6)
        pdf.paragraph(title, size=size)
        pdf.canvas.setFillGray(0)
        pdf.paragraph()
    assert [level for level, _, _ in pdf.headings()] == [1, 2, 2, 1]


def test_notes_do_not_come_between_a_chapter_and_its_first_section(pdf):
    for title, size in (("4 Hydrology", 14), ("Notes", 14), ("4.1 Rainfall", 12), ("5 Culverts", 14)):
        pdf.section(title, size=size)
    assert [(level, title) for level, _, title in pdf.headings()] == [
        (1, "Hydrology"),
        (2, "Notes"),
        (2, "Rainfall"),
        (1, "Culverts"),
    ]


def test_chapter_title_over_plain_label_and_headings_with_no_text_between(pdf):
    pdf.paragraph("Chapter 5")
    pdf.heading("Storm Drains", size=18)
    for title in ("5.1 Inlets", "5.1.1 Grates"):
        pdf.paragraph(title, font="Helvetica-Bold", size=12)
        pdf.y -= 12
    pdf.paragraph()
    assert pdf.headings() == [(1, "Chapter 5", "Storm Drains"), (2, "5.1", "Inlets"), (3, "5.1.1", "Grates")]


def test_headings_that_partial_bookmarks_miss_are_still_found(pdf):
    titles = ("Drainage", "Inlets", "Ditches", "Paving", "Signs", "Lighting")
    for title in titles[:3]:
        pdf.canvas.bookmarkPage(title)
        pdf.canvas.addOutlineEntry(title, title)
    for title in titles:
        pdf.section(title)
    assert pdf.headings() == [(1, "", title) for title in titles]


def test_numbered_steps_in_plain_type_are_no_headings(pdf):
    pdf.section("3.1 Installing")
    for number, step in enumerate(
        (
            "Open the folder that holds the site.",
            "Copy it.",
            "Start the service on the server.",
            "Sign in with the account that you made.",
        ),
        1,
    ):
        pdf.paragraph(f"3.1.{number} {step}")
    assert pdf.headings() == [(1, "3.1", "Installing")]


def test_numbered_heading_in_display_type_needs_no_space_above(pdf):
    pdf.section("1 Pipes", size=18)
    pdf.y -= 2
    pdf.section("2 Inlets", size=18)
    assert pdf.headings() == [(1, "1", "Pipes"), (1, "2", "Inlets")]
