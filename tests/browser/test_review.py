"""A reader's suggestion, from the form to approval and reverting."""

import re
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.fixtures.accessibility import faults_on


def test_a_suggestion_is_discussed_approved_and_reverted(open_page):
    page = open_page("/concepts/culvert/", signed_in=True)
    page.get_by_role("link", name="Suggest a synonym").click()
    page.get_by_label("Synonym").fill("manual")
    page.get_by_label("Why is it needed?").fill("Crews say so.")
    faults = faults_on(page)
    page.get_by_role("button", name="Send to the experts").click()
    expect(page.get_by_text("Awaiting review")).to_be_visible()
    faults += faults_on(page)

    page.goto("/admin/")
    page.get_by_role("link", name="1 change to the ontology awaits review").click()
    faults += faults_on(page, "#content")
    page.get_by_role("link", name="as a synonym of").click()
    page.get_by_label("Your comment").fill("It is broad, but try it.")
    page.get_by_role("button", name="Add comment").click()
    expect(page.get_by_role("heading", name=re.compile("Culvert: adds this tag to"))).to_be_visible()
    faults += faults_on(page, "#content")
    page.get_by_role("button", name="Approve").click()
    page.get_by_role("link", name="Revert…").click()
    expect(page.locator("del")).to_have_text("Removed: manual")
    faults += faults_on(page, "#content")
    page.get_by_role("button", name="Revert").click()
    expect(page.get_by_text("The change is reverted.")).to_be_visible()

    for path in ("/account/", "/glossary/suggest/", "/admin/ontology/reviewpolicy/", "/admin/ontology/facet/"):
        page.goto(path)
        faults += faults_on(page, "#content")
    second = page.locator(".facet-row > :first-child").nth(1).inner_text()
    page.get_by_role("button", name=f"Move {second} up").click()
    expect(page.locator(".facet-row > :first-child").first).to_have_text(second)
    assert faults == []


def test_those_who_press_at_once_apply_and_revert_a_change_once(sample_site):
    sessions = [sample_site.signed_in() for _ in range(4)]
    sent = sample_site.post(sessions[0], "/concepts/culvert/suggest/", {"label": "road pipe", "reason": "In use."})
    change = f"{sample_site.url}/admin/ontology/change/{sent.url.split('/')[-2]}/"

    def press(session, button):
        return session.post(f"{change}{button}/", {"csrfmiddlewaretoken": session.cookies["csrftoken"]}).text

    for button, done in (("approve", "The change is applied."), ("revert", "The change is reverted.")):
        with ThreadPoolExecutor(len(sessions)) as pool:
            answers = list(pool.map(press, sessions, [button] * len(sessions)))
        assert (sum(done in it for it in answers), sum("already, by admin" in it for it in answers)) == (1, 3)
