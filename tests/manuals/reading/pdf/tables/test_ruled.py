def test_ruled_table_keeps_its_spans(pdf):
    for y, left in ((200, 72), (220, 172), (240, 72), (260, 72)):
        pdf.rule(left, y, 372, y)
    for x, top in ((72, 200), (172, 200), (272, 220), (372, 200)):
        pdf.rule(x, top, x, 260)
    for x, y, text in ((80, 214, "Pipe"), (180, 214, "Cover"), (180, 234, "Least"), (280, 234, "Most")):
        pdf.put(x, y, text, "Helvetica-Bold")
    for x, text in ((80, "Steel"), (180, "12"), (280, "100")):
        pdf.put(x, 254, text)
    (table,) = pdf.read().blocks
    assert table.box == (72, 200, 372, 260)
    assert '<th rowspan="2"><strong>Pipe</strong></th><th colspan="2">' in table.html
    assert "<tbody><tr><td>Steel</td><td>12</td><td>100</td></tr></tbody>" in table.html


def test_table_ruled_only_between_columns_has_a_row_for_each_value(pdf):
    for y in (200, 220, 260):
        pdf.rule(72, y, 272, y)
    pdf.rule(172, 200, 172, 260)
    for y, row in ((214, ("Year", "Flow")), (234, ("2", "310")), (248, ("10", "870"))):
        pdf.put(80, y, row[0])
        pdf.put(180, y, row[1])
    assert pdf.texts() == ["Year\tFlow\n2\t310\n10\t870\n"]


def test_grid_of_a_chart_is_no_table(pdf):
    for step in range(0, 201, 40):
        pdf.rule(100, 200 + step, 300, 200 + step)
        pdf.rule(100 + step, 200, 100 + step, 400)
    pdf.put(105, 220, "Peak")
    pdf.put(225, 340, "Base")
    assert {block.kind for block in pdf.read().blocks} == {"paragraph"}


def grid(pdf, rows, top=200, left=72, width=100, height=20):
    for index in range(len(rows) + 1):
        pdf.rule(left, top + index * height, left + width * len(rows[0]), top + index * height)
    for index in range(len(rows[0]) + 1):
        pdf.rule(left + index * width, top, left + index * width, top + height * len(rows))
    for down, row in enumerate(rows):
        for across, text in enumerate(row):
            font = "Helvetica-Bold" if row == HEADER else "Helvetica"
            pdf.put(left + 5 + across * width, top + 14 + down * height, text, font)


HEADER = ("Pipe", "Cover", "Remarks")


def tables(document):
    return [block for block in document.blocks if block.kind == "table"]


def test_table_links_to_its_source_picture(pdf):
    grid(pdf, [HEADER, ("Steel", "", "Coated")])
    (table,) = pdf.read().blocks
    assert table.text == "Pipe\tCover\tRemarks\nSteel\t\tCoated\n"
    assert '</table><p class="source"><a href="pictures/page-1-69-197-375-243-turn-0.png">' in table.html


def test_table_is_joined_across_pages_without_the_repeated_header(pdf):
    grid(pdf, [HEADER, ("Steel", "12", "Coated"), ("Clay", "18", "Rare")], top=640)
    pdf.new_page()
    pdf.put(72, 110, "Table 4-1. Least cover (continued)")
    grid(pdf, [HEADER, ("Concrete", "24", "Usual")], top=120)
    document = pdf.read()
    (table,) = document.blocks
    assert table.text == "Pipe\tCover\tRemarks\nSteel\t12\tCoated\nClay\t18\tRare\nConcrete\t24\tUsual\n"
    assert "As printed on page 1" in table.html
    assert "As printed on page 2" in table.html
    assert {removal.text for removal in document.removed} == {"\t".join(HEADER), "Table 4-1. Least cover (continued)"}


def test_last_row_alone_on_the_next_page_rejoins_its_table(pdf):
    grid(pdf, [HEADER, ("Steel", "12", "Coated")], top=660)
    pdf.new_page()
    grid(pdf, [("Clay", "18", "Rare")], top=72)
    assert pdf.texts() == ["Pipe\tCover\tRemarks\nSteel\t12\tCoated\nClay\t18\tRare\n"]


