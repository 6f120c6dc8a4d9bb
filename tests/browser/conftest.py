import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.lab import ROOT, Lab, launch, launch_firefox, offline_page

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")  # Playwright holds the thread's event loop while it is open
def browser(request):
    name = getattr(request, "param", "chromium")
    with sync_playwright() as playwright:
        launched = {"chromium": launch, "firefox": launch_firefox}[name](playwright)
        if not launched:
            pytest.skip(f"no {name}: install it, or set {name.upper()} to its path")
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    server = Lab(tmp_path_factory.mktemp("lab"))
    yield server
    server.close()


@pytest.fixture
def page(browser, request):
    """An offline page; `@pytest.mark.parametrize("page", [options], indirect=True)` sets it up."""
    page = offline_page(browser, **getattr(request, "param", {}))
    server = request.getfixturevalue("lab") if "lab" in request.fixturenames else None
    yield page
    if request.node.has_failed:
        page.screenshot(
            path=ROOT / "screenshots" / f"{re.sub(r'[^a-z0-9]+', '-', request.node.name)}.png"
        )
    if server:
        server.leave(page)
    page.context.close()
