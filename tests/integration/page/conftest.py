from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.browser import chromium
from tests.builders import long_history
from tests.integration.gateway.callers import Caller

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    """Playwright holds the thread's event loop, so it must not outlast the module."""
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens a tab. The test fails if a script does, or if the page's policy blocks anything."""
    faults = []

    def note(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def open_tab(url, routes=None, **options):
        page = tabs.enter_context(
            browser.new_context(reduced_motion="reduce", **options)
        ).new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.asked = []
        page.on("request", lambda request: page.asked.append(request))
        for pattern, handler in (routes or {}).items():
            page.route(pattern, handler)
        page.goto(url)
        return page

    with ExitStack() as tabs:
        yield open_tab
    assert not faults


@pytest.fixture(scope="module")
def listener(segue):
    """Makes a listener with these scrobbles, and the `link` to their page."""

    def make(scrobbles=(), **account):
        with ThreadPoolExecutor() as apart:  # from Playwright's event loop
            caller = apart.submit(Caller.new, segue, **account).result()
        callers.callback(caller.close)
        own = [each | {"user": caller.user} for each in scrobbles]
        for first in range(0, len(own), 1000):
            caller.post("/v1/scrobbles", json=own[first : first + 1000]).raise_for_status()
        caller.settle()
        caller.link = f"{caller.url}/#token={caller.token}"
        return caller

    with ExitStack() as callers:
        yield make


@pytest.fixture(scope="module")
def mover(listener, simulation):
    """Goes through three scenes in 75 weeks."""
    return listener(long_history(simulation, listens=3000))
