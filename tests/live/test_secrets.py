import re
import time
from random import Random

import numpy as np
import pytest

from companion.core.record import parse
from companion.games.catalog import start_referee
from companion.live.exports import STILL_IN_PLAY
from companion.live.setup import Setup
from tests.helpers import DEAL, DRAW, END, adjust, card, hand, photo_of, play
from vision.capture.photos import jpeg, read_photo


def everything_seen_by(phone):
    match = phone.state()["match"]["id"]
    paths = ["state", f"matches/{match}", f"matches/{match}?events=3", f"matches/{match}/record"]
    text = "".join(phone.get(f"/api/{path}").text for path in paths)
    return re.sub(r'"(id|version|edits|revision|history|t|started)": ?[^,}]+', "", text)


def test_what_another_seat_gets_is_the_same_whatever_the_hidden_card(session, join):
    ada, bo, seen = join(), join(), set()
    for secret in ("priest", "princess", "guard"):
        session.start(Setup(players=["Ada", "Bo", "Cy"], options={"checks": "full"}))
        ada.sit(0).show(0, secret, "baron")
        bo.sit(1).tell(card(0, "baron"))
        seen.add(everything_seen_by(bo))
        assert ada.state()["me"]["hands"]["0"]["cards"] == [secret, "baron"]
    assert len(seen) == 1


def test_only_a_seats_own_phone_or_the_policeman_shows_its_hand(join):
    ada, bo, policeman = join().sit(0), join().sit(1), join().sit("policeman")
    assert [phone.show(0, "king").status_code for phone in (bo, ada, policeman)] == [403, 200, 200]
    assert bo.tell(hand(0, "king")).status_code == 400
    assert bo.put("/api/role", json={"role": "0"}).status_code == 400


def test_taking_over_a_seat_does_not_reveal_what_it_showed(join):
    join().sit(0).show(0, "king")
    other = join()
    other.delete("/api/role/0")
    assert other.sit(0).state()["me"]["hands"] == {}


def test_the_warning_goes_to_the_players_own_phone(join):
    ada, bo = join().sit(0), join().sit(1)
    ada.show(0, "countess", "king")
    assert ada.state()["me"]["hands"]["0"]["warning"] == "You must play the Countess."
    assert "must play" not in bo.get("/api/state").text
    bo.tell(play(0, "king", 1))
    assert [call["rule"] for call in bo.state()["match"]["round"]["calls"]] == ["countess"]


def test_a_photographed_hand_is_a_fact_and_a_tapped_one_a_claim(session, join, court):
    ada = join().sit(0)
    photo = jpeg(photo_of(court, [["countess", "prince"]], length=520)[0])
    cards = ada.post("/api/hand/photo", content=photo).json()["cards"]
    assert sorted(cards) == ["countess", "prince"]
    ada.show(0, *cards)
    ada.show(0, *cards)
    assert [event.tapped for event in session.match.events[1:]] == [None, True]


def test_a_hand_is_exported_to_others_only_long_after_its_match_is_left(join, monkeypatch):
    ada, bo = join().sit(0), join()
    ada.show(0, "king")
    ada.enter(card(0, "priest"), END, card(0, "guard"))
    assert ('"king"' in ada.export(), '"king"' in bo.export()) == (True, False)
    bo.delete("/api/match")
    assert '"king"' not in bo.export(1)
    later = time.time() + STILL_IN_PLAY
    monkeypatch.setattr(time, "time", lambda: later)
    assert '"king"' in bo.export(1)


def test_an_export_without_the_hands_has_the_same_score(join):
    ada, bo = join().sit(0), join()
    ada.show(0, "countess", "king")
    bo.enter(play(0, "king", 1))
    bo.rule("out")
    assert bo.enter(play(1, "princess"), END)["scores"] == [0, 0, 1]
    assert parse(bo.export().encode(), start_referee)[0].standing().scores == [0, 0, 1]


def attempts(rng, phone):
    """Everything that another phone can do, short of naming cards to see which are called."""
    match = phone.match() or {"id": 1, "version": ""}
    entry = rng.choice(phone.get(f"/api/matches/{match['id']}").json()["timeline"] or [{"id": "none"}])["id"]
    events = [DEAL, END, END | {"abandoned": True}, card(1, "guard"), adjust(1, 9), {"event": "answer", "winners": [1]}]
    return [
        *(("POST", "events", {"event": event, "after": rng.choice([None, None, entry])}) for event in events),
        ("POST", "undo", {"version": match["version"]}),
        ("DELETE", "match", None),
        ("POST", "match", {"players": ["Ada", "Bo", "Cy"]}),
        ("PUT", "setup", {"players": ["Bo", "Ada"]}),
        ("POST", "rematch", {"match": match["id"]}),
        ("PUT", "players", {"players": rng.sample(["Ada", "Bo", "Cy", "Di"], 3)}),
        ("DELETE", "role/0", None),
        ("PUT", "role", {"role": rng.choice(["0", "1", "policeman"])}),
        ("PUT", "reveal", {"player": 0}),
        ("POST", "hand/card", {"card": "priest"}),
        ("POST", "desk", {"player": 0, "kind": "holds", "card": "priest"}),
        ("PUT", "hand/card", {"player": 0, "was": "princess", "card": "priest"}),
        ("DELETE", f"events/{entry}", None),
        ("PUT", f"events/{entry}", {"event": DRAW}),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_no_sequence_of_requests_shows_another_phone_a_hand_or_the_whole_picture(session, join, seed):
    rng, ada, bo = Random(seed), join().sit(0), join()
    assert (ada.post("/api/hand/card", json={"card": "princess"}) if seed % 2 else ada.show(0, "princess")).is_success
    session.camera.frame, session.camera.table = np.full((90, 160, 3), 255, np.uint8), np.zeros((90, 160, 3), np.uint8)
    for _ in range(25):
        method, path, body = rng.choice(attempts(rng, bo))
        assert bo.request(method, f"/api/{path}", json=body).status_code < 500
        paths = [f"matches/{number}{more}" for number in session.store.filed() for more in ("", "/record")]
        for answer in (bo.get(f"/api/{path}") for path in ["state", "matches", "reveal", *paths]):
            assert not re.search(r'"(cards|card|\d)": ?\[?"princess"', answer.text)
        assert read_photo(bo.get("/api/camera.jpg").content)[0].max() == 0
        assert bo.post("/api/teaching/view").json()["key"] == "error.no_view"
