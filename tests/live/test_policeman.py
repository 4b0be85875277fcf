"""The policeman's desk, a Guard's guess, and the reveal."""

import json

import pytest

from companion.live.setup import Setup
from tests.helpers import DEAL, END, ask, card, play, won_by_ada
from tests.live.conftest import app_of, phone_at
from tests.sessions import OpenSession


def answer(desk, *cards):
    for name in cards:
        step = desk.me()["desk"]["step"]
        assert desk.post(
            "/api/desk", json={"player": step["players"][0], "kind": step["kind"], "card": name}
        ).is_success
    return desk.me()["desk"]


@pytest.fixture
def desk(join):
    """Ada holds a Guard and has drawn the King, Bo holds the Princess, and Cy the Countess."""
    desk = join().sit("policeman", name="Pat")
    answer(desk, "guard", "princess", "countess", "king")
    return desk


def test_the_desk_follows_swaps_and_asks_only_for_what_it_cannot_know(desk):
    desk.enter(card(0, "king"))
    assert desk.match()["round"]["now"]["aim"] == {"targets": [1, 2], "guess": False, "line": 7}
    desk.put(f"/api/events/{desk.timeline()[-1]['id']}", json={"event": card(0, "king", target=1)})
    known = desk.me()["desk"]
    assert known["hands"] == {"0": ["princess"], "1": ["guard"], "2": ["countess"]}
    assert (known["step"]["kind"], known["step"]["players"]) == ("drew", [1])
    assert known["possible"] == ["guard", "priest", "baron", "handmaid", "prince"]
    desk.enter(card(1, "priest"))
    assert desk.me()["desk"]["step"]["players"] == [2]


def step(desk):
    asked = desk.me()["desk"]["step"]
    return asked["kind"], asked["players"]


def aim(phone, **said):
    entry = phone.match()["recent"][-1]
    assert phone.put(f"/api/events/{entry['id']}", json={"event": entry["event"] | said}).is_success
    return phone.match()


def test_the_desk_names_the_loser_of_a_baron(join):
    answer(desk := join().sit("policeman"), "king", "priest", "guard", "baron")
    desk.enter(card(0, "baron"))
    assert step(desk) == ("aim", [])
    aim(desk, target=2)
    assert (step(desk), join().now()["out"]) == (("lays", [2]), [])


def test_the_desk_offers_everybody_whom_a_prince_may_have_chosen(join):
    answer(desk := join().sit("policeman"), "priest", "king", "guard", "prince")
    desk.enter(card(0, "prince"))
    assert step(desk) == ("lays", [0, 1, 2])
    aim(desk, target=2)
    assert step(desk) == ("lays", [2])
    desk.enter(card(2, "guard"))
    assert step(desk) == ("holds", [2])


def test_a_card_that_a_guard_named_is_not_taken_for_a_play(join, phone):
    answer(desk := join().sit("policeman"), "priest", "king", "guard", "guard")
    shown = phone.enter(card(0, "guard", target=1, guess="king"), card(1, "king"))["round"]
    assert (shown["now"]["aim"], shown["now"]["out"], step(desk)) == (None, [1], ("drew", [2]))
    assert shown["why"] == ["Bo is out: Ada's Guard named the King."]


@pytest.mark.parametrize("then", [card(1, "priest"), END])
def test_a_baron_that_beats_the_last_rival_brings_the_heart(session, join, then):
    session.start(Setup(players=["Ada", "Bo"]))
    answer(desk := join().sit("policeman"), "king", "priest", "baron")
    match = desk.enter(card(0, "baron"), then)
    assert (match["scores"], match["questions"]) == ([1, 0], [])


def test_a_guess_that_got_no_verdict_can_be_put_right(join, phone):
    join().sit(2).show(2, "baron")
    phone.enter(play(0, "guard", 1, "king"))
    phone.undo()
    match = phone.enter(play(0, "guard", 1, "priest"))
    assert (match["notes"], match["recent"][-1]["event"]["guess"]) == ([], "priest")


