"""What a phone downloads to show a match for the first time: python -m tests.benchmarks.first_load"""

import os
import tempfile

from playwright.sync_api import sync_playwright

from tests.helpers import serving
from tests.pages.conftest import CHROMIUM

SENT = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
TABLES = {
    "Love Letter": ("--game", "love-letter"),
    "Happy Families": ("--game", "happy-families"),
    "Happy Families, with the grid of asks": ("--game", "happy-families", "--option", "policeman=phones"),
}


def kilobytes(browser, flags):
    with (
        serving("play", "--camera", "none", "--players", "Ada,Bo,Cy", *flags) as table,
        browser.new_context(viewport={"width": 390, "height": 844}) as phone,
    ):
        (page := phone.new_page()).goto(table.link)
        page.wait_for_selector(".player")
        page.wait_for_timeout(2000)
        return page.evaluate(SENT) / 1000


def main():
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ.update(TABLECOP_HOME=home)
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        for name, flags in TABLES.items():
            print(f"{name}: {kilobytes(browser, flags):.0f} kB")


if __name__ == "__main__":
    main()
