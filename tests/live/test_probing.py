"""No phone can find a hidden card out by trying, and secrecy holds up no honest work."""

import json
import re
import time

import numpy as np
import pytest

from companion.core.record import parse
from companion.games.catalog import start_referee
from companion.live import seating, seeing
from companion.live.exports import STILL_IN_PLAY
from companion.live.setup import Setup
from tests.helpers import END, adjust, ask, card, play, ruling
from tests.live.conftest import app_of, phone_at
from tests.live.test_policeman import answer
from tests.sessions import OpenSession
from vision.capture.photos import read_photo


@pytest.fixture
def clock(monkeypatch):
    def wait(seconds, which="monotonic"):
        real = getattr(time, which)
        monkeypatch.setattr(time, which, lambda: real() + seconds)

    return wait


@pytest.mark.parametrize("role", ["0", "policeman"])
def test_whoever_takes_a_seat_gets_the_same_reply_to_every_card(session, join, role):
    ada, bo, replies = join(), join(), set()
    for name in ("guard", "king", "princess"):
        session.start(Setup(players=["Ada", "Bo", "Cy"]))
        ada.delete("/api/role/0")
        ada.sit(0).show(0, "king")
        bo.delete("/api/role/0")
        replies.add((bo.sit(role).show(0, name).status_code, json.dumps([bo.calls(), bo.me().get("calls")])))
    assert len(replies) == 1
    assert bo.match()["notes"] == [
        "Ada's cards now come from another phone, so the referee has forgotten this round's other hands."
    ]


def test_two_phones_cannot_take_turns_to_try_cards_as_their_own(join):
    join().sit(0).show(0, "princess")
    for name in ("king", "princess"):
        (phone := join()).delete("/api/role/1")
        phone.sit(1).show(1, name)
    assert phone.calls() == []


@pytest.mark.parametrize("role", [None, "policeman"])
def test_a_guard_gets_one_verdict_and_the_hand_is_asked_for_again(join, role):
    (bo := join().sit(1)).post("/api/hand/card", json={"card": "princess"})
    other = join().sit(role) if role else join()
    assert other.enter(play(0, "guard", 1, "king"))["round"]["now"]["verdict"]["hit"] is False
    assert "has forgotten" in other.undo()["notes"][0]
    assert (bo.me()["hands"], bo.me()["owes"]) == ({}, None if role else "new")
    assert other.enter(play(0, "guard", 1, "princess"))["round"]["now"]["verdict"] is None
    bo.undo()
    bo.show(1, "princess")
    assert other.enter(play(0, "guard", 1, "princess"))["round"]["now"]["verdict"]["hit"] is True


def test_asks_that_are_undone_get_no_second_verdict(session, join):
    session.start(Setup(game="happy-families", players=["Ada", "Bo"]))
    join().sit(1).show(1, "fox/son", "owl/son")
    (other := join().sit("policeman")).enter(ask(0, 1, "pig/son", False))
    other.undo()
    other.enter(ask(0, 1, "fox/son", False))
    assert (other.calls(), other.me()["calls"]) == ([], [])
    assert other.tell(ask(1, 0, "fox/uncle", False)).json()["key"] == "error.not_in_deck"


def test_a_call_that_was_made_stays_and_the_record_replays_as_the_table_heard_it(join, phone, clock):
    join().sit(0).show(0, "countess", "king")
    join().sit(1).show(1, "baron")
    phone.enter(play(0, "king", 2), card(1, "priest"))
    phone.undo()
    phone.enter(card(1, "guard"), card(2, "handmaid"), card(0, "handmaid"), card(1, "priest"))
    assert phone.calls() == [("countess", [0])]
    phone.delete("/api/match")
    clock(STILL_IN_PLAY, "time")
    calls = parse(phone.export(1).encode(), start_referee)[0].rounds[0].calls
    assert [(call.rule, call.players) for call in calls] == [("countess", [0])]


def test_nobody_escapes_a_call_by_undoing_their_own_play(join):
    (ada := join().sit(0)).show(0, "countess", "king")
    ada.enter(play(0, "king", 1))
    ada.undo()
    ada.enter(play(0, "king", 1))
    assert ada.calls() == [("countess", [0])]


def test_a_call_that_rests_on_another_phones_hand_goes_to_the_table_and_not_to_the_policeman_first(join, phone):
    join().sit(0).show(0, "countess", "king")
    desk = join().sit("policeman")
    phone.enter(play(0, "king", 1))
    assert (phone.calls(), desk.me()["calls"]) == ([("countess", [0])], [])


@pytest.fixture
def cheated(join, phone):
    """The desk has seen Ada keep the Countess."""
    answer(desk := join().sit("policeman"), "countess", "guard", "priest", "king")
    phone.enter(play(0, "king", 1))
    return desk


def test_a_call_that_is_let_go_leaves_no_trace(cheated, phone, join, clock):
    before, [call] = phone.state(), cheated.me()["calls"]
    assert cheated.tell({"event": "ruling", "choice": "play-on"}, about=call["about"]).is_success
    assert (phone.state(), cheated.me()["calls"]) == (before, [])
    phone.delete("/api/role/policeman")
    seen = [phone.sit("policeman").get(f"/api/{path}").text for path in ("state", "timeline?rounds=1", "matches/1")]
    phone.delete("/api/match")
    clock(STILL_IN_PLAY, "time")
    seen += [phone.get("/api/matches/1").text, phone.export(1)]
    assert not any(re.search(r"play-on|ruling|let go|kept the Countess", text) for text in seen)
    assert parse(phone.export(1).encode(), start_referee)[0].rounds[0].calls == []


