import base64
import re
import unicodedata
from collections import Counter
from io import BytesIO

import lxml.html
import pytest
from markdown_it import MarkdownIt
from PIL import Image

from core.errors import Refusal
from manuals.reading.formats import read

TEXT = "Each inlet is cleaned in the spring and again after the leaves have fallen."


@pytest.fixture
def page(tmp_path):
    def read_page(content, suffix="html"):
        path = tmp_path / f"manual.{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(path, print)

    return read_page


def headings(document):
    return [(block.level, block.number, block.text) for block in document.blocks if block.kind == "heading"]


def texts(document):
    return [block.text for block in document.blocks]


def test_headings_come_from_tags_bold_lines_and_numbers(page):
    document = page(
        f"<h1>4 Drains<a href='#d'>¶</a></h1><h3>4.1 Inlets</h3><p><b>Grates</b><p>{TEXT}<h3>4.2 Pipes</h3>"
    )
    assert headings(document) == [(1, "4", "Drains"), (2, "4.1", "Inlets"), (3, "", "Grates"), (2, "4.2", "Pipes")]


def test_what_is_left_out_is_listed(page):
    document = page(
        "<style>p{}</style><script>go()</script><nav><a href='/'>Home</a></nav><p hidden>Draft</p>"
        "<ul><li><a href='#a'>Inlets</a></ul><p>Cover is <del>12</del> 24.</p><footer>Contact</footer>"
    )
    assert " ".join(texts(document)).split() == ["Cover", "is", "24."]
    assert {each.text for each in document.removed} == {"Home", "Draft", "Inlets", "12", "Contact"}


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("10<sup>3</sup> ft<sup>2</sup>", "10³ ft²"),
        ("<style>.c1{vertical-align:super}</style>10<span class=c1>3</span>", "10³"),
        ("<math><msup><mn>10</mn><mn>3</mn></msup></math>", "10³"),
        ("1<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "1 (1/2)"),
        ("5 <font face=Symbol>m</font>m", "5 μm"),
        ("<ol type=a start=3><li>Sand<li value=7>Fill</ol>", "c. Sand\ng. Fill\n"),
        ("<script src='a.js'/><p>Kept</p>", "Kept"),
        ("<table><tr><td><b>1<td><font size=2>2<tr><td>3<td>4</table>", "1\t2\n3\t4\n"),
        ("<ol>" + "<li><font size=2>Sand" * 300, "".join(f"{count}. Sand\n" for count in range(1, 301))),
        ("24<sup><a href='#note'>2</a></sup> in", "24[2] in"),
        ("<input type=checkbox checked>Cover <input value=12>", "☒ Cover 12"),
        ("cafe\u0301", "café"),
        ("<body></body></html>Kept", "Kept"),
        ("<div id=navigation>Keep 40 ft clear.</div>", "Keep 40 ft clear."),
    ],
    ids=lambda value: value[:12],
)
def test_values_read_as_a_browser_shows_them(page, html, text):
    assert texts(page(html)) == [text]


def test_tags_that_are_not_closed_lose_nothing(page):
    document = page("<h2>Inlets" + f"<p><font size=3>{TEXT}" * 400)
    assert texts(document) == ["Inlets", *[TEXT] * 400]


def test_values_stay_under_their_columns(page):
    [caption, table] = page(
        "<table><caption>Cover</caption><tr><th rowspan=2>Pipe<th colspan=2>Depth<tr><th>Min<th>Max"
        "<tr><td rowspan=9>RCP<td>12<td>20<tr><td><td>30</table>"
    ).blocks
    assert (caption.kind, table.text) == ("caption", "Pipe\tDepth\n\tMin\tMax\nRCP\t12\t20\n\t\t30\n")
    assert '</thead><tbody><tr><td rowspan="2">RCP' in table.html


def test_a_table_that_lays_out_the_page_is_no_table(page):
    document = page(f"<table><tr><td>Logo<td>Agency<tr><td><td><h2>Inlets</h2><p>{TEXT}</table>")
    assert headings(document) == [(1, "", "Inlets")]


def test_only_pictures_within_the_page_are_kept(page, tmp_path):
    content = BytesIO()
    Image.new("RGB", (4, 4)).save(content, "PNG")
    Image.new("RGB", (9, 9)).save(tmp_path / "beside.png")
    document = page(
        f"<img src='data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}'><img src=beside.png>"
    )
    assert list(document.pictures.values()) == [content.getvalue()]
    assert "left out (1 in this file)" in document.warnings[0]


