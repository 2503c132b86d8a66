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
