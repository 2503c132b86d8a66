import pytest

from manuals.reading.pdf.reader import read_pdf

XS = (72, 250, 330, 410)
HEADER = ("Surface", "Slope", "Least", "Most")
ROWS = [("Asphalt", "2", "0.70", "0.95"), ("Lawn, sandy soil", "", "0.05", "0.10"), ("Roofs", "30", "0.75", "")]


def put_rows(pdf, rows, xs=XS, font="Helvetica", step=14):
    for row in rows:
        for x, text in zip(xs, row, strict=False):
            pdf.put(x, pdf.y, text, font)
        pdf.y += step


def as_text(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def tables(pdf):
    return [block for block in pdf.read().blocks if block.kind == "table"]


@pytest.mark.parametrize("font", ["Helvetica", "Times-Roman", "Courier"])
def test_aligned_columns_are_a_table_with_empty_cells_kept(pdf, font):
    pdf.paragraph()
    put_rows(pdf, [HEADER, *ROWS], font=font)
    pdf.y += 10
    pdf.paragraph()
    before, table, after = pdf.read().blocks
    assert (before.kind, after.kind, table.text) == ("paragraph", "paragraph", as_text([HEADER, *ROWS]))
    assert table.html.count("<th>") == 4


def test_dot_leaders_are_no_part_of_a_cell(pdf):
    put_rows(pdf, [("Road class", "Speed")], font="Helvetica-Bold")
    rows = [("Local", "25"), ("Collector", "35"), ("Arterial", "45"), ("Freeway", "65")]
    for label, speed in rows:
        end = pdf.put(72, pdf.y, label)
        pdf.put(end, pdf.y, "." * int((250 - end) / 2.78))
        put_rows(pdf, [("", speed)])
    assert pdf.texts() == [as_text([("Road class", "Speed"), *rows])]


def test_heading_spans_the_columns_over_its_rule(pdf):
    pdf.rule(72, 88, 440, 88)
    pdf.put(355, 100, "Coefficient")
    pdf.rule(328, 104, 440, 104)
    pdf.y = 116
    put_rows(pdf, [HEADER], step=18)
    pdf.rule(72, 121, 440, 121)
    put_rows(pdf, ROWS)
    pdf.rule(72, 168, 440, 168)
    (table,) = pdf.read().blocks
    assert '<th rowspan="2">Slope</th><th colspan="2">Coefficient</th></tr><tr><th>Least</th>' in table.html
    assert table.text.endswith(as_text(ROWS))


def test_wrapped_labels_are_one_cell_and_keep_their_indent(pdf):
    put_rows(pdf, [HEADER, ("Streets:",)])
    put_rows(pdf, [("Paved, with curbs and",), ("storm sewers", "1", "0.8", "0.9"), *ROWS], xs=(84, *XS[1:]))
    (table,) = tables(pdf)
    assert "Streets:\t\t\t\nPaved, with curbs and storm sewers\t1\t0.8\t0.9\n" in table.text
    assert "<td>\u2003Asphalt</td>" in table.html


def test_shaded_table_of_words_keeps_wrapped_cells_together(pdf):
    pdf.canvas.setFillGray(0.9)
    pdf.canvas.rect(68, 792 - 142, 400, 40, stroke=0, fill=1)
    pdf.canvas.setFillGray(0)
    put_rows(pdf, [("Inlet", "Where it is used")], font="Helvetica-Bold")
    put_rows(
        pdf, [("Grate", "On grades where debris"), ("", "is no problem"), ("Curb", "In sags"), ("Slot", "On ramps")]
    )
    assert pdf.texts() == [
        "Inlet\tWhere it is used\nGrate\tOn grades where debris is no problem\nCurb\tIn sags\nSlot\tOn ramps\n"
    ]


def test_table_on_its_side_is_read_upright(pdf):
    pdf.canvas.translate(792, 0)
    pdf.canvas.rotate(90)
    pdf.y = 300
    put_rows(pdf, [HEADER, *ROWS])
    (table,) = tables(pdf)
    assert table.text == as_text([HEADER, *ROWS])
    assert "turn-90.png" in table.html


def test_table_in_one_column_leaves_the_other_alone(pdf):
    pdf.paragraph(*["water runs along the gutter to the next inlet and"] * 8, x=320)
    pdf.y = 100
    put_rows(pdf, [HEADER, *ROWS], xs=(72, 170, 215, 260), step=12)
    assert [table.text for table in tables(pdf)] == [as_text([HEADER, *ROWS])]


def test_unruled_table_is_joined_across_pages(pdf):
    pdf.y = 660
    put_rows(pdf, [HEADER], font="Helvetica-Bold")
    put_rows(pdf, ROWS)
    pdf.new_page()
    put_rows(pdf, [HEADER], font="Helvetica-Bold")
    put_rows(pdf, [("Gravel", "4", "0.30", "0.50")])
    assert pdf.texts() == [as_text([HEADER, *ROWS, ("Gravel", "4", "0.30", "0.50")])]


@pytest.mark.parametrize(
    ("rows", "xs"),
    [
        (
            [("Q", "=", "flow, cfs"), ("A", "=", "area, acres"), ("i", "=", "intensity"), ("C", "=", "0.9")],
            (72, 100, 120),
        ),
        ([("1.", "Find the area"), ("2.", "Find the slope"), ("3.", "Choose a pipe"), ("4.", "Check it")], (72, 100)),
        (
            [("1.1", "Scope", "1"), ("1.2", "Inlets", "4"), ("1.3", "Pipes", "9"), ("1.4", "Outfalls", "12")],
            (72, 110, 500),
        ),
        ([("water runs along the gutter to the next inlet and",) * 2] * 6, (72, 320)),
        ([("water runs along the gutter to",) * 3] * 6, (72, 240, 408)),
    ],
    ids=["definitions", "list", "contents", "two columns", "three columns"],
)
def test_what_only_lines_up_is_no_table(pdf, rows, xs):
    put_rows(pdf, rows, xs)
    assert not tables(pdf)


def test_quarter_acre_lot_on_soil_group_b_is_75(shared_data, tmp_path):
    import pypdfium2

    excerpt = pypdfium2.PdfDocument.new()
    excerpt.import_pages(pypdfium2.PdfDocument(shared_data / "manuals/pdf/nrcs-tr55-urban-hydrology.pdf"), [16])
    excerpt.save(tmp_path / "page.pdf")
    (table,) = [block for block in read_pdf(tmp_path / "page.pdf").blocks if block.kind == "table"]
    rows = [line.split("\t") for line in table.text.splitlines()]
    lot = next(row for row in rows if row[0] == "1/4 acre")
    assert lot[rows[1].index("B")] == "75"
    assert lot == ["1/4 acre", "38", "61", "75", "83", "87"]


def test_codes_under_underlined_headings_are_no_list(pdf):
    for x, heading in ((72, "Code"), (250, "Description")):
        pdf.rule(x, 101.5, pdf.put(x, 100, heading), 101.5)
    pdf.y = 116
    put_rows(pdf, [("(A)", "Replaced by a new bridge"), ("(B)", "District number changed")])
    assert pdf.texts() == ["Code\tDescription\n(A)\tReplaced by a new bridge\n(B)\tDistrict number changed\n"]


def test_second_sentence_of_a_cell_stays_in_its_row(pdf):
    put_rows(pdf, [("Error", "Meaning")], font="Helvetica-Bold")
    put_rows(pdf, [("E200", "no file."), ("", "The input file could not be found."), ("E501", "no memory.")])
    assert pdf.texts() == ["Error\tMeaning\nE200\tno file. The input file could not be found.\nE501\tno memory.\n"]


def test_value_centred_beside_a_wrapped_label_is_in_its_row(pdf):
    put_rows(pdf, [HEADER[:2], ROWS[0][:2]], step=18)
    put_rows(pdf, [("Lawn on sandy",), ("", "7"), ("soil",)], step=6)
    pdf.y += 12
    put_rows(pdf, [ROWS[2][:2]])
    assert pdf.texts() == ["Surface\tSlope\nAsphalt\t2\nLawn on sandy soil\t7\nRoofs\t30\n"]


@pytest.mark.parametrize("repeated", [[], [HEADER]])
@pytest.mark.parametrize("count", [1, 2])
def test_last_rows_alone_on_the_next_page_rejoin_their_table(pdf, repeated, count):
    rest = [("Gravel", "", "0.40", "0.60"), ("Brick", "5", "", "0.85")][:count]
    pdf.y = 660
    put_rows(pdf, [HEADER, *ROWS])
    pdf.new_page()
    put_rows(pdf, repeated + rest)
    pdf.paragraph()
    table, after = pdf.read().blocks
    assert (table.text, after.kind) == (as_text([HEADER, *ROWS, *rest]), "paragraph")


def test_header_left_at_the_foot_of_a_page_rejoins_its_table(pdf):
    pdf.paragraph()
    pdf.y = 690
    put_rows(pdf, [HEADER, ROWS[1]])
    pdf.new_page()
    put_rows(pdf, ROWS)
    assert pdf.texts()[1:] == [as_text([HEADER, ROWS[1], *ROWS])]


@pytest.mark.parametrize(("shift", "tag"), [(-5.5, "sup"), (5, "sub")])
def test_script_far_from_its_line_stays_in_its_cell(pdf, shift, tag):
    put_rows(pdf, [HEADER, *ROWS], step=18)
    pdf.put(pdf.put(XS[3], pdf.y, "10"), pdf.y + shift, "3", size=7)
    put_rows(pdf, [("Gravel", "4", "0.40")])
    (table,) = tables(pdf)
    assert f"<td>0.40</td><td>10<{tag}>3</{tag}></td></tr>" in table.html


def test_cell_centred_between_two_columns_spans_them(pdf):
    put_rows(pdf, [HEADER, ROWS[0], ROWS[0]])
    put_rows(pdf, [("Gravel", "4", "Varies")], xs=(72, 250, 368))
    (table,) = tables(pdf)
    assert table.text.startswith(as_text([HEADER, ROWS[0]]))
    assert '<td>4</td><td colspan="2">Varies</td>' in table.html


def test_ticks_stay_under_their_columns(pdf):
    rows = [("Use", "A", "B", "C"), ("Park", "x", "", ""), ("Farm", "", "", "x"), ("Mill", "", "x", "")]
    put_rows(pdf, rows[:1], font="Helvetica-Bold")
    put_rows(pdf, rows[1:])
    assert pdf.texts() == [as_text(rows)]


def test_codes_without_a_header_are_a_table(pdf):
    rows = [("N", "Structure has no steel."), ("1", "All exposed steel is of the weathering type."), ("2", "Painted.")]
    put_rows(pdf, rows)
    assert pdf.texts() == [as_text(rows)]


def test_new_headings_over_a_rule_start_another_table(pdf):
    parts = [
        [("Time", name, "Flow"), ("1", "2.5", "30"), ("2", "3.5", "40"), ("3", "4", "9")] for name in ("Head", "Age")
    ]
    for rows in parts:
        pdf.rule(72, pdf.y + 4, 360, pdf.y + 4)
        put_rows(pdf, rows)
        pdf.y += 14
    assert pdf.texts() == list(map(as_text, parts))


def test_a_scale_of_ratings_is_a_table(pdf):
    rows = [("N", "Not over water."), ("9", "No scour."), ("8", "Slight scour."), ("7", "Some."), ("6", "Widespread.")]
    put_rows(pdf, rows, xs=(72, 92))
    assert pdf.texts() == [as_text(rows)]


def test_line_numbers_in_the_margin_are_no_column(pdf):
    pdf.paragraph()
    pdf.put(30, pdf.y + 14, "250")
    put_rows(pdf, [HEADER, *ROWS])
    pdf.y += 12
    pdf.put(30, pdf.y, "260")
    pdf.paragraph()
    assert [table.text for table in tables(pdf)] == [as_text([HEADER, *ROWS])]
