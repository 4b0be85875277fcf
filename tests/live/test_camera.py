"""A live camera, served by a mock on this machine's loopback."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, count
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from companion.core.store import Store
from companion.decks.shelf import locate, save_deck
from companion.games.catalog import GAMES
from companion.games.happy_families.film import lay_out
from companion.live import seeing
from companion.live.setup import Setup
from tests.benchmarks.tables import letter_decks
from tests.helpers import ask, card, run
from tests.sessions import OpenSession
from vision.capture.cameras import Camera
from vision.capture.frames import FRAME_GAP, Feed, Recording
from vision.capture.photos import jpeg
from vision.cards.deck import load_deck
from vision.synthetic.stage import Setting, Stage


def until(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def webcam():
    class Stream(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if server.plugged_in else 404)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            server.opened += 1
            for number in range(3000):
                grain = np.random.default_rng(0 if server.frozen else number).integers(
                    100, 112, (120, 160, 3), np.uint8
                )
                if not server.plugged_in:
                    return
                self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg(grain) + b"\r\n")
                time.sleep(0.02)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Stream) as server:
        server.plugged_in, server.frozen, server.opened = True, False, 0
        server.handle_error = lambda *arguments: None
        server.address = f"http://127.0.0.1:{server.server_port}/video"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.plugged_in = False
        server.shutdown()


@pytest.mark.parametrize("fault", [{"plugged_in": False}, {"frozen": True}])
def test_a_lost_camera_is_reported_and_reopened_while_play_goes_on(session, phone, webcam, monkeypatch, fault):
    for name, seconds in (("frames._LOST_AFTER", 0.4), ("frames._FROZEN_AFTER", 0.4), ("cameras._REOPEN_EVERY", 1)):
        monkeypatch.setattr(f"vision.capture.{name}", seconds)
    session.camera.use_source("webcam", Camera(webcam.address))
    until(lambda: phone.state()["camera"]["status"] == "watching")
    vars(webcam).update(fault)
    until(lambda: phone.state()["camera"]["status"] == "lost")
    assert phone.tell(card(0, "priest")).is_success
    webcam.plugged_in, webcam.frozen = True, False
    until(lambda: phone.state()["camera"]["status"] == "watching")
    assert (webcam.opened > 1) == ("plugged_in" in fault)


def test_the_camera_that_play_was_given_can_be_chosen_again(session, phone, webcam):
    session.camera.given = {"the porch": webcam.address}
    for name in ("phone", phone.get("/api/cameras").json()[-1]):
        assert phone.put("/api/camera", json={"name": name}).is_success
    until(lambda: phone.state()["camera"]["status"] == "watching")


class Table:
    """A drawn table whose frames go straight to the session."""

    def __init__(self, session, deck):
        self.stage, self.deck = Stage(Setting(), np.random.default_rng(0)), deck
        self.seats = [self.stage.on_table(place) for place in session.seats.places]
        self.stage.things.append(self.stage.card(deck.pictures["back"][0], self.stage.middle, 0))
        self.restart(session)

    def restart(self, session):
        self.session = session
        session.evening.now = lambda: round(self.stage.t, 2)
        self.show(self.stage.wait(0.3))

    def show(self, frames, spoil=lambda frame: frame):
        for frame, t in chain(frames, self.stage.wait(1.7)):
            self.session.camera.see(spoil(frame), t)

    def thing(self, player, name, along=0):
        return self.stage.card(
            self.deck.pictures[name][0], self.seats[player] + (along, 0), self.stage.facing(self.seats[player])
        )

    def lay(self, player, name, along=0):
        thing = self.thing(player, name, along)
        self.show(self.stage.visit(self.seats[player], thing.at, [thing]))
        return thing


def cards(session):
    return [(event.player, event.card) for event in session.match.events if event.event == "card"]


def test_a_slow_computer_looks_less_often_and_says_so_until_it_is_quick_again(session, phone, court, monkeypatch):
    table, clock = Table(session, court), SimpleNamespace()
    session.camera.source = feed = Feed()
    monkeypatch.setattr("companion.live.camera_loop.time", clock)
    waving = table.stage.card(court.pictures["back"][0], table.stage.middle, 0)
    for seconds_a_look, looks, slow in ((2, 10, False), (0.3, 30, True), (0.15, 40, True), (0.03, 25, False)):
        clock.perf_counter = count(0, seconds_a_look).__next__
        for look in range(looks):
            waving.at = table.seats[look % 3]
            session.camera.see(*table.stage.shoot([waving]))
        assert ("slow" in phone.state()["camera"]["advice"], feed.gap > FRAME_GAP) == (slow, slow)


def test_a_reader_that_is_busy_gets_the_newest_frame_next():
    feed = Feed()
    for level in range(50):
        feed.push(np.full((48, 64, 3), level, np.uint8))
    assert next(feed.frames())[0].max() == 49


def test_a_restart_does_not_count_the_table_again_and_offers_what_it_missed(session, court, home, finder):
    table = Table(session, court)
    table.lay(0, "priest")
    table.stage.things.append(table.thing(1, "handmaid"))
    resumed = OpenSession(Store(home), finder)
    resumed.resume()
    table.restart(resumed)
    table.show(())  # Nothing is asked until the whole table has been read.
    assert cards(resumed) == [(0, "priest")]
    [repair] = resumed.evening.estimator.repairs
    resumed.change(seeing.answer, repair.id, True)
    table.lay(2, "guard")
    assert (cards(resumed), resumed.match.referee.rounds[0].calls) == (
        [(0, "priest"), (1, "handmaid"), (2, "guard")],
        [],
    )


def test_a_call_shows_pictures_and_names_nobody_until_confirmed(session, phone, court):
    table = Table(session, court)
    table.lay(0, "prince")
    table.lay(0, "countess", 35)
    table.show(())  # A call waits until whatever may lie under the card has been read.
    [call] = phone.state()["match"]["round"]["calls"]
    assert (call["doubt"], "players" in call, "text" in call) == ("camera", False, False)
    assert [phone.get(f"/api/pictures/{one['picture']}").status_code for one in call["evidence"]] == [200, 200]
    phone.tell({"event": "confirm"}, about=call["about"])
    assert "Countess" in phone.state()["match"]["round"]["calls"][0]["text"]


def test_a_card_taken_back_and_played_later_counts_once(session, phone, court):
    table = Table(session, court)
    table.lay(0, "priest")
    early = table.lay(2, "handmaid")
    phone.tell({"event": "ruling", "choice": "take-back"}, about=phone.timeline()[-1]["id"])
    table.show(table.stage.visit(table.seats[2], early.at, take=[early]))
    table.lay(1, "countess")
    table.lay(2, "handmaid", 12)
    played = phone.state()["match"]["round"]
    assert ([[one["card"] for one in pile] for pile in played["piles"]], len(played["calls"])) == (
        [["priest"], ["countess"], ["handmaid"]],
        1,
    )


def test_a_card_entered_by_hand_is_not_counted_again(session, phone, court):
    table = Table(session, court)
    phone.tell(card(0, "priest"))
    table.lay(0, "priest")
    assert cards(session) == [(0, "priest")]


def test_a_correction_can_teach_the_deck_until_it_is_undone(session, phone, court, home):
    table = Table(session, court)
    table.lay(0, "priest")
    phone.put(f"/api/events/{phone.timeline()[-1]['id']}", json={"event": card(0, "baron"), "learn": True})
    table.show([])
    assert (len(session.snapshot.setup.files()["baron"]), session.camera.reader.namer.cards[-1]) == (2, "baron")
    phone.post("/api/undo", json={"version": phone.state()["match"]["version"]})
    assert (len(session.snapshot.setup.files()["baron"]), session.camera.reader.namer.cards.count("baron")) == (1, 1)
    table.show(table.stage.wait(2))
    table.lay(1, "handmaid")
    assert cards(session) == [(0, "priest"), (1, "handmaid")]


def test_one_pile_for_all_is_noticed_and_each_card_goes_to_its_arm(session, court):
    table, plays = Table(session, court), [(2, "prince"), (1, "guard"), (0, "handmaid"), (1, "priest")]
    for turn, (player, name) in enumerate(plays):
        thing = table.stage.card(court.pictures[name][0], table.stage.middle + (130, 0), turn)
        table.show(table.stage.visit(table.seats[player], thing.at, [thing]))
    assert (cards(session), session.match.referee.running.calls) == (plays, [])


@pytest.mark.parametrize(
    "names", [("priest", "countess", "handmaid"), ("guard", "king", "baron"), ("prince", "baron", "princess")]
)
def test_cards_of_the_first_design_are_read_with_no_step(session, phone, names):
    table, plays = Table(session, load_deck(locate("court-first"))), list(enumerate(names))
    for play in plays:
        table.lay(*play)
    assert (cards(session), phone.state()["setup"]["deck"]) == (plays, "court-first")


@pytest.mark.parametrize("taught", [True, False])
def test_another_deck_is_changed_to_or_offered_to_be_taught(session, phone, home, taught):
    deck = letter_decks()[1]
    if taught:
        save_deck(
            home / "decks" / "Ours", GAMES["love-letter"], [(card, some[0]) for card, some in deck.pictures.items()]
        )
    table, plays = Table(session, deck), [(0, "priest"), (1, "countess"), (2, "handmaid"), (0, "king")]
    for turn, play in enumerate(plays[: 2 if taught else 4]):
        table.lay(*play, along=110 * (turn > 2))
    state = phone.state()
    assert (state["setup"]["deck"], "untaught" in state["camera"]["advice"]) == (
        ("Ours", False) if taught else ("court", True)
    )
    assert cards(session) == plays[: 2 * taught]


def test_phones_never_see_a_card_held_up_and_a_report_replays(session, phone, court, home, tmp_path):
    stage = Stage(Setting(), np.random.default_rng(0))
    seat = stage.on_table(session.seats.places[0])
    priest, secret = (
        stage.card(court.pictures["priest"][0], seat, 0),
        stage.card(court.pictures["princess"][0], seat + (230, -40), 0),
    )
    film = [
        *stage.wait(0.5),
        *stage.visit(seat, seat, [priest]),
        *stage.wait(1),
        *list(stage.hold_up(seat, secret, 5))[:-5],
    ]
    session.camera.use_source("film", Recording(iter(film), speed=50))
    until(lambda: session.camera.status == "ended")
    view = cv2.imdecode(np.frombuffer(phone.get("/api/camera.jpg").content, np.uint8), cv2.IMREAD_COLOR)
    assert "princess" in [one.card for one in session.camera.reader.read_photo(film[-1][0])]
    assert ([one.card for one in session.camera.reader.read_photo(view)], cards(session)) == (
        ["priest"],
        [(0, "priest")],
    )
    report = home / "misreads" / phone.post("/api/misread").json()["file"]
    assert run("watch", report, "--record", tmp_path / "again.jsonl").returncode == 0
    assert '"card": "priest"' in (tmp_path / "again.jsonl").read_text()


def test_a_report_in_whose_video_no_card_lands_replays_from_the_record_so_far(session, phone, court, home):
    table = Table(session, court)
    table.lay(0, "princess")
    table.show(table.stage.wait(21))
    report = home / "misreads" / phone.post("/api/misread").json()["file"]
    assert "Ada: princess" in run("watch", report).stdout
    done = run("watch", report, "--players", "Ada,Bo,Cy")
    assert (done.returncode, "Nothing new was read" in done.stdout, "Round 1" in done.stdout) == (0, True, True)


def test_a_family_is_seen_live_and_untold_asks_leave_a_gap(session, phone, animals):
    session.start(Setup(game="happy-families", players=["Ada", "Bo", "Cy"]))
    table = Table(session, animals)
    phone.tell(ask(1, 2, "owl/son", False))
    bears = lay_out(table.stage, animals, animals.cards[:6], "row", table.seats[0], 0)
    table.show(table.stage.visit(table.seats[0], table.seats[0], bears))
    assert [entry["event"]["event"] for entry in phone.timeline()] == ["round", "ask", "gap", "family"]
    assert phone.state()["match"]["scores"] == [1, 0, 0]


def test_trial_cards_find_the_seats_and_are_not_played(session, phone, court):
    table, setup = Table(session, court), {"players": ["Ada", "Bo"]}
    phone.delete("/api/match")
    phone.put("/api/setup", json=setup)
    trials = [table.lay(1, "guard"), table.lay(2, "king")]
    seats = phone.state()["seats"]
    assert np.array(seats) * (1280, 720) == pytest.approx(np.array(table.seats[1:]), abs=8)
    phone.post("/api/match", json=setup | {"seats": seats})
    for seat, thing in zip(table.seats[1:], trials, strict=True):
        table.show(table.stage.visit(seat, thing.at, take=[thing]))
    table.show(table.stage.wait(2))  # They shuffle.
    table.lay(2, "guard")
    assert [event.event for event in session.match.events] == ["round", "card"]
