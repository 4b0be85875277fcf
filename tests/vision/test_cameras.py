"""Cameras that spoil their picture, and drivers. Windows and macOS are mocks that behave as their docs say."""

import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, islice
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from companion.core.events import Header
from companion.games.seats import Seats, evenly_spaced
from companion.live.watching import views_of, watch
from tests.benchmarks.tables import letter_decks, marble, slate
from tests.cameras import CAMERAS
from vision.capture import cameras, frames, webcams
from vision.capture.corrections import Bands, Upright
from vision.capture.photos import jpeg
from vision.cards.reader import Reader
from vision.synthetic.stage import WEBCAM, Setting, Stage


def noise(seed):
    return np.random.default_rng(seed).integers(100, 112, (120, 160, 3), np.uint8)


@pytest.mark.parametrize(("fault", "deck"), [*((fault, 0) for fault in CAMERAS), ("mirrored", 1)])
def test_a_spoilt_picture_costs_no_card(finder, fault, deck):
    """The second deck's animals look almost the same in a mirror."""
    cards = letter_decks()[deck]
    stage, places = Stage(Setting(), np.random.default_rng(0)), evenly_spaced(3)
    stage.clutter()
    stage.things.append(stage.card(cards.pictures["back"][0], stage.middle, 0))
    plays = [(0, "priest"), (1, "countess"), (2, "handmaid")]

    def lay(player, name):
        seat = stage.on_table(places[player])
        yield from stage.visit(seat, seat, [stage.card(cards.pictures[name][0], seat, stage.facing(seat))])
        yield from stage.wait(2)

    film = ((CAMERAS[fault](frame, t + 8), t) for frame, t in chain(stage.wait(2), *(lay(*play) for play in plays)))
    match = watch(
        views_of(film, Reader(finder, cards)), Header(game="love-letter", players=tuple("ABC")), Seats(places)
    )
    assert [(event.player, event.card) for event in match.events if event.event == "card"] == plays


def test_a_noisy_picture_under_a_steady_lamp_is_left_as_it_is():
    stage, bands = Stage(replace(WEBCAM, surface=slate), np.random.default_rng(0)), Bands()
    assert all(bands.removed(frame) is frame for frame, _ in stage.wait(2))


@pytest.mark.parametrize("turn", [cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_90_COUNTERCLOCKWISE])
def test_a_quarter_turn_is_undone_even_if_an_arm_comes_in_with_it(turn):
    before, upright = marble(np.random.default_rng(0), 1280, 720), Upright()
    after = cv2.line(before.copy(), (0, 700), (500, 400), (170, 180, 210), 90)
    upright.of(before)
    assert np.array_equal(upright.of(cv2.rotate(after, turn)), after)


@pytest.mark.parametrize("has_a_length", [True, False])
def test_a_snapshot_address_is_a_camera(has_a_length):
    class Snapshot(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "image/jpeg")
            asked.add(self.path)
            picture = jpeg(noise(time.monotonic_ns()))
            if has_a_length:
                self.send_header("Content-Length", len(picture))
            self.end_headers()
            self.wfile.write(picture)

    asked = set()
    with ThreadingHTTPServer(("127.0.0.1", 0), Snapshot) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        camera = cameras.Camera(f"http://127.0.0.1:{server.server_port}/snapshot.jpg")
        shots = list(islice(camera.frames(), 6))
        camera.close()
        server.shutdown()
    assert (None in shots, asked) == (False, {"/snapshot.jpg"})


def test_a_phone_whose_video_pauses_is_lost_until_it_moves(monkeypatch):
    monkeypatch.setattr(frames, "_FROZEN_AFTER", 0.1)
    feed, seen = frames.Feed(), []
    for seed in (0, 0, 1):
        feed.push(noise(seed))
        seen.append(next(feed.frames()) is not None)
        time.sleep(0.15)
    assert seen == [True, False, True]


class Driver:
    """Stands in for `cv2.VideoCapture`. Like DirectShow, it never waits, and a new size resets its format."""

    def __init__(self, monkeypatch, system, plugged_in, refusals=0):
        self.opened, self.settings, self.grabs, self._refusals = [], {}, 0, refusals
        self.plug(*plugged_in)
        monkeypatch.setattr(webcams, "sys", SimpleNamespace(platform=system))
        monkeypatch.setattr("cv2_enumerate_cameras.enumerate_cameras", self.list)
        monkeypatch.setattr(cv2, "VideoCapture", self.open)

    def plug(self, *ports):
        self.cameras = [SimpleNamespace(name="Webcam", path=port, index=index) for index, port in enumerate(ports)]

    def list(self, backend):
        self.listed_by = backend
        return self.cameras

    def open(self, *arguments):
        self.opened.append(arguments)
        return self

    def isOpened(self):
        return len(self.opened) > self._refusals

    def set(self, name, value):
        if name == cv2.CAP_PROP_FRAME_WIDTH:
            self.settings.pop(cv2.CAP_PROP_FOURCC, None)
        self.settings[name] = value

    def get(self, name):
        return self.settings.get(name, -1)

    def grab(self):
        self.grabs += 1
        return True

    def retrieve(self):
        return True, noise(self.grabs)

    def release(self):
        pass


