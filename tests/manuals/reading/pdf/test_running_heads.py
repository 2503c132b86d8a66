import pytest

from manuals.reading.pdf.reader import read_pdf


def test_heads_go_and_a_last_row_at_the_edge_stays(pdf):
    for number, word in enumerate(("Clay", "Loam", "Sand", "Silt"), 1):
        pdf.put(72, 40, "Hydraulics Manual")
        pdf.put(72, 760, f"Storm Drains, Page 6-{number}")
        pdf.put(72, 745, f"{word} 0.{number}5")
        pdf.put(72, 300, "Inlets are spaced to limit the spread of water.")
        pdf.new_page()
    document = pdf.read()
    text = " ".join(block.text for block in document.blocks)
    assert document.page_labels == ["6-1", "6-2", "6-3", "6-4"]
    assert "Storm Drains" not in text
    assert "Hydraulics" not in text
    assert "Silt 0.45" in text
    assert [removal.reason for removal in document.removed] == ["running header", "running footer"] * 4


def test_margin_line_numbers_go(pdf):
    for line in range(1, 31):
        pdf.put(90, 150 + 12 * line, "the contractor shall place the posts as shown")
        if line % 10 == 0:
            pdf.put(50, 150 + 12 * line, str(line))
    document = pdf.read()
    assert [(removal.reason, removal.text) for removal in document.removed] == [("line numbers", "10 20 30")]
    assert not any(char.isdigit() for block in document.blocks for char in block.text)


@pytest.mark.parametrize(("pages", "first"), [(2, 1), (3, 1), (3, 2)])
@pytest.mark.parametrize("size", [9, 14])
def test_heads_go_in_a_short_file(pdf, pages, first, size):
    for number in range(1, pages + 1):
        if number >= first:
            pdf.put(72, 40, "Hydraulics Manual", "Helvetica-Bold", size)
            pdf.put(72, 760, f"Storm Drains, Page 6-{number}")
        pdf.paragraph()
        pdf.new_page()
    document = pdf.read()
    assert document.page_labels[first - 1 :] == [f"6-{number}" for number in range(first, pages + 1)]
    assert " ".join(block.text for block in document.blocks).count("Runoff from") == 2 * pages
    assert not any("Storm Drains" in block.text or "Hydraulics" in block.text for block in document.blocks)


def test_numbered_headings_at_the_top_of_each_page_stay(pdf):
    titles = ("Scope", "Materials", "Placing", "Payment")
    for number, title in enumerate(titles, 1):
        pdf.y = 60
        pdf.section(f"{number} {title}", size=12)
        pdf.new_page()
    assert [title for _, _, title in pdf.headings()] == list(titles)


def test_last_rows_of_a_table_stay_when_they_repeat(pdf):
    for _ in range(4):
        pdf.paragraph()
        for y, row in ((732, ("Clay", "0.15")), (746, ("Loam", "0.25")), (760, ("Other", "None"))):
            pdf.put(72, y, row[0])
            pdf.put(300, y, row[1])
        pdf.new_page()
    assert pdf.read().removed == []


def test_headings_that_share_a_phrase_at_the_top_of_some_pages_stay(shared_data):
    document = read_pdf(shared_data / "manuals/pdf/txdot-bridge-coding-guide.pdf")
    assert {"Item 10", "Item 38", "Item 41"} <= {block.number for block in document.blocks}
    assert not any(document.page_labels)


def test_footer_that_changes_with_each_short_chapter_goes(pdf):
    labels = ["5-1", "5-2", "6-1", "6-2", "6-3", "7-1"]
    for label in labels:
        pdf.paragraph()
        pdf.put(
            72, 760, f"{dict(zip('567', ('Culverts', 'Storm Drains', 'Ponds'), strict=True))[label[0]]}, Page {label}"
        )
        pdf.new_page()
    document = pdf.read()
    assert document.page_labels == labels
    assert not any("Page" in block.text for block in document.blocks)


def test_number_on_every_line_goes(pdf):
    for page in range(2):
        for line in range(1, 26):
            pdf.put(40, 80 + 24 * line, str(25 * page + line))
            pdf.put(72, 80 + 24 * line, "the contractor shall place the posts as shown on the plans and")
        pdf.new_page()
    assert not any(char.isdigit() for text in pdf.texts() for char in text)


def test_large_chapter_title_on_every_page_is_a_heading_once(pdf):
    for title in ["Chapter 1 Inlets"] * 4 + ["Chapter 2 Ditches"] * 5:
        pdf.put(72, 50, title, "Helvetica-Bold", 16)
        pdf.paragraph()
        pdf.new_page()
    assert pdf.headings() == [(1, "Chapter 1", "Inlets"), (1, "Chapter 2", "Ditches")]
