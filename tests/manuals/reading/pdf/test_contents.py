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
    assert pdf.texts() == [f"{cover}\t{number}" for cover, number in rows]
