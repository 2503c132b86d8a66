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
