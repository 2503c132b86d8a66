from playwright.sync_api import expect

from tests.fixtures.accessibility import faults_on

PAGES = "/admin/ontology/concept/"


def test_an_expert_adds_a_concept_with_two_parents_and_tries_it_first(open_page):
    page = open_page(PAGES, signed_in=True)
    page.get_by_text("narrower than Culvert", exact=False).last.locator("..").click()
    page.get_by_role("link", name="Add narrower than Box culvert").click()
    page.get_by_label("Preferred label").fill("Twin box")
    page.get_by_role("searchbox", name="Broader").fill("fish passage str")
    page.get_by_role("option", name="Fish passage structure").click()
    page.get_by_label("Try it").fill("Twin boxes need a twin, box and pe.")
    expect(page.locator(".tried mark")).to_have_text(["Twin boxes"])
    expect(page.get_by_text("its words are parted")).to_be_visible()
    assert faults_on(page) == []
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#shown")).to_contain_text("2 parents")
    expect(page.locator("#shown")).to_be_in_viewport()
    assert faults_on(page) == []


def test_the_editor_opens_with_passages_and_says_when_a_preview_fails(open_page):
    page = open_page(f"{PAGES}?q=culvert", signed_in=True)
    page.get_by_role("link", name="Culvert", exact=True).first.click()
    expect(page.locator("#preview mark").first).to_contain_text("ulvert", ignore_case=True)
    page.route("**/change/", lambda route: route.abort())
    page.get_by_label("Definition").fill("A pipe.")
    expect(page.locator("#preview")).to_contain_text("could not be loaded")


def test_axe_finds_nothing_on_the_other_concept_pages(open_page):
    page = open_page(PAGES, signed_in=True)
    for path in ("try/", "shared/", "meanings/?label=culvert", "1/merge/", "1/delete/"):
        page.goto(PAGES + path)
        assert faults_on(page) == [], path
