"""Private checks: who owes a hand, what a slip of the finger costs, and how a check ends."""

import json

import pytest

from companion.live.setup import Setup
from tests.helpers import END, ask, card, family, won_by_ada

THREE = ["Ada", "Bo", "Cy"]
SEVEN = [f"{family}/son" for family in ("fox", "owl", "cat", "pig", "bear", "frog", "rabbit")]


@pytest.fixture
def phones(session, join):
    def seated(**setup):
        session.start(Setup(**{"players": THREE, "options": {"checks": "spot"}} | setup))
        return [join().sit(player) for player in range(3)]

    return seated


def challenge(phone, name, **said):
    entry = next(entry for entry in phone.timeline() if entry["event"].get("card") == name)
    assert phone.tell({"event": "challenge", **said}, about=entry["id"]).is_success
    return phone.match()["round"]["check"]


def test_a_player_who_is_ruled_out_owes_no_hand(phones):
    ada, bo, cy = phones(options={"checks": "full"})
    for phone, player, cards in ((ada, 0, ["guard", "priest"]), (bo, 1, ["king"]), (cy, 2, ["baron"])):
        phone.show(player, *cards)
    ada.enter(card(0, "guard"))
    challenge(ada, "guard", target=1, guess="king")
    bo.show(1, "king", "handmaid")
    assert ada.calls() == [("guard", [1])]
    ada.rule("out")
    round_ = ada.enter(card(1, "king"))["round"]
    assert (round_["check"]["waiting"], round_["to_show"], len(round_["calls"])) == ([], [2], 1)


@pytest.mark.parametrize(("laid", "held", "calls"), [("priest", "king", []), ("handmaid", "guard", [("baron", [0])])])
def test_a_barons_loser_has_shown_their_card_already(phones, laid, held, calls):
    ada, _, _ = phones()
    ada.enter(card(0, "baron", target=1), card(1, laid))
    assert challenge(ada, "baron")["waiting"] == [0]
    ada.show(0, held)
    assert (ada.calls(), ada.match()["round"]["check"]["outcome"]) == (calls, "called" if calls else "fair")


def test_both_hands_name_the_culprit_of_a_baron_with_nobody_out(phones):
    ada, bo, _ = phones()
    ada.enter(card(0, "baron", target=1))
    assert challenge(ada, "baron", out=False)["waiting"] == [0, 1]
    ada.show(0, "king")
    bo.show(1, "priest", "guard")
    assert ada.calls() == [("baron", [1])]


def test_a_loser_who_lays_their_card_after_a_hasty_challenge_is_not_called(phones):
    ada, _, _ = phones()
    ada.enter(card(0, "baron", target=2))
    challenge(ada, "baron")
    assert (ada.enter(card(2, "guard"))["round"]["now"]["out"], ada.calls()) == ([2], [])


def test_a_prince_can_be_challenged_after_the_card_that_it_forced(phones):
    match = phones()[0].enter(card(0, "prince", target=2), card(2, "guard"))
    assert match["round"]["challengeable"] == [match["round"]["piles"][0][0]["line"]]


@pytest.mark.parametrize("cards", [["king", "king"], ["priest", "baron"]])
def test_a_slip_of_the_finger_is_corrected_in_private(phones, cards):
    ada, _, cy = phones()
    before = ada.enter(card(0, "handmaid"))
    assert cy.show(2, *cards, sure=True).json()["key"] == "error.hand.one"
    assert ada.match() == before


def test_a_second_king_is_a_slip_even_on_ones_turn(phones):
    assert phones()[0].show(0, "king", "king").json()["key"] == "error.hand.copies"


def test_part_of_a_hand_calls_a_liar_and_clears_nobody(phones):
    ada, bo, _ = phones(game="happy-families")
    ada.enter(ask(0, 1, "fox/son", False))
    challenge(ada, "fox/son")
    assert bo.show(1, *SEVEN[1:]).json()["key"] == "error.hand.count"
    assert bo.show(1, *SEVEN[1:], sure=True).is_success
    assert ada.match()["round"]["check"]["outcome"] == "lapsed"
    ada.undo()
    assert bo.show(1, *SEVEN[:6]).is_success
    assert len(ada.match()["round"]["calls"]) == 1


