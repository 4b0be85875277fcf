import os
import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from companion.core.store import Store
from companion.live.setup import Setup
from companion.web.network import listen
from companion.web.server import Scoreboard
from tests.helpers import NAMES
from tests.sessions import OpenSession
from tests.views import Described

CHROMIUM = (
    os.environ.get("CHROMIUM")
    or shutil.which("chromium")
    or shutil.which("chromium-browser")
    or shutil.which("google-chrome")
)
expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    """Its event loop must have stopped before any other test starts one."""
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("needs Chromium on PATH, or CHROMIUM set to a browser")
    with sync_playwright() as playwright:
        flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture
def open_phone(browser):
    """Each call is another phone. A script error on any of them fails the test."""
    errors, contexts = [], []

    def open_one(link, **settings):
        contexts.append(
            browser.new_context(
                **{"viewport": {"width": 390, "height": 844}, "has_touch": True, "locale": "en-GB", **settings}
            )
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(link)
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def look():
    """Checks that a page fits the screen. With SCREENSHOTS set to a folder, it saves a picture there too."""

    def check(page, name):
        page.wait_for_load_state()
        if folder := os.environ.get("SCREENSHOTS"):
            page.wait_for_timeout(300)
            page.screenshot(path=Path(folder) / f"{name}.png")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if axe := os.environ.get("AXE"):
            page.evaluate("document.getAnimations().forEach((one) => one.finish())")
            # What has scrolled half under the buttons would count as too small to tap.
            page.evaluate("document.querySelector('.onward')?.style.setProperty('position', 'static')")
            page.evaluate(Path(axe).read_text(encoding="utf-8"))
            found = page.evaluate("axe.run({runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa']})")
            assert [
                (name, one["nodes"][0]["failureSummary"], one["nodes"][0]["html"]) for one in found["violations"]
            ] == []

    return check


@pytest.fixture
def table(home, finder):
    """Four players under a camera that is described, and not filmed."""
    session = OpenSession(Store(home), finder)
    session.start(Setup(players=list(NAMES[:4]), options={"hearts": 99}))
    session.camera.status, listening = "watching", listen("127.0.0.1", 0)
    server = Scoreboard(session, "127.0.0.1", listening)
    thread = threading.Thread(target=server.run, args=([listening],))
    thread.start()
    table = Described(session)
    table.link = server.link
    yield table
    server.should_exit = server.app.state.closing = True
    thread.join()
