import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs chromium or google-chrome on PATH")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def tab(browser):
    """A blank tab. A script error, or a request that leaves this machine, fails the test."""
    context = browser.new_context()
    context.set_default_timeout(60_000)
    tab, errors, addresses = context.new_page(), [], []
    tab.on("pageerror", lambda error: errors.append(error))
    tab.on("request", lambda request: addresses.append(request.url))
    yield tab
    context.close()
    assert errors == []
    assert all(address.startswith("http://127.0.0.1:") for address in addresses)


@pytest.fixture
def page(tab, client):
    """The page of a server that has the sample library, opened as `serve` opens it."""
    tab.goto(client.server.page_link(reusable=False))
    expect(tab.get_by_text("60 papers")).to_be_visible()
    return tab