def test_a_guard_that_hit_can_be_challenged_without_the_losers_hand(phone):
    phone.enter(card(0, "guard"), card(1, "king"), {"event": "challenge", "line": 3, "target": 1, "guess": "king"})
    assert phone.match()["round"]["check"]["outcome"] == "fair"


def test_the_policeman_is_warned_first_and_rules_alone(desk, phone):
    phone.enter(card(0, "guard"), card(1, "handmaid"))
    answer(desk, "prince")
    assert desk.me()["hands"]["2"]["warning"] == "You must play the Countess."
    phone.enter(card(2, "prince"))
    [call] = desk.me()["calls"]
    assert (call["rule"], phone.calls(), phone.get("/api/matches/1").json()["match"]["round"]["calls"]) == (
        "countess",
        [],
        [],
    )
    assert [
        phone.tell({"event": kind, "choice": "out"}, about=call["about"]).status_code for kind in ("confirm", "ruling")
    ] == [403] * 2
    desk.tell({"event": "confirm"}, about=call["about"])
    assert phone.calls() == [("countess", [2])]
    assert phone.post("/api/undo", json={"version": phone.match()["version"]}).status_code == 403
    assert desk.rule("out")["round"]["now"]["out"] == [2]


def test_a_slip_at_the_desk_is_fixed_without_the_table_hearing(desk, phone):
    phone.enter(card(0, "baron"))
    assert len(desk.me()["calls"]) == 1
    desk.put("/api/hand/card", json={"player": 0, "was": "king", "card": "baron"})
    assert (desk.me()["calls"], phone.calls(), phone.match()["notes"]) == ([], [], [])


def test_the_table_sees_who_is_the_policeman_and_whether_they_play(desk, join):
    bo = join().sit(1)
    assert bo.match()["policeman"] == {"name": "Pat", "playing": False}
    bo.delete("/api/role/policeman")
    assert bo.sit("policeman", name="Pat").match()["policeman"] == {"name": "Bo", "playing": True}
    assert bo.me()["desk"]["hands"] == {"0": [None], "1": [None], "2": [None]}
    assert "princess" not in json.dumps(bo.me()["hands"])


def test_the_desk_of_happy_families_knows_where_cards_went(session, join):
    session.start(Setup(game="happy-families", players=["Ada", "Bo"]))
    desk = join().sit("policeman")
    desk.enter(ask(0, 1, "fox/son", True), ask(0, 1, "owl/son", False, lucky=True))
    assert desk.me()["desk"]["hands"] == {"0": ["fox/son", "owl/son"], "1": []}


def test_a_guard_offers_its_legal_targets_and_other_cards_only_where_hands_are_known(phone):
    assert phone.enter(card(0, "handmaid"), card(1, "guard"))["round"]["now"]["aim"]["targets"] == [2]
    assert phone.enter(card(2, "handmaid"), card(0, "king"))["round"]["now"]["aim"] is None


@pytest.mark.parametrize(("guess", "hit"), [("princess", True), ("king", False)])
def test_the_referee_says_whether_a_guess_hit_only_if_it_has_seen_the_card(join, phone, guess, hit):
    assert phone.enter(play(0, "guard", 1, guess))["round"]["now"]["verdict"] is None
    phone.undo()
    join().sit(1).show(1, "princess")
    assert phone.enter(play(0, "guard", 1, guess))["round"]["now"]["verdict"]["hit"] is hit


