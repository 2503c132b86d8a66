"""One test for each thing that people come to do."""

import re

import pytest
from playwright.sync_api import expect

from tests.fixtures.sites import PATIENCE, eventually


@pytest.mark.parametrize("scripts", [True, False])
def test_an_engineer_searches_filters_and_reads(open_page, scripts):
    page = open_page(java_script_enabled=scripts)
    page.locator("#search-box input[name=q]").fill("culvert")
    page.keyboard.press("Enter")
    expect(page.locator(".snippet mark").first).to_have_text(re.compile("culvert", re.I))
    everything = page.get_by_role("heading", level=1).inner_text()

    value = page.locator(".tick", has_text="Storm drain").first
    count = value.locator(".count").inner_text()
    value.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{count} sections for “culvert”")
    expect(open_page(page.url).locator(".ticked")).to_contain_text("Storm drain")
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text(everything)
    page.go_forward()

    page.locator("#search-box input[name=q]").fill("inlet")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("q=inlet"))
    page.get_by_role("link", name="Remove the filter Storm drain").click()
    expect(page.locator(".chips")).to_have_count(0)

    title = page.locator(".hits h2").first.inner_text()
    page.locator(".hits h2 a").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    expect(page.locator(".prose")).to_contain_text(re.compile("inlet", re.I))
    page.locator("a[rel=next]").click()
    expect(page.locator("a[rel=prev]")).to_contain_text(title)


def test_pages_fit_a_phone(open_page, sample_site):
    page = open_page(viewport={"width": 360, "height": 740})
    tables = sample_site.search(q="table")["results"]
    for path in ["/", "/manuals/sample-hydraulics-manual/", *(hit["url"] for hit in tables[:3]), "/search/?q=culvert"]:
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
    expect(page.locator(".hits li").first).to_be_in_viewport()
    page.locator(".rail > summary").click()
    expect(page.locator(".tick").first).to_be_visible()


def test_an_expert_adds_a_synonym_and_the_results_follow(open_page, sample_site):
    before = sample_site.search(concept="Box culvert")["count"]
    page = open_page("/admin/ontology/concept/?q=box+culvert", signed_in=True)
    page.get_by_role("link", name="Box culvert", exact=True).click()
    page.get_by_role("button", name="Add a label").click()
    page.keyboard.type("row of piles")
    expect(page.get_by_role("heading", name="Box culvert: adds this tag to 1 section")).to_be_visible()
    page.get_by_role("button", name="Save", exact=True).click()
    eventually(lambda: sample_site.search(concept="Box culvert")["count"] > before)


def test_a_librarian_uploads_a_long_manual_and_finds_it_by_facet(open_page, shared_data):
    page = open_page("/admin/manuals/manual/add/", signed_in=True)
    page.get_by_label("Files").set_input_files(shared_data / "manuals" / "pdf" / "fhwa-hds2-highway-hydrology.pdf")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("link", name="Check and publish the draft").click(timeout=PATIENCE * 1000)
    page.locator(".outline").get_by_role("link", name="Estimating Input Requirements").first.click()
    eventually(lambda: page.evaluate("document.querySelector('.source-page img')?.naturalWidth > 500"))
    page.get_by_label("Title", exact=True).fill("Choosing the inputs")
    page.get_by_role("button", name="Rename").click()
    expect(page.locator(".outline [aria-current]")).to_contain_text("Choosing the inputs")
    expect(page.locator(".outline [aria-current]")).to_be_in_viewport()
    page.get_by_role("button", name="Publish").click()
    page.get_by_role("link", name=re.compile("by facet")).click()
    page.locator(".tick", has_text="Detention facility").click()
    expect(page.locator(".chips")).to_contain_text("Detention facility")
    expect(page.locator(".place").first).to_contain_text("Highway Hydrology (2002)")


def test_an_engineer_opens_a_branch_finds_a_value_and_excludes_one(open_page):
    page = open_page("/search/?q=culvert")
    facet = page.locator(".facet", has_text="Drainage system element")
    page.evaluate("window.stayed = true")
    facet.locator("summary", has_text="Narrower than Culvert").first.click()
    facet.locator(".tick", has_text="Box culvert").click()
    expect(page.locator(".chips")).to_contain_text("Box culvert")
    facet.get_by_role("searchbox").fill("headw")
    expect(facet.locator(".label")).to_have_text(["Headwall"])
    facet.get_by_role("link", name="Exclude Headwall").click()
    expect(page.locator(".chips")).to_contain_text("Not: Headwall")
    assert page.evaluate("window.stayed")
