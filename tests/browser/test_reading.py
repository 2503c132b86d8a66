"""Reading, comparing and correcting, and whether everyone can."""

import re

import pytest
from playwright.sync_api import expect

from tests.fixtures.accessibility import faults_on
from tests.fixtures.library import word_file


@pytest.fixture(scope="module")
def cover(sample_site, tmp_path_factory):
    """The address of a section that has two editions and a memo."""
    path = tmp_path_factory.mktemp("editions") / "guide.docx"
    for edition, inches, more in (("2023", 12, "# 2 Stakes\nWooden."), ("2025", 24, "# 2 Pumps\nAvoid them.")):
        word_file(path, f"# 1 Pipes\n## 1.1 Cover\nA culvert needs {inches} inches of cover.\n{more}")
        sections = sample_site.json("import_manual", path, "--title", "Guide", "--edition", edition)["sections"]
    librarian = sample_site.signed_in()
    edition = re.search(r'value="(\d+)">Guide, 2025', librarian.get(f"{sample_site.url}/admin/manuals/memo/add/").text)[
        1
    ]
    memo = {"edition": edition, "sections": "1.1", "title": "Memo 1", "date": "2026-01-01"}
    sample_site.post(librarian, "/admin/manuals/memo/add/", memo)
    return f"/sections/{sections[1]['key']}/"


@pytest.mark.parametrize("width", [1280, 375])
def test_axe_finds_nothing_on_any_reader_page(open_page, sample_site, cover, width):
    old = sample_site.search(q="cover", edition="2023")["results"][0]["url"]
    rich = [
        sample_site.search(q=words)["results"][0]["url"] for words in ('"Table 3-1"', '"Figure 3-1"', "permits table")
    ]
    paths = [
        *("/", "/help/", "/glossary/", "/concepts/culvert/", "/nowhere/", "/memos/1/", "/manuals/guide/changes/"),
        *("/search/?q=culvert&concept=box-culvert", "/search/?q=zzzz", "/search/?edition=2023", "/search/?page=3"),
        *("/manuals/guide/", "/manuals/sample-hydraulics-manual/", cover, f"{cover}changes/", old),
        *(f"{url}{end}" for url in rich for end in ("?q=culvert", "whole/")),
    ]
    page, faults = open_page(viewport={"width": width, "height": 800}), []
    for path in paths:
        page.goto(path)
        page.evaluate("document.querySelectorAll('.rail, .cite').forEach(details => details.open = true)")
        faults += faults_on(page)
    assert faults == []


def test_a_reader_gets_highlights_definitions_and_a_citation_by_keyboard(open_page, cover):
    page = open_page("/search/?q=inches+culvert&manual=guide", permissions=["clipboard-read", "clipboard-write"])
    page.locator(".hits h2 a").first.press("Enter")
    expect(page.locator(".prose mark")).to_have_text(["culvert", "inches"])
    page.locator(".term > a").focus()
    expect(page.get_by_role("tooltip")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_be_hidden()
    page.get_by_text("Cite or link").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").startswith("Guide (2025 edition), Section 1.1, “Cover”")
    page.get_by_role("link", name="What changed").press("Enter")
    expect(page.locator(".prose del")).to_have_text("12")


def test_a_chapter_prints_without_the_site_around_it(open_page, cover):
    page = open_page(cover)
    page.get_by_role("link", name="Whole chapter").click()
    page.emulate_media(media="print")
    expect(page.locator(".masthead")).to_be_hidden()
    expect(page.locator("article")).to_contain_text("24 inches")


def test_a_librarian_corrects_a_word_and_the_rest_stays_as_it_was(open_page, sample_site):
    page = open_page(sample_site.search(q='"Table 3-1"')["results"][0]["url"], signed_in=True)
    before = page.locator(".prose").inner_html()
    page.get_by_role("link", name="Correct", exact=True).click()
    page.get_by_role("textbox", name="Text").locator("p").first.click(position={"x": 0, "y": 8})
    page.keyboard.press("Home")
    page.get_by_role("button", name="B", exact=True).click()
    page.keyboard.type("Note:")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("A librarian has corrected this text")).to_be_visible()
    assert page.locator(".prose").inner_html().replace("<strong>Note:</strong>", "") == before