def test_on_windows_one_back_end_lists_and_opens_in_mjpg_and_the_loop_rests(monkeypatch):
    driver = Driver(monkeypatch, "win32", ["usb1"])
    camera = cameras.Camera("webcam")
    list(islice(camera.frames(), 5))
    camera.close()
    assert (driver.listed_by, driver.opened) == (cv2.CAP_DSHOW, [(0, cv2.CAP_DSHOW)])
    assert driver.settings[cv2.CAP_PROP_FOURCC] == webcams.MJPG
    assert driver.grabs < 500


def test_on_a_mac_it_waits_for_permission_and_says_why(monkeypatch):
    Driver(monkeypatch, "darwin", ["usb1"], refusals=3)
    monkeypatch.setattr(webcams, "time", SimpleNamespace(sleep=lambda seconds: None))
    said = []
    assert (webcams.open_webcam("0", lambda: said.append("waiting")).isOpened(), said) == (True, ["waiting"])


def test_a_twin_keeps_its_name_when_either_is_replugged(monkeypatch):
    driver = Driver(monkeypatch, "win32", ["usb1", "usb2"])
    second = list(webcams.webcams())[1]
    for ports, index in ((["usb2"], 0), (["usb2", "usb1"], 0), (["usb1"], None)):
        driver.plug(*ports)
        assert webcams.index_of(second) == index


def test_a_link_to_a_device_is_that_webcam(monkeypatch):
    monkeypatch.setattr(webcams.Path, "resolve", lambda path: webcams.Path("/dev/video4"))
    assert webcams.index_of("/dev/v4l/by-id/usb-Webcam-video-index0") == 4


def test_focus_and_exposure_are_locked_once_settled_and_freed_in_another_light(monkeypatch):
    settings, seen = webcams.Settings(driver := Driver(monkeypatch, "linux", []), 0), []
    for level, t in ((100, 1), (100, 5), (110, 6), (40, 7), (90, 12)):
        settings.see(level, t)
        seen.append(driver.settings.get(cv2.CAP_PROP_AUTO_EXPOSURE))
    settings.unlock()
    assert (seen, driver.settings[cv2.CAP_PROP_AUTOFOCUS]) == ([None, 1, 1, 3, 1], 1)


def test_a_lock_that_changes_the_picture_is_given_up_for_good(monkeypatch):
    """This driver's manual mode goes back to an exposure that it has stored."""
    settings, levels = webcams.Settings(driver := Driver(monkeypatch, "linux", []), 0), []
    for t in np.arange(0, 60, 0.1):
        levels.append(75 if driver.settings.get(cv2.CAP_PROP_AUTO_EXPOSURE) == 1 else 100)
        settings.see(levels[-1], t)
    assert np.count_nonzero(np.diff(levels)) == 2


def test_a_focus_that_was_set_by_hand_is_left_as_it_was_found(monkeypatch):
    settings = webcams.Settings(driver := Driver(monkeypatch, "linux", []), 0)
    driver.settings |= (found := {cv2.CAP_PROP_AUTOFOCUS: 0, cv2.CAP_PROP_AUTO_EXPOSURE: 2})
    settings.see(100, 5)
    settings.unlock()
    assert driver.settings == found


def test_a_network_camera_is_decoded_on_one_thread(monkeypatch):
    driver = Driver(monkeypatch, "linux", [])
    cameras.snapshot("rtsp://127.0.0.1/stream")
    [(_, _, settings)] = driver.opened
    assert dict(zip(settings[::2], settings[1::2], strict=True))[cv2.CAP_PROP_N_THREADS] == 1


def test_no_frame_is_dropped_for_windows_coarse_clock(monkeypatch):
    driver = Driver(monkeypatch, "win32", ["usb1"])
    # Fifteen frames a second, of which a clock that ticks every 15.6 ms would call a third too early.
    clock = SimpleNamespace(perf_counter=lambda: driver.grabs / 15, sleep=lambda _: None)
    clock.monotonic = lambda: clock.perf_counter() // 0.0156 * 0.0156
    monkeypatch.setattr(cameras, "time", clock)
    monkeypatch.setattr(cameras.Camera, "_read_in_background", lambda *_: None)
    camera, pushed = cameras.Camera("0"), []
    camera.push, camera._changed_at = pushed.append, np.inf
    monkeypatch.setattr(driver, "grab", lambda: Driver.grab(driver) and driver.grabs <= 61)
    camera._until_it_ends(driver, 0)
    assert len(pushed) == 60


def test_opencv_keeps_to_one_thread_whatever_the_system_makes_of_its_variable():
    assert cv2.getNumThreads() == 1
