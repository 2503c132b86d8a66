from playwright.sync_api import expect

from tests.fixtures.accessibility import faults_on


def test_an_engineer_signs_in_and_filters_records_by_county_and_type(open_page, sample_site):
    page = open_page()
    page.get_by_role("link", name="Search the agency’s records").click()
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(sample_site.password)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="Alder 3").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("3 records")
    page.get_by_role("link", name="Deed 1").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("1 record")
    assert faults_on(page) == []
    page.get_by_role("link", name="WARRANTY DEED FOR PARCEL 7").click()
    expect(page.locator("#values")).to_contain_text("F-0012(45)118")
    assert faults_on(page) == []


def test_a_librarian_settles_a_doubtful_value_by_one_key(open_page):
    page = open_page("/admin/records/foundvalue/", signed_in=True)
    expect(page.locator(".question:visible")).to_contain_text("20419")
    assert faults_on(page) == []
    page.keyboard.press("2")
    expect(page.get_by_role("heading", name="Nothing is waiting")).to_be_visible()
    for path in (
        "recordmodel/",
        "recordmodel/queue/",
        "storedfield/",
        "storedfield/1/",
        "foundvalue/missing/",
        "register/1/",
        "linkage/",
    ):
        page.goto(f"/admin/records/{path}")
        assert faults_on(page) == [], path
