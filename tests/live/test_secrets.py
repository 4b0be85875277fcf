import re

from companion.live.setup import Setup
from tests.helpers import END, card, hand, photo_of, play
from vision.capture.photos import jpeg


def everything_seen_by(phone):
    match = phone.state()["match"]["id"]
    paths = ["state", f"matches/{match}", f"matches/{match}?events=3", f"matches/{match}/record"]
    text = "".join(phone.get(f"/api/{path}").text for path in paths)
    return re.sub(r'"(id|version|edits|revision|t)": ?[^,}]+', "", text)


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


def test_hands_are_exported_once_their_round_is_behind_the_table(join):
    ada = join().sit(0)
    ada.show(0, "king")
    ada.tell(END)
    assert '"king"' not in ada.get("/api/matches/1/record").text
    ada.tell(card(0, "guard"))
    assert '"king"' in ada.get("/api/matches/1/record").text
