import shutil

import pytest

from tests.fixtures.sites import PATIENCE, Site


@pytest.fixture(scope="session")
def sample_home(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("samples"))
    assert site.run("load_samples").returncode == 0
    return site.folder / "home"


@pytest.fixture(scope="module")
def sample_site(tmp_path_factory, sample_home):
    site = Site(tmp_path_factory.mktemp("site"))
    shutil.copytree(sample_home, site.folder / "home")
    with site.serving():
        yield site


@pytest.fixture
def open_page(browser, sample_site):
    """Opens pages on which a script error, a blocked script or style, or a request to another host fails the test."""
    faults, contexts = [], []

    def open_page(path="/", signed_in=False, **options):
        contexts.append(browser.new_context(base_url=sample_site.url, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000 / 4)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append((page.url, said.text)))
        page.on("request", lambda request: request.url.startswith(sample_site.url) or faults.append(request.url))
        if signed_in:
            page.goto("/account/sign-in/")
            page.get_by_label("Username").fill("admin")
            page.get_by_label("Password").fill(sample_site.password)
            page.get_by_role("button", name="Sign in").click()
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
