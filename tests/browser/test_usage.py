"""What readers keep, and what those who run the search do with its report."""

from playwright.sync_api import expect

from tests.fixtures.accessibility import faults_on
from tests.fixtures.sites import eventually


def test_a_reader_signs_in_saves_a_search_and_bookmarks_a_section(open_page, sample_site):
    page = open_page("/search/?q=culvert&concept=box-culvert")
    results = page.get_by_role("heading", level=1).inner_text()
    page.get_by_role("link", name="Sign in").click()
    assert faults_on(page) == []
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(sample_site.password)
    page.get_by_role("button", name="Sign in").click()

    page.get_by_text("Save this search").click()
    assert faults_on(page) == []
    page.get_by_label("Name", exact=True).fill("Boxes")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="In your saved searches")).to_be_visible()
    page.locator(".hits h2 a").first.click()
    page.get_by_role("button", name="Bookmark").click()
    expect(page.get_by_role("button", name="Remove bookmark")).to_be_visible()
    title = page.get_by_role("heading", level=1).inner_text()
    assert faults_on(page) == []

    page.get_by_role("link", name="Your account", exact=True).click()
    assert faults_on(page) == []
    page.get_by_role("button", name=f"Remove {title}").click()
    expect(page.locator(".saved li")).to_have_count(1)
    page.get_by_role("link", name="Boxes").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(results)
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()


def test_a_search_with_no_result_goes_from_the_report_to_a_pinned_answer(open_page):
    reader = open_page("/search/?q=zzyzx")
    expect(reader.locator(".hits li")).to_have_count(0)
    page = open_page("/admin/search/searchcount/?list=empty", signed_in=True)
    row = page.get_by_role("row", name="zzyzx")
    eventually(lambda: page.reload() and row.count())
    assert faults_on(page, ".usage") == []

    row.get_by_role("link", name="Pin an answer").click()
    page.get_by_label("Search for other sections").fill("culvert")
    page.keyboard.press("Enter")
    option = page.locator(".options li").nth(2)
    address = option.get_by_role("link").get_attribute("href")
    option.get_by_role("checkbox").check()
    assert faults_on(page, ".usage") == []
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".messagelist")).to_contain_text("is saved")

    reader.reload()
    assert reader.locator(".hits h2 a").first.get_attribute("href").startswith(address)
