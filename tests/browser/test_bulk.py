from playwright.sync_api import expect

from tests.fixtures.accessibility import faults_on
from tests.fixtures.sites import eventually

PAGES = "/admin/tagging/draftbatch/"


def open_tree(page):
    page.get_by_role("link", name="Hydraulics Manual").first.click()
    chapter = page.locator(".ticks > li:has(li)").first
    chapter.locator("summary").first.click()
    return chapter


def add(page, label):
    page.get_by_role("searchbox", name="Add").fill(label)
    page.get_by_role("option", name=label).first.click()
    assert not faults_on(page)
    page.get_by_role("button", name="See what will change").click()


def gained(page):
    return int(page.locator(".counts td").first.inner_text())


def test_a_librarian_tags_a_chapter_with_an_exception_and_undoes_it(open_page, sample_site):
    def count():
        return sample_site.search(concept="Scour")["count"]

    page, before = open_page(PAGES, signed_in=True), count()
    assert not faults_on(page)
    boxes = open_tree(page).get_by_role("checkbox")
    boxes.first.check()
    expect(boxes.nth(1)).to_be_checked()
    boxes.nth(1).uncheck()
    expect(page.locator("#tally")).to_contain_text("with 1 exception")
    add(page, "Scour")
    page.get_by_role("link", name="Choose again").click()
    expect(page.locator("#tally")).to_contain_text("with 1 exception")
    page.get_by_role("button", name="See what will change").click()
    more = gained(page)
    assert more
    assert not faults_on(page)
    page.get_by_label("Name of the batch").fill("Scour in the first chapter")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("heading", name="Scour in the first chapter")).to_be_visible()
    assert not faults_on(page)
    eventually(lambda: count() == before + more)

    page.get_by_role("link", name="Tag more").click()
    page.get_by_role("link", name="Hydraulics Manual").first.click()
    assert not faults_on(page)
    page.get_by_role("link", name="exception from Scour").click()
    page.get_by_role("button", name="Undo this batch").click()
    eventually(lambda: count() == before)


def test_a_librarian_imports_references_and_then_tags_a_search(open_page, sample_site):
    page = open_page(f"{PAGES}references/", signed_in=True)
    table = b"Deliverable,References\nSite dossier,Blue Book Chapter 1; Chapter 99\n"
    page.get_by_label("Spreadsheet").set_input_files({"name": "list.csv", "mimeType": "text/csv", "buffer": table})
    page.get_by_role("button", name="Read the file").click()
    edition = page.locator("option", has_text="Hydraulics Manual").first.get_attribute("value")
    page.get_by_label("Blue Book").select_option(edition)
    page.get_by_label("Facet", exact=True).fill("Deliverable")
    page.keyboard.press("Enter")
    expect(page.get_by_text("This edition has no chapter 99.", exact=True)).to_be_visible()
    assert not faults_on(page)
    cited = gained(page)
    assert cited
    page.get_by_role("button", name="Apply").click()
    eventually(lambda: sample_site.search(concept="Site dossier")["count"] == cited)

    page.goto("/search/?q=water")
    page.get_by_role("link", name="Tag these results").click()
    add(page, "Site dossier")
    page.get_by_role("button", name="Apply").click()
    found = sample_site.search(q="water")["count"]
    assert found > 10
    eventually(lambda: sample_site.search(q="water", concept="Site dossier")["count"] == found)


def test_the_tree_works_without_a_script(open_page):
    page = open_page(PAGES, signed_in=True, java_script_enabled=False)
    chapter = open_tree(page)
    chapter.get_by_role("checkbox").first.check()
    chapter.locator("[name=untick]").first.check()
    page.locator("[name=add_named]").fill("Scour")
    page.get_by_role("button", name="See what will change").click()
    assert gained(page) > 0
    expect(page.locator(".counts td").nth(4)).not_to_have_text("0")
