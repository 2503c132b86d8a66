from playwright.sync_api import expect

from tests.fixtures.accessibility import faults_on

DISCOVERY = "/admin/ontology/discovery/"


def test_an_expert_adds_dismisses_and_restores_terms_in_place(open_page):
    page = open_page(DISCOVERY, signed_in=True)
    page.get_by_role("button", name="Find candidate terms").click()
    page.get_by_role("link", name="Review the candidate terms").click()
    page.get_by_role("link", name="Glossary terms").click()
    rows = page.locator("article").filter(has=page.locator("[value=concept]"))
    first, second = rows.nth(0), rows.nth(1)
    first.get_by_role("button", name="Add as a concept").click()
    expect(first.get_by_role("link", name="Review or revert")).to_be_focused()
    second.get_by_role("button", name="Dismiss").click()
    expect(second.get_by_role("button", name="Dismiss")).to_be_hidden()
    second.get_by_role("button", name="Restore").click()
    second.get_by_text("Add as a synonym").click()
    second.locator(".select2-selection").click()
    page.keyboard.type("Riprap apron")
    page.get_by_role("option", name="Riprap apron").first.click()
    assert faults_on(page, ".discovery") == []
    second.get_by_role("button", name="Add the synonym").click()
    expect(second).to_contain_text("of “Riprap apron”")


def test_an_expert_reruns_with_another_number_and_names_a_cluster(open_page):
    page = open_page(f"{DISCOVERY}clusters/", signed_in=True)
    assert faults_on(page, ".discovery") == []
    for button in ("Find clusters", "4 clusters"):
        page.get_by_role("button", name=button, exact=True).click()
        page.get_by_role("link", name="Review the clusters").click()
    expect(page.locator("article")).to_have_count(4)
    expect(page.get_by_role("img", name="Elbow chart")).to_be_visible()
    first = page.locator("article").first
    first.get_by_label("Name").fill("A first subject")
    first.get_by_label("Name").press("Enter")
    expect(first).to_contain_text("Added the concept “A first subject”")
    assert faults_on(page, ".discovery") == []
