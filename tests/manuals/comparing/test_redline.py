import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.wording import wording_hash
from manuals.comparing.redline import redline


def shown(old, new):
    html = redline(old, new).replace('<b class="weighty">', "*").replace("</b>", "*")
    return re.sub("</?del>", "~", html).replace("<ins>", "[").replace("</ins>", "]")


def table(*rows):
    return "<table>" + "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows) + "</table>"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("<p>Cover is 12 inches.</p>", "<p>Cover is 24 inches.</p>", "<p>Cover is ~*12*~ [*24*] inches.</p>"),
        ("<p>It should drain.</p>", "<p>It shall drain.</p>", "<p>It ~*should*~ [*shall*] drain.</p>"),
        ("<p>A very long pipe.</p>", "<p>A long pipe.</p>", "<p>A ~very~ long pipe.</p>"),
        ("<p>Stay</p><p>Gone now</p><p>Last</p>", "<p>Stay</p><p>Last</p>", "<p>Stay</p><p>~Gone now~</p><p>Last</p>"),
        ("<p>10<sup>3</sup> ft</p>", "<p>10<sup>2</sup> ft</p>", "<p>10<sup>~*3*~ [*2*]</sup> ft</p>"),
        ("<p>1.5 m</p>", "<p>15 m</p>", "<p>~*1.5*~ [*15*] m</p>"),
        ("<p>a &lt; b</p>", "<p>a &gt; b</p>", "<p>a ~&lt;~ [&gt;] b</p>"),
    ],
)
def test_changed_words_are_marked_and_weighty_ones_stand_out(old, new, expected):
    assert shown(old, new) == expected


def test_reflowed_text_is_no_change():
    new = "<p>The engineer’s stormwater</p><ul><li><em>plan</em> is due.</li></ul>"
    assert redline("<p>The engineer's storm- water plan is due.</p>", new) == new
    assert wording_hash("The engineer's storm-water plan\nis due.") == wording_hash(
        "The engineer’s  stormwater plan is due."
    )


@pytest.mark.parametrize(
    ("one", "other"), [("1 2", "12"), ("-5", "5"), ("10³", "103"), ("a\t5\t", "a\t\t5"), ("ROW", "row")]
)
def test_a_changed_value_is_a_change(one, other):
    assert wording_hash(one) != wording_hash(other)


def test_a_table_is_compared_cell_by_cell():
    old = table(["Pipe", "Cover"], ["Steel", "12"], ["Clay", "18"], ["Concrete", "6"])
    new = table(["Pipe", "Cover"], ["Steel", "24"], ["Concrete", "6"], ["Plastic", "6"])
    assert re.findall(
        "<tr>(.*?)</tr>",
        shown(old, new).replace("<td>", "").replace("</td>", "|").replace("<p>", "").replace("</p>", ""),
    ) == [
        "Pipe|Cover|",
        "Steel|~*12*~ [*24*]|",
        "~Clay~|~*18*~|",
        "Concrete|6|",
        "[Plastic]|[*6*]|",
    ]


def test_a_value_that_changes_column_is_marked():
    assert shown(table(["A", "5", ""]), table(["A", "", "5"])).count("*5*") == 2


WORDS = st.lists(st.sampled_from(["pipe", "shall", "12", "the", "of", "cover"]), min_size=1, max_size=6).map(" ".join)
BLOCKS = st.lists(
    st.one_of(
        WORDS.map("<p>{}</p>".format),
        st.tuples(WORDS, WORDS).map(lambda it: "<ul><li>{}</li><li><em>{}</em></li></ul>".format(*it)),
        st.lists(st.lists(WORDS, min_size=1, max_size=3), min_size=1, max_size=3).map(lambda rows: table(*rows)),
    ),
    max_size=4,
).map("".join)


@given(BLOCKS, BLOCKS)
def test_a_redline_holds_both_texts_whole(old, new):
    def words(html, without=""):
        return re.sub(r"<[^>]+>", " ", re.sub(rf"<{without}>.*?</{without}>", " ", html)).split()

    html = redline(old, new)
    assert (words(html, without="del"), words(html, without="ins")) == (words(new), words(old))


def test_a_change_in_a_table_s_caption_is_shown():
    old, new = (table(["a"]).replace("<table>", f"<table><caption>In {unit}</caption>") for unit in ("feet", "meters"))
    assert "<caption>In ~feet~ [meters]</caption>" in shown(old, new)


def test_a_row_added_to_a_numbered_list_does_not_change_the_rows_below_it():
    html = shown(table(["1", "Speed", "mph"]), table(["1", "Time", "s"], ["2", "Speed", "mph"]))
    assert "<td>~*1*~ [*2*]</td><td>Speed</td><td>mph</td>" in html


def test_a_picture_that_only_went_to_another_page_is_no_change():
    old, new = (f'<img src="pictures/page-{n}-1-1-9-9-turn-0.png" alt="Picture on page {n}">' for n in (3, 4))
    assert shown(old, new) == new