@pytest.mark.parametrize(
    ("declared", "saved"), [("iso-8859-7", "iso-8859-7"), ("iso-8859-1", "utf-8"), ("utf-8", "utf-16")]
)
def test_a_declared_character_set_counts_unless_the_bytes_disprove_it(page, declared, saved):
    assert texts(page(f"<meta charset={declared}><p>5 μm ± 2".encode(saved))) == ["5 μm ± 2"]


@pytest.mark.parametrize(
    ("content", "suffix", "cause"),
    [
        ("<div>" * 5000 + "Deep", "html", "nested"),
        (">" * 5000 + " Deep", "md", "nested"),
        ("- " * 500 + "Deep", "md", "nested"),
        ("<script>go()</script>", "html", "empty"),
        (bytes(range(128)) * 9, "md", "not text"),
        ("|a|b|\n|-|-|\n|1|2|3|", "md", "more cells than its header"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_page_is_refused_with_its_cause(page, content, suffix, cause):
    with pytest.raises(Refusal, match=cause):
        page(content, suffix)


def test_markdown_has_front_matter_tables_and_html(page):
    document = page("---\ntitle: 'Drains'\n---\n## Pipes {#p}\n\n|D|A|\n|-|-|\n|12|ft<sup>2</sup>|\n", "md")
    assert (document.cover.title, texts(document)) == ("Drains", ["Pipes", "D\tA\n12\tft²\n"])


@pytest.mark.parametrize("text", ["Use 2*3*4 ft.", "Enter <station> here.", "[^1]: AASHTO", "2. Sand\n5. Fill\n"])
def test_markdown_keeps_what_its_author_typed(page, text):
    assert texts(page(text, "md")) == [text]


def test_the_articles_of_a_specification_are_sections(page):
    document = page(f"## General\n1. SCOPE\n   1. {TEXT}\n1. SUBMITTALS\n   1. {TEXT}\n", "md")
    assert headings(document) == [(1, "", "General"), (2, "1", "SCOPE"), (2, "2", "SUBMITTALS")]


def test_steps_stay_a_list(page):
    assert not headings(page(f"1. Lift the grate\n   1. {TEXT}\n1. Clear the sump\n   1. {TEXT}\n", "md"))


def test_numerals_letters_and_digits_nest_in_the_order_of_their_use(page):
    lines = [
        "**I. DRAINS**",
        "**H. Inlets**",
        f"**1. Grates**. {TEXT} {TEXT}",
        "**I. Pipes**",
        TEXT,
        "**II. PONDS**",
        TEXT,
    ]
    assert [level for level, _, _ in headings(page("\n\n".join(lines), "md"))] == [1, 2, 3, 2, 1]


def test_contents_without_leaders_are_removed(page):
    entries = [f"{title} {number}" for number, title in enumerate(["Inlets", "Pipes", "Ponds", "Weirs", "Pumps"], 1)]
    document = page("\n\n".join(["Table of Contents", *entries, "Inlets", "Least cover 24", TEXT]), "md")
    assert texts(document) == ["Inlets", "Least cover 24", TEXT]


def test_plain_text_has_headings_and_keeps_its_columns(page):
    table = "Size    Cover\n12      24"
    document = page(f"1. DRAINS\n\n1.1 Inlets\n{TEXT}\nTwice.\n\n{table}\n", "txt")
    assert headings(document) == [(1, "1", "DRAINS"), (2, "1.1", "Inlets")]
    assert texts(document)[2:] == [f"{TEXT} Twice.", table]


def count_words(text):
    return Counter(re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", text)))


@pytest.mark.parametrize("pattern", ["*.md", "*.htm*"])
def test_real_pages_lose_no_words(shared_data, pattern):
    paths = sorted((shared_data / "manuals" / "other").glob(pattern))
    assert paths
    for path in paths:
        source = path.read_text("utf-8", "replace")
        root = lxml.html.document_fromstring(
            MarkdownIt().enable("table").render(source) if pattern == "*.md" else source
        )
        lxml.etree.strip_elements(root, "head", "script", "style", lxml.etree.Comment, with_tail=False)
        for element in root.iter("br", "td", "p"):
            element.tail = f" {element.tail or ''}"
        written = count_words(root.text_content())
        document = read(path, print)
        kept = [f"{block.number} {block.text}" for block in document.blocks] + [each.text for each in document.removed]
        assert (written - count_words(" ".join(kept))).total() < 0.01 * written.total(), path.name