def test_a_call_that_was_let_go_by_a_slip_can_still_be_made_and_no_player_can_let_one_go(cheated, phone):
    cheated.tell({"event": "ruling", "choice": "play-on"}, about=cheated.me()["calls"][0]["about"])
    cheated.tell({"event": "confirm"}, about=cheated.me()["let_go"])
    assert phone.calls() == [("countess", [0])]
    cheated.put("/api/role", json={"role": None})
    phone.enter(card(0, "guard") | {"tablecop marks": ["let go"]})
    assert len(phone.calls()) == 2


@pytest.mark.parametrize("restart", [False, True])
def test_a_policeman_who_has_gone_holds_up_no_call(session, cheated, phone, finder, clock, restart):
    if restart:
        phone = phone_at(app_of(session := OpenSession(session.store, finder).resume()))
    session.tick()
    assert phone.calls() == []
    clock(seating.GONE_AFTER + 1)
    session.tick()
    assert (phone.calls(), phone.match()["policeman"]) == ([("countess", [0])], None)


def test_a_policeman_whose_page_is_open_may_take_their_time(session, cheated, phone, clock):
    clock(seating.GONE_AFTER + 1)
    cheated.get("/api/here")
    session.tick()
    assert phone.calls() == []


@pytest.mark.parametrize("way", ["rematch", "new match", "resume"])
def test_the_policemans_part_ends_with_its_match(session, join, phone, way):
    session.start(Setup(players=["Ada", "Bo"]))
    desk = join().sit("policeman")
    phone.enter(adjust(0, 9))
    if way == "new match":
        phone.delete("/api/match")
        phone.post("/api/match", json={"game": "happy-families", "players": ["Ada", "Bo"]})
    else:
        phone.post("/api/rematch", json={"match": 2}) if way == "rematch" else phone.post("/api/matches/1/resume")
    assert (phone.match()["policeman"], desk.me()["role"]) == (None, None)


def test_the_live_picture_shows_on_request_after_every_screen_has_warned(session, phone, join, finder, clock):
    def sees():
        session.tick()
        return join().state()["camera"]["picture"], read_photo(phone.get("/api/camera.jpg").content)[0].max() > 0

    phone.delete("/api/match")
    phone = phone_at(app_of(restarted := OpenSession(session.store, finder)))
    assert restarted.snapshot.picture == "discreet"
    phone = join()
    session.camera.frame, session.camera.table = np.full((90, 160, 3), 255, np.uint8), np.zeros((90, 160, 3), np.uint8)
    phone.put("/api/camera/live", json={"on": True})
    assert sees() == ("warning", False)
    clock(seeing.WARNING)
    assert (sees(), phone.post("/api/teaching/view").status_code) == (("live", True), 200)
    phone.post("/api/match", json={"players": ["Ada", "Bo"]})
    assert sees() == ("discreet", False)


def test_the_agreement_to_a_reveal_outlasts_a_restart(session, join, finder):
    (ada := join().sit(0)).show(0, "king", "priest")
    ada.enter(card(0, "priest"), END)
    ada.put("/api/reveal", json={"player": 0})
    other = phone_at(app_of(OpenSession(session.store, finder).resume()))
    assert sorted(other.get("/api/reveal").json()["steps"][0]["hands"]["0"]) == ["king", "priest"]


def test_a_challenge_of_a_play_that_was_let_go_ends_like_that_of_an_honest_one(cheated, phone):
    about = cheated.me()["calls"][0]["about"]
    cheated.tell({"event": "ruling", "choice": "play-on"}, about=about)
    phone.tell({"event": "challenge"}, about=about)
    assert (phone.match()["round"]["check"]["outcome"], phone.calls()) == ("fair", [])


@pytest.mark.parametrize(
    ("choice", "then"),
    [
        ("out", [card(0, "countess", "discard"), card(1, "priest"), card(2, "handmaid"), card(1, "handmaid")]),
        ("take-back", [card(0, "countess"), card(1, "priest"), card(2, "handmaid"), card(0, "handmaid")]),
    ],
)
def test_a_ruling_stands_in_an_export_that_lacks_the_hand_behind_it(join, phone, choice, then):
    (ada := join().sit(0)).show(0, "countess", "king")
    ada.enter(card(0, "king"))
    ada.rule(choice)
    live = ada.enter(*then)["round"]
    [played] = parse(phone.export().encode(), start_referee)[0].rounds
    assert (played.calls, played.now().written()["out"], played.now().turn) == (
        [],
        live["now"]["out"],
        live["now"]["turn"],
    )


def test_no_phone_puts_a_player_out_with_a_ruling_that_needs_no_call(session, join):
    session.start(Setup(players=["Ada", "Bo", "Cy"]))
    match = join().enter(play(0, "handmaid"), ruling(3, "out", player=1, stands=True))
    assert match["round"]["now"]["out"] == []