def test_row_cut_by_the_page_is_whole_again(pdf):
    grid(pdf, [HEADER, ("Steel", "12", "Coat it in")], top=660)
    pdf.new_page()
    grid(pdf, [("", "", "acid soils"), ("Clay", "18", "Rare")], top=72)
    assert pdf.texts() == ["Pipe\tCover\tRemarks\nSteel\t12\tCoat it in acid soils\nClay\t18\tRare\n"]


def test_table_with_its_own_caption_is_not_joined(pdf):
    grid(pdf, [HEADER, ("Steel", "12", "Coated")], top=660)
    pdf.new_page()
    pdf.put(72, 110, "Table 4-2. Cover under railways")
    grid(pdf, [HEADER, ("Steel", "48", "Cased")], top=120)
    assert len(tables(pdf.read())) == 2


def test_heading_in_a_frame_with_a_table_stays_a_heading(pdf):
    pdf.section("4.1 Inlets")
    for line in ((72, 176, 372, 176), (72, 176, 72, 200), (372, 176, 372, 200)):
        pdf.rule(*line)
    pdf.put(77, 193, "4.2 Culverts", "Helvetica-Bold", 13)
    grid(pdf, [HEADER, ("Steel", "12", "Coated")])
    blocks = pdf.read().blocks
    assert [(block.kind, block.text[:8]) for block in blocks[-2:]] == [("heading", "Culverts"), ("table", "Pipe\tCov")]


def test_heading_on_its_side_is_in_its_cell(pdf):
    grid(pdf, [("Pipe", "", "Remarks"), ("Steel", "12", "Coated"), ("Clay", "18", "Rare")], height=40)
    pdf.canvas.rotate(90)
    pdf.canvas.drawString(792 - 236, -200, "Cover")
    assert pdf.texts() == ["Pipe\tCover\tRemarks\nSteel\t12\tCoated\nClay\t18\tRare\n"]


def test_table_with_a_fraction_is_shown_as_printed(pdf):
    grid(pdf, [HEADER, ("Steel", "H =", "Coated")], height=30)
    pdf.put(200, 238, "span")
    pdf.put(207, 251, "8")
    (table,) = tables(pdf.read())
    assert table.html.startswith("<figure><img")
    assert "span" in table.text


def test_row_without_upright_rules_keeps_its_columns(pdf):
    for line in ((72, 180, 372, 180), (72, 180, 72, 200), (372, 180, 372, 200)):
        pdf.rule(*line)
    for x, text in zip((77, 177, 277), HEADER, strict=True):
        pdf.put(x, 194, text)
    grid(pdf, [("Steel", "12", "Coated")])
    assert pdf.texts() == ["Pipe\tCover\tRemarks\nSteel\t12\tCoated\n"]


def test_double_rule_does_not_part_the_header_from_its_table(pdf):
    grid(pdf, [HEADER])
    grid(pdf, [("Steel", "12", "Coated"), ("Clay", "18", "Rare")], top=225)
    assert pdf.texts() == ["Pipe\tCover\tRemarks\nSteel\t12\tCoated\nClay\t18\tRare\n"]


def test_continued_table_with_other_headings_is_not_joined(pdf):
    for top, skews in ((640, ("Skew", "0.1", "0.2")), (120, ("Skew", "0.3", "0.4"))):
        pdf.put(72, top - 10, "Table 4-1. Frequency factors" + " (continued)" * (top == 120))
        grid(pdf, [HEADER, ("",) * 3, ("Steel", skews[1], "Rare"), ("Clay", skews[2], "Usual")], top=top)
        for x, text in zip((77, 177, 277), skews, strict=True):
            pdf.put(x, top + 34, text, "Helvetica-Bold")
        pdf.new_page()
    assert len(tables(pdf.read())) == 2


def test_hidden_grid_under_running_text_is_no_table(pdf):
    pdf.canvas.setStrokeGray(1)
    grid(pdf, [("",) * 4] * 2, top=88, left=60, width=125, height=26)
    pdf.paragraph(
        *["Runoff from the roadway is collected by inlets and carried to the outfall in closed conduits."] * 4
    )
    assert not tables(pdf.read())