def test_the_table_sees_that_a_tapped_hand_is_only_the_players_word(phones):
    ada, bo, _ = phones()
    ada.enter(card(0, "guard"))
    challenge(ada, "guard", target=1, guess="king")
    bo.show(1, "priest")
    assert [ada.match()["round"]["check"][key] for key in ("outcome", "on_their_word")] == ["fair", [1]]


def test_a_hand_that_was_called_cannot_be_taken_back(phones):
    ada, _, _ = phones()
    ada.enter(card(0, "prince", target=2), card(2, "guard"))
    challenge(ada, "prince")
    ada.show(0, "countess")
    shown = ada.timeline()[-1]["id"]
    attempts = [
        ada.post("/api/undo", json={"version": ada.match()["version"]}),
        ada.delete(f"/api/events/{shown}"),
        ada.put(f"/api/events/{shown}", json={"event": {"event": "draw"}}),
    ]
    assert ([one.json()["key"] for one in attempts], ada.calls()) == (["error.sealed"] * 3, [("countess", [0])])


def test_the_result_stays_while_hands_are_shown_for_the_next_deal(phones):
    ada, _, _ = phones(options={"checks": "full"})
    ada.enter(*won_by_ada(), END)
    ada.show(0, "king")
    assert (ada.match()["round"]["last_winners"], ada.match()["scores"]) == ([0], [1, 0, 0])


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (1, 2, 0)])
def test_the_winners_last_hand_is_no_part_of_the_next_deal(phones, order):
    seats = phones(options={"checks": "full"})
    seats[0].enter(*won_by_ada(), card(2, "priest"))
    assert seats[0].show(0, "baron").is_success
    for player in order:
        assert seats[player].show(player, ("handmaid", "prince", "guard")[player], sure=True).is_success
        assert seats[0].calls() == []
    match = seats[0].enter(card(0, "priest"), card(1, "prince"))
    assert (match["scores"], match["round"]["number"], seats[0].calls()) == ([1, 0, 0], 2, [])


def test_hands_shown_after_a_won_match_go_with_the_rematch(phones):
    ada, _, _ = phones(options={"checks": "full", "hearts": 1})
    ada.enter(*won_by_ada(), END)
    ada.show(0, "countess", "king")
    assert ada.match()["winners"] == [0]
    assert (ada.enter(card(0, "king"))["id"], ada.calls()) == (3, [("countess", [0])])


def test_a_check_is_cancelled_or_lapses(phones):
    ada, _, _ = phones()
    ada.enter(card(0, "guard"))
    ada.delete(f"/api/events/{challenge(ada, 'guard', target=2, guess='king')['id']}")
    assert ada.match()["round"]["check"] is None
    challenge(ada, "guard", target=2, guess="king")
    assert ada.enter(card(1, "handmaid"))["round"]["check"]["outcome"] == "waiting"
    assert ada.enter(card(2, "priest"))["round"]["check"]["outcome"] == "lapsed"


def test_full_checks_ask_for_the_deal_and_then_for_the_first_draw(phones):
    everyone = phones(options={"checks": "full"})
    assert everyone[0].match()["round"]["to_show"] == [0, 1, 2]
    for player, phone in enumerate(everyone):
        phone.show(player, "guard")
    assert everyone[0].match()["round"]["first_draw"]


def test_a_gentle_hint_names_nobody(phones):
    match = phones(game="happy-families", options={"gentle": True})[0].enter(
        family(0, "fox"), family(2, "fox", "fox/son")
    )
    [hint], calls = match["round"]["slips"], match["round"]["calls"]
    assert calls == []
    assert not {"Cy", "player", "players"} & set(json.dumps(hint).replace('"', " ").split())


def test_a_hint_that_was_ignored_does_not_come_back_when_the_next_is_put_right(phones):
    phone = phones(options={"gentle": True})[0]
    [hint] = phone.enter(card(0, "handmaid"), card(2, "priest"), card(2, "countess"))["round"]["slips"]
    assert phone.tell({"event": "ruling", "choice": "take-back"}, about=hint["about"]).is_success
    assert [slip["taken_back"] for slip in phone.match()["round"]["slips"]] == [True]
