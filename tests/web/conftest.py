import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.serving import TOKEN, serving

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


@pytest.fixture(scope="module")
def client(published):
    with serving(published) as client:
        yield client


@pytest.fixture(scope="module")
def guest(published):
    """A guest with several stays."""
    return published.database.value("select guest_id from recs.guests where review_count = 5 order by 1")


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def open_tab(browser):
    """A function that gives a signed-in tab. A script's error, or a call to another host, fails the test."""
    tabs, faults = [], []

    def open_on(client, **options):
        address = str(client.base_url)
        tabs.append(tab := browser.new_page(base_url=address, **options))
        tab.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        tab.on("pageerror", faults.append)
        tab.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        tab.goto(f"/?token={TOKEN}")
        return tab

    yield open_on
    for tab in tabs:
        tab.close()
    assert faults == []


@pytest.fixture
def tab(open_tab, client):
    return open_tab(client)