@pytest.mark.parametrize("way", ["edit", "undo", "delete", "challenge", "next round", "restart"])
def test_a_second_guess_learns_nothing(session, join, finder, way):
    seen = []
    for secret in ("princess", "priest"):
        session.start(Setup(players=["Ada", "Bo", "Cy"]))
        (bo := join()).delete("/api/role/1")
        bo.sit(1).show(1, secret)
        (phone := join()).enter(play(0, "guard", 1, "king"))
        guard, again = phone.timeline()[-1]["id"], play(0, "guard", 1, "princess")
        if way == "restart":
            (session := OpenSession(session.store, finder)).resume()
            join = lambda app=app_of(session): phone_at(app)  # noqa: B008, E731
            phone = join()
        if way in ("undo", "delete"):
            phone.undo() if way == "undo" else phone.delete(f"/api/events/{guard}")
            phone.enter(again)
        elif way == "challenge":
            phone.tell({"event": "challenge", "target": 1, "guess": "princess"}, about=guard)
        else:
            phone.enter(*[card(1, "handmaid"), DEAL] * (way == "next round"))
            phone.put(f"/api/events/{guard}", json={"event": again})
        match = phone.match()
        assert match["round"]["now"]["verdict"] is None
        seen.append(
            (match["notes"], match["round"]["now"]["verdict"], phone.enter(card(1, "handmaid"))["round"]["calls"] == [])
        )
    assert seen[0] == seen[1]


def test_a_round_is_revealed_only_when_over_and_as_far_as_each_player_allows(join):
    ada, bo, cy = (join().sit(player) for player in range(3))
    ada.show(0, "king", "guard")
    bo.show(1, "princess")
    ada.enter(play(0, "king", 1))
    assert cy.get("/api/reveal").status_code == 409
    cy.enter(END)
    for player in (0, 1):
        cy.put("/api/reveal", json={"player": player})
    assert [step["hands"] for step in cy.get("/api/reveal").json()["steps"]] == [{}]
    assert ada.get("/api/reveal").json()["may_allow"] == [0]
    ada.put("/api/reveal", json={"player": 0})
    assert [sorted(step["hands"]["0"]) for step in cy.get("/api/reveal").json()["steps"]] == [["guard", "king"]]
    assert "princess" not in cy.get("/api/reveal").text


def test_the_desk_goes_on_once_a_princes_player_has_been_put_out(join):
    answer(desk := join().sit("policeman"), "countess", "guard", "priest", "prince")
    desk.enter(card(0, "prince", "play"))
    desk.tell({"event": "confirm"}, about=desk.me()["calls"][0]["about"])
    desk.rule("out")
    desk.enter(card(0, "countess", "discard"))
    assert step(desk) == ("drew", [1])


def test_the_last_rounds_result_does_not_come_back_when_the_first_play_is_taken_back(join, phone):
    phone.enter(*won_by_ada(), END)
    answer(desk := join().sit("policeman"), "countess", "guard", "priest", "king")
    desk.enter(card(0, "king", "play"))
    desk.tell({"event": "confirm"}, about=desk.me()["calls"][0]["about"])
    shown = desk.rule("take-back")["round"]
    assert (shown["last_winners"], shown["why"], shown["dealt_out"]) == (None, [], True)


@pytest.mark.parametrize("laid", ["countess", "guard"])
def test_a_kings_player_who_is_put_out_may_have_swapped_or_not(join, laid):
    answer(desk := join().sit("policeman"), "countess", "guard", "priest", "king")
    desk.enter(card(0, "king", "play"))
    desk.tell({"event": "confirm"}, about=desk.me()["calls"][0]["about"])
    assert (desk.rule("out")["round"]["now"]["aim"], step(desk)) == (None, ("lays", [0]))
    desk.enter(card(0, laid, "discard"))
    assert (desk.me()["calls"], desk.now()["turn"]) == ([], 1)


def test_the_denial_of_a_hit_that_the_table_was_told_of_is_no_secret(desk, phone):
    assert phone.enter(play(0, "guard", 1, "princess"))["round"]["now"]["verdict"]["hit"]
    shown = desk.enter({"event": "challenge", "line": 7})["round"]
    assert (phone.calls(), shown["check"]["outcome"], desk.me()["calls"]) == ([("guard", [1])], "called", [])
    assert not phone.tell({"event": "ruling", "choice": "out"}, about=shown["calls"][0]["about"]).is_success
    assert desk.rule("play-on")["round"]["now"]["turn"] == 1
    assert desk.me()["let_go"] is None
