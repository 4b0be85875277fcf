"""What a phone downloads to show a match for the first time: python -m tests.benchmarks.first_load"""

import os
import tempfile

from playwright.sync_api import sync_playwright

from tests.helpers import serving
from tests.pages.conftest import CHROMIUM

SENT = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"


def main():
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ.update(TABLECOP_HOME=home)
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        for game in ("love-letter", "happy-families"):
            with serving("play", "--camera", "none", "--game", game, "--players", "Ada,Bo,Cy,Di") as table:
                page = browser.new_context().new_page()
                page.goto(table.link)
                page.wait_for_selector(".player")
                page.wait_for_timeout(2000)
                print(f"{game}: {page.evaluate(SENT) / 1000:.0f} kB")


if __name__ == "__main__":
    main()
