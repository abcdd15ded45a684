"""One real `oddsmith serve`, and one Chromium, for all the tests of the page and the API."""

import os
import shutil
from collections.abc import Iterator

import httpx
import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright
from web.running import Server, serving

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
OFFLINE = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


@pytest.fixture(scope="session")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with serving(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="session")
def client(server: Server) -> Iterator[httpx.Client]:
    with httpx.Client(base_url=server.address, timeout=90, trust_env=False) as session:
        yield session


# Playwright runs an event loop in this thread while it is open, so it is closed before other packages' tests begin.
@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        reason = f"no Chromium on PATH (looked for {', '.join(BROWSERS)})"
        (pytest.fail if os.environ.get("ODDSMITH_REQUIRE_BROWSER") == "1" else pytest.skip)(reason)
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE.split())


@pytest.fixture
def page(browser: Browser, server: Server) -> Iterator[Page]:
    """The page, open. Any script error, breach of the content policy or request to another host fails the test."""
    context = browser.new_context(
        viewport={"width": 1280, "height": 900}, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(60_000)
    faults: list[str] = []
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    context.on("request", lambda sent: sent.url.startswith((server.address, "data:")) or faults.append(sent.url))
    opened = context.new_page()
    opened.goto(server.address)
    yield opened
    context.close()
    assert not faults
