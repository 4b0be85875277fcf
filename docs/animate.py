"""Films the demo for the README, the camera's view beside a phone: python docs/animate.py

It needs the `test` extra, and Chromium on PATH.
"""

import io
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

PHONE, VIEW, MARGIN = (300, 533), (640, 360), 12
SPEED, FRAMES_A_SECOND = 0.5, 2
"""The table is slowed so that screenshots keep up with it."""
PLAYED_AT = 2
"""Times as fast as life."""
LAST_FRAME_MS = 3000


def picture(packed: bytes, size: tuple[int, int]) -> Image.Image:
    return Image.open(io.BytesIO(packed)).convert("RGB").resize(size, Image.Resampling.LANCZOS)


def frames(page: Page, address: str) -> Iterator[Image.Image]:
    """From the first card to the first heart."""
    page.locator(".laid").first.wait_for(timeout=120_000)
    while True:
        began, is_won = time.monotonic(), page.locator(".result").count() > 0
        frame = Image.new("RGB", (VIEW[0] + PHONE[0] + 3 * MARGIN, PHONE[1] + 2 * MARGIN), "#26211c")
        view = page.request.get(f"{address}api/camera.jpg").body()
        frame.paste(picture(view, VIEW), (MARGIN, (frame.height - VIEW[1]) // 2))
        frame.paste(picture(page.screenshot(), PHONE), (VIEW[0] + 2 * MARGIN, MARGIN))
        yield frame
        if is_won:
            return
        page.wait_for_timeout(1000 * max(0, began + 1 / (SPEED * FRAMES_A_SECOND) - time.monotonic()))


def main() -> None:
    flags = "--speed", str(SPEED), "--host", "127.0.0.1", "--port", "0", "--no-browser"
    command = [sys.executable, "-m", "companion", "demo", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as demo, sync_playwright() as playwright:
        try:
            link = next(line for line in demo.stdout or () if line.startswith("http://")).strip()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 360, "height": 640}, reduced_motion="reduce", locale="en")
            page.goto(link)
            first, *rest = frames(page, link.split("?")[0])
        finally:
            demo.terminate()
    durations = [1000 // (FRAMES_A_SECOND * PLAYED_AT)] * len(rest) + [LAST_FRAME_MS]
    path = Path(__file__).with_name("demo.webp")
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, quality=45)


if __name__ == "__main__":
    main()
