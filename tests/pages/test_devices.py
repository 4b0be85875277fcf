"""Cameras, old browsers and phones that lock. What other devices do is mocked from their documentation."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.benchmarks.first_load import TABLES, kilobytes
from tests.helpers import serving, write_video
from tests.pages.taps import address, choose, menu, state_of, tap
from vision.synthetic.stage import Setting, Stage

SPARE_PHONE = "play", "--camera", "phone", "--players", "Ada,Bo,Cy"
COUNT_CANVASES = """window.canvases = 0; const make = document.createElement.bind(document);
  document.createElement = (tag) => ((canvases += tag === "canvas"), make(tag)); 0"""


def spare_phone(open_phone, table):
    link = next(line for line in table.stdout if line.startswith("https://")).strip()
    return open_phone(link, ignore_https_errors=True)


@pytest.mark.parametrize("table", TABLES)
def test_a_phones_first_load_is_under_500_kb(browser, table):
    assert 50 < kilobytes(browser, TABLES[table]) < 500


def test_a_browser_that_is_too_old_is_told_so(open_phone):
    def as_if_unsupported(route):
        answer = route.fetch()
        route.fulfill(response=answer, body=answer.text().replace("(aspect-ratio: 1)", "(unheard-of: 1)"))

    with serving("play", "--camera", "none") as table:
        page = open_phone(table.link)
        expect(page.get_by_text("Which box do you have?")).to_be_visible()
        expect(notice := page.get_by_text("This browser is too old")).to_be_hidden()
        page.route("**/style.css", as_if_unsupported)
        page.route("**/main.js", lambda route: route.abort())
        page.reload()
        expect(notice).to_be_visible()


def test_names_stay_off_the_piles_and_a_lost_camera_shows_no_old_picture(open_phone, look):
    with serving(*SPARE_PHONE) as table:
        page, camera = open_phone(table.link), spare_phone(open_phone, table)
        expect(page.get_by_text("The spare phone is not the camera yet")).to_be_visible()
        expect(page.get_by_text("cable")).to_have_count(0)
        # A real computer is slow to list its webcams, and the sheet must follow the camera all the same.
        page.route("**/api/cameras?*", lambda route: (page.wait_for_timeout(600), route.continue_()))
        menu(page, "Camera")
        expect(page.locator("dialog").get_by_text("The spare phone is not the camera yet")).to_be_visible()
        tap(camera, "Start the camera")
        tap(page, "Show the live picture")
        expect(picture := page.get_by_role("img", name="What the camera sees")).to_have_js_property("naturalWidth", 960)
        look(page, "camera-view")
        view, labels = picture.bounding_box(), [one.bounding_box() for one in page.locator(".seat-name").all()]
        assert len(labels) == 3
        assert all(box["y"] + box["height"] <= view["y"] or box["y"] >= view["y"] + view["height"] for box in labels)
        camera.close()
        expect(page.locator("dialog").get_by_text("No picture from the spare phone")).to_be_visible()
        expect(picture).to_be_hidden()
        assert page.request.get(address(page, "camera.jpg")).status == 404


def test_a_camera_phone_keeps_one_canvas_gives_up_a_stalled_frame_and_says_if_it_may_lock(open_phone):
    with serving(*SPARE_PHONE) as table:
        camera = spare_phone(open_phone, table)
        expect(camera.get_by_text("Start the camera")).to_be_visible()
        camera.evaluate(f"navigator.wakeLock.request = () => Promise.reject(new Error()); {COUNT_CANVASES}")
        camera.route("**/api/camera/frame*", lambda route: None, times=1)
        tap(camera, "Start the camera")
        for _ in range(5):
            camera.wait_for_event("response", lambda answer: "camera/frame" in answer.url and answer.ok)
        expect(camera.get_by_text("This phone may lock itself")).to_be_visible()
        assert camera.evaluate("canvases") == 0


def test_a_hole_card_phone_keeps_its_settings_on_https_and_is_back_after_a_restart(open_phone):
    flags = "play", "--camera", "none", "--players", "Ada,Bo"
    with serving(*flags) as table:
        page = open_phone("about:blank", ignore_https_errors=True)
        # The loopback counts as secure, where a phone's Wi-Fi does not.
        page.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: location.protocol > 'http:' })")
        page.goto(table.link)
        tap(page, "Menu")
        page.get_by_label("not yet seen").check()
        tap(page, "Hole-card camera")
        tap(page, "Ada")
        tap(page, "Use it")
        page.wait_for_url("https://**")
        expect(page.locator(".unseen")).to_be_visible()
        tap(page, "Start the camera")
        expect(page.get_by_role("button", name="Hold to peek")).to_be_visible()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    with serving(*flags, port=table.port):
        expect(page.get_by_text("Reconnecting")).to_have_count(0)
        assert state_of(page)["me"]["role"] == "0"


def test_a_video_plays_on_when_it_is_chosen_again(open_phone, tmp_path):
    video = write_video(tmp_path / "table.mp4", Stage(Setting(), np.random.default_rng(0)).wait(20))
    with serving("play", "--camera", video, "--players", "Ada,Bo") as table:
        page = open_phone(table.link)
        menu(page, "Camera")
        for camera, status in (("None: enter cards by hand", "No camera"), ("table.mp4", "Watching")):
            choose(page, camera)
            expect(page.locator(".status")).to_have_text(status)
        expect(page.locator("#toast")).to_be_empty()


@pytest.mark.parametrize(("locale", "said"), [("en", "A head start is a whole number"), ("it", "Un vantaggio è un")])
def test_a_refusal_is_a_sentence(open_phone, locale, said):
    with serving("play", "--camera", "none") as table:
        page = open_phone(table.link, locale=locale)
        for onward in (page.locator(".box").last, page.locator(".onward .primary")):
            heading = page.locator("#page h2").inner_text()
            onward.click()
            expect(page.locator("#page h2")).not_to_have_text(heading)
        page.locator("summary").click()
        page.locator("input[type=number]").first.fill("1.5")
        page.locator(".onward .primary").click()
        expect(page.locator("#toast")).to_contain_text(said)
        expect(page.locator("#toast")).to_contain_text("99.")
