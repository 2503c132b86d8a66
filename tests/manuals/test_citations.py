import pytest

from manuals.citations import citations_in
from tests.fixtures.library import add_manual, section


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See Section 6-2.1.", ["section 6-2.1"]),
        ("in Tables 4-3 and 4–4, and figure B.1", ["table 4-3", "table 4-4", "figure b.1"]),
        ("§ 1610.03(2) and Appendix C", ["section 1610.03(2)", "appendix c"]),
        ("Figures 9.21A and 9.21B, Table 4.24 (SI)", ["figure 9.21a", "figure 9.21b", "table 4.24(si)"]),
        ("Figure 3-1for and Section 4.2nd are not cut short", []),
        ("The head at section 1 and cross-section 2, as in section 3", ["section 3"]),
        ("Table 3, 12 inches", ["table 3"]),
        ("A section is a part. The table 10% of it. This section I think", ["section i"]),
    ],
)
def test_references_are_found(text, expected):
    assert [f"{citation.kind} {citation.number}" for _, _, citation in citations_in(text)] == expected


def links(client, title):
    page = client.get(section(title).get_absolute_url()).text
    body = page.partition('<div class="prose">')[2].partition("</div>")[0]
    return [piece.partition("</a>")[0] for piece in body.split('<a href="')[1:]]


def test_references_become_links_and_are_listed_at_their_target(site, client):
    add_manual("Design Manual", "# 1 Roads\nSee Hydraulics Manual Chapter 6 and Table 4-3 of the Hydraulics Manual.")
    add_manual("Hydraulics Manual", "# 1 Policy\nSee Section 6-2.1.\n# 6 Drains\n## 6-2.1 Spread\nTable 4-3. Widths")
    spread, drains = section("Spread").get_absolute_url(), section("Drains").get_absolute_url()
    assert links(client, "Policy") == [f'{spread}">Section 6-2.1']
    assert links(client, "Roads") == [f'{drains}">Chapter 6', f'{spread}#table-4-3">Table 4-3']
    page = client.get(spread).text
    assert '<p class="caption" id="table-4-3">Table 4-3. Widths</p>' in page
    referrers = page.partition("Referred to by")[2].partition("</nav>")[0]
    assert ["1 Policy" in referrers, "1 Roads</a> <small>in Design Manual" in referrers] == [True, True]


def test_a_number_in_another_publication_is_not_linked_to_ours(site, client):
    text = "Section 2 of the Clean Water Act. AASHTO Section 2. Bridge Manual, Chapter 2. Section 9."
    add_manual("Hydraulics", f"# 1 Policy\n{text}\n# 2 Drains")
    assert links(client, "Policy") == []
    assert "Referred to by" not in client.get(section("Drains").get_absolute_url()).text


def test_numbers_that_start_afresh_are_resolved_within_their_chapter(site, client):
    add_manual("Bridges", "# 7 Decks\nSee Section 1 and Chapter 8, Section 1.\n## 1 Slabs\n# 8 Piers\n## 1 Caps")
    targets = [link.partition('"')[0] for link in links(client, "Decks")]
    assert targets == [section(title).get_absolute_url() for title in ("Slabs", "Piers", "Caps")]


def test_a_part_of_a_figure_or_table_leads_to_the_whole(site, client):
    text = "# 1 Policy\nSee Figure 5.3a and Table 6.7(SI).\n# 2 Rain\nFigure 5.3. Storms\n"
    add_manual("Hydraulics", text + "# 3 Runoff\nTable 6.7(SI). Depths")
    rain, runoff = section("Rain").get_absolute_url(), section("Runoff").get_absolute_url()
    assert links(client, "Policy") == [f'{rain}#figure-5.3">Figure 5.3a', f'{runoff}#table-6.7-si">Table 6.7(SI)']
    page = client.get(rain).text
    assert ['id="figure-5.3"' in page, "Referred to by" in page] == [True, True]
