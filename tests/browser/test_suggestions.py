"""The suggestions under the search box."""

import re

import pytest
from playwright.sync_api import expect

from tests.fixtures.accessibility import faults_on


def typing(page, text):
    box = page.get_by_role("combobox", name="Search the manuals")
    box.fill(text)
    expect(box).to_have_attribute("aria-expanded", "true")
    return box


def test_the_keyboard_chooses_a_subject(open_page):
    page = open_page()
    box = typing(page, "culv")
    box.press("ArrowUp")
    expect(page.get_by_role("option").last).to_have_attribute("aria-selected", "true")
    box.press("ArrowDown")
    box.press("ArrowDown")
    expect(box).to_have_attribute("aria-activedescendant", page.get_by_role("option").first.get_attribute("id"))
    box.press("Enter")
    expect(page).to_have_url(re.compile(r"/search/\?concept=culvert$"))


def test_a_click_opens_a_section(open_page):
    page = open_page("/help/")
    typing(page, "culv")
    page.get_by_role("group", name="Sections").get_by_role("option").first.click()
    expect(page).to_have_url(re.compile("/sections/"))
    expect(page.get_by_role("heading", level=1)).to_contain_text("Culvert")


def test_escape_keeps_the_words_and_enter_searches_for_them(open_page):
    page = open_page()
    box = typing(page, "culvert")
    box.press("ArrowDown")
    box.press("Escape")
    expect(page.get_by_role("listbox")).to_be_hidden()
    box.press("Enter")
    expect(page).to_have_url(re.compile(r"/search/\?q=culvert$"))


def test_a_late_answer_to_earlier_words_is_dropped(open_page):
    page = open_page()
    page.route("**/suggestions/?q=culv", lambda route: None)  # never answered
    with page.expect_request("**/suggestions/?q=culv"):
        page.get_by_role("combobox").fill("culv")
    with page.expect_event("requestfailed", lambda request: request.url.endswith("q=culv")):
        typing(page, "bridg")
    expect(page.get_by_role("option").first).to_contain_text("Bridge")


@pytest.mark.parametrize("width", [1280, 375])
def test_axe_finds_nothing_in_the_open_list(open_page, width):
    page = open_page("/help/", viewport={"width": width, "height": 800})
    typing(page, "culv").press("ArrowDown")
    assert faults_on(page, "#search-box") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
