from playwright.sync_api import expect

from tests.fixtures.accessibility import faults_on


def open_a_section(open_page, **options):
    page = open_page("/search/?concept=culvert", **options)
    page.locator(".hits h2 a").first.click()
    return page


def test_a_reader_sees_why_a_tag_is_there_and_flags_it(open_page):
    page = open_a_section(open_page)
    page.locator(".tags summary").first.click()
    expect(page.locator(".why mark").first).to_be_visible()
    assert not faults_on(page)
    page.get_by_role("button", name="Flag this tag as wrong").click()
    expect(page.get_by_text("A librarian will look at the tag")).to_be_visible()


def test_a_librarian_rejects_and_adds_tags_without_leaving_the_page(open_page):
    page = open_a_section(open_page, signed_in=True)
    page.evaluate("window.stayed = true")
    page.locator(".verdicts [value=no]").first.click()
    expect(page.get_by_role("heading", name="Rejected")).to_be_visible()
    page.get_by_label("Concept", exact=True).press_sequentially("Wetlan")
    expect(page.locator("#concept-names option").first).to_have_attribute("value", "Wetland")
    page.get_by_label("Concept", exact=True).fill("Wetland")
    page.get_by_role("button", name="Add the tag").click()
    expect(page.get_by_role("button", name="Undo the decision on Wetland")).to_be_visible()
    assert page.evaluate("window.stayed")
    assert not faults_on(page)
