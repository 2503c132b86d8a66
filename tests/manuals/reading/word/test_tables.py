def fill(word, rows, style=None):
    table = word.document.add_table(len(rows), len(rows[0]), style)
    for cells, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(cells.cells, texts, strict=True):
            cell.text = text
    return table


def test_merged_cells_leave_each_value_under_its_column(word):
    table = fill(word, [["Pipe", "Cover", ""], ["", "Min", "Max"], ["RCP", "12", "96"]])
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 1).merge(table.cell(0, 2))
    for row in table.rows[:2]:
        row._tr.get_or_add_trPr().extend(word.elements("<w:tblHeader/>"))
    [block] = word.read().blocks
    assert block.text == "Pipe\tCover\n\tMin\tMax\nRCP\t12\t96\n"
    assert block.html == (
        '<table><thead><tr><th rowspan="2">Pipe</th><th colspan="2">Cover</th></tr><tr><th>Min</th><th>Max</th></tr>'
        "</thead><tbody><tr><td>RCP</td><td>12</td><td>96</td></tr></tbody></table>"
    )


def test_a_header_that_would_cut_a_merged_cell_stays_in_the_body(word):
    table = fill(word, [["Pipe", "Cover"], ["", "12"]], "Light Grid")
    assert "<thead><tr><th>Pipe" in word.read().blocks[0].html
    table.cell(0, 0).merge(table.cell(1, 0))
    assert "<thead>" not in word.read().blocks[0].html


def test_a_row_that_starts_late_keeps_its_columns(word):
    row = fill(word, [["a", "b"], ["", "2"]]).rows[1]._tr
    row.remove(row.tc_lst[0])
    row.get_or_add_trPr().extend(word.elements('<w:gridBefore w:val="1"/>'))
    assert "<tr><td></td><td>2</td></tr>" in word.read().blocks[0].html


def test_text_under_a_merged_cell_is_reported_and_not_shown(word):
    table = fill(word, [["24", "a"], ["12", "b"]])
    table.rows[0]._tr.tc_lst[0].vMerge, table.rows[1]._tr.tc_lst[0].vMerge = "restart", "continue"
    assert word.texts() == ["24\ta\n\tb\n"]
    assert word.removed() == [("hidden under a merged cell", "12")]


def test_a_nested_table_is_kept(word):
    fill(word, [["Outer", ""]]).cell(0, 1).add_table(1, 1).cell(0, 0).text = "Inner"
    assert "<td><table><tbody><tr><td>Inner" in word.read().blocks[0].html


def test_a_heading_style_starts_a_section_in_a_banner_but_not_in_a_table_of_values(word):
    fill(word, [["Culverts"]]).cell(0, 0).paragraphs[0].style = "Heading 1"
    fill(word, [["Size", "Cover"], ["18", "12"]]).cell(0, 0).paragraphs[0].style = "Heading 2"
    assert word.headings() == [(1, "", "Culverts")]
    assert word.texts()[1] == "Size\tCover\n18\t12\n"
