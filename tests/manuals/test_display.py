from manuals.display import scrolling


def test_an_empty_corner_of_a_table_is_no_heading():
    html = scrolling('<table><tr><th rowspan="2"></th><th>Depth</th></tr></table>')
    assert '<td rowspan="2"></td><th>Depth</th>' in html
