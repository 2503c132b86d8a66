def test_printed_contents_are_removed_and_listed(pdf):
    pdf.heading("Contents")
    pdf.paragraph(*(f"1.{page} Inlets {'.' * 40} {page}" for page in range(1, 6)))
    pdf.new_page()
    pdf.section("1.1 Inlets")
    document = pdf.read()
    assert {block.page for block in document.blocks} == {2}
    assert [(removal.reason, removal.page) for removal in document.removed] == [("printed contents", 1)]


def test_table_with_dot_leaders_stays(pdf):
    rows = (("Paved", 98), ("Gravel", 76), ("Dirt", 72), ("Woods", 30), ("Lawn", 39))
    pdf.paragraph(*(f"{cover} {'.' * 40}{number}" for cover, number in rows))
    assert "\n".join(pdf.texts()).splitlines() == [f"{cover}\t{number}" for cover, number in rows]


def test_rising_values_with_dot_leaders_are_no_contents(pdf):
    rows = (("Woods", 30), ("Lawn", 39), ("Dirt", 72), ("Gravel", 76), ("Paved", 98))
    pdf.paragraph(*(f"{cover} {'.' * 40}{number}" for cover, number in rows))
    assert "\n".join(pdf.texts()).splitlines() == [f"{cover}\t{number}" for cover, number in rows]


def test_contents_name_headings_in_plain_type_and_indent_their_levels(pdf):
    sections = ((1, "Drainage"), (2, "Inlets"), (2, "Ditches"), (1, "Paving"))
    pdf.heading("Contents")
    for level, title in sections:
        pdf.paragraph(f"{title} {'.' * 40} 2", x=60 + 12 * level)
    pdf.new_page()
    for _, title in sections:
        pdf.paragraph(title)
        pdf.paragraph()
    assert pdf.headings() == [(level, "", title) for level, title in sections]


def test_index_goes_with_its_title_and_its_last_few_lines(pdf):
    pdf.section("1.1 Inlets")
    pdf.new_page()
    pdf.heading("Index", size=18)
    pdf.paragraph("Curbs, 1", "Ditches, 1-2", "Grates, 1, 4", "Inlets, 1")
    pdf.new_page()
    pdf.paragraph("Weirs, 1")
    document = pdf.read()
    assert {block.page for block in document.blocks} == {1}
    assert [removal.reason for removal in document.removed] == ["printed index"] * 2


def test_contents_in_columns_without_leaders_are_removed(pdf):
    pdf.heading("Table of Contents")
    for page, title in enumerate(("Scope", "Materials", "Placing", "Testing", "Payment"), 1):
        for x, text in ((72, f"1.{page}"), (120, title), (500, str(page))):
            pdf.put(x, 120 + 14 * page, text)
    pdf.new_page()
    pdf.section("1.1 Scope")
    assert {block.page for block in pdf.read().blocks} == {2}


def test_table_with_dot_leaders_stays_on_the_page_after_the_contents(pdf):
    pdf.heading("Contents")
    pdf.paragraph(*(f"1.{page} Inlets {'.' * 40} {page}" for page in range(1, 6)))
    pdf.new_page()
    pdf.paragraph(*(f"{cover} {'.' * 40}{number}" for cover, number in (("Woods", 30), ("Lawn", 39), ("Dirt", 72))))
    assert "Lawn\t39" in "\n".join(pdf.texts())
