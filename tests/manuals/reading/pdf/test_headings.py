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
