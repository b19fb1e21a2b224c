"""Real headless Chromium, driven by Playwright."""

import shutil

import pytest

LAPTOP = {"width": 1366, "height": 768}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("Chromium is not on the PATH; on Debian, `apt-get install chromium`")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A test fails if a script does, or if the page asks for anything beyond this machine."""
    context, faults = browser.new_context(viewport=LAPTOP), []

    def refuse(route):
        faults.append(f"fetched {route.request.url}")
        route.abort()

    context.route(lambda url: url.startswith("http") and "//127.0.0.1:" not in url, refuse)
    context.on("weberror", lambda failure: faults.append(str(failure.error)))
    yield context.new_page()
    context.close()
    assert faults == []
