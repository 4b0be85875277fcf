"""What the table is told while a round is open, what it is asked, and deals that nobody announces."""

import pytest

from companion.live.setup import Setup
from tests.helpers import DRAW, END, adjust, ask, card, family, play

EMPTY = {"event": "pile-empty"}


@pytest.fixture
def two(session, phone):
    session.start(Setup(players=["Ada", "Bo"]))
    return phone


def questions(phone):
    return [doubt["text"] for doubt in phone.now()["doubts"] if doubt["pressing"]]


def expected(phone):
    return [(step["player"], step["does"]) for step in phone.now()["next"]]


@pytest.mark.parametrize(("answer", "scores", "then"), [("yes", [1, 0], []), ("no", [0, 0], [(0, "play")])])
def test_a_guard_that_may_have_ended_the_round_is_one_question(two, answer, scores, then):
    two.enter(card(0, "guard", target=1, guess="king"), card(1, "king"))
    assert (questions(two), two.now()["turn"]) == (["Did the Guard hit? Bo laid the King."], None)
    assert (two.answer(answer)["scores"], expected(two), questions(two)) == (scores, then, [])
    assert (two.undo()["scores"], len(questions(two))) == ([0, 0], 1)


def test_nothing_is_asked_about_a_player_who_is_out_either_way(two):
    match = two.enter(card(0, "guard", target=1, guess="princess"), card(1, "princess"))
    assert (match["scores"], two.now()["doubts"]) == ([1, 0], [])


def test_a_guard_is_asked_about_whether_the_card_was_otherwise_a_play_or_the_showdown(session, phone):
    session.start(Setup(players=["Ada", "Bo", "Cy", "Di"]))
    names = "guard handmaid countess priest guard prince prince guard guard princess priest guard baron"
    phone.enter(*(card(int(player), name) for player, name in zip("0123022302303", names.split(), strict=True)))
    assert questions(phone) == ["Did the Guard hit? Di laid the Baron."]
    assert phone.answer("yes")["scores"] == [1, 0, 0, 0]


def test_a_doubt_that_decides_nothing_yet_is_only_offered_and_a_later_card_answers_it(phone):
    now = phone.enter(card(0, "guard"), card(1, "priest"))["round"]["now"]
    assert ([(doubt["player"], doubt["pressing"]) for doubt in now["doubts"]], now["out"]) == ([(1, False)], [])
    now = phone.enter(card(2, "priest"), card(0, "countess"), card(2, "handmaid"))["round"]["now"]
    assert (now["doubts"], now["out"], now["turn"]) == ([], [1], 0)


def test_the_next_deal_does_not_join_a_round_whose_question_was_ignored(two):
    two.enter(card(0, "guard", target=1, guess="king"), card(1, "king"), card(0, "priest"))
    assert (questions(two), two.now()["turn"]) == (["Did Ada start a new round with the Priest?"], None)
    match = two.enter(card(1, "king"))
    assert (match["round"]["number"], match["round"]["calls"], match["scores"], questions(two)) == (2, [], [1, 0], [])


@pytest.mark.parametrize(("protects", "targets"), [("countess", [0]), ("handmaid", None)])
def test_a_guard_is_offered_only_those_who_are_in_and_unprotected(phone, protects, targets):
    phone.enter(card(0, "guard", target=1, guess="king"), card(1, "king"), card(2, "priest"), card(0, protects))
    aim = phone.enter(card(2, "guard"))["round"]["now"]["aim"]
    assert (aim and aim["targets"]) == targets


def test_a_card_with_a_target_was_played(phone):
    phone.enter(card(0, "countess"), card(1, "baron", target=2), card(2, "guard"), card(0, "prince", target=1))
    match = phone.enter(card(1, "princess"))
    assert (match["scores"], match["questions"]) == ([1, 0, 0], [])


def test_a_discard_is_not_called_a_play_and_the_showdown_is_called_for(two):
    two.enter(card(0, "prince", target=1))
    assert (two.now()["played"], expected(two)) == ("prince", [(1, "discard")])
    two.enter(card(1, "king"))
    assert (two.now()["played"], two.now()["redrew"], expected(two)) == (None, 1, [(1, "play")])
    rest = ["priest", "priest", "handmaid", "handmaid", "countess", "guard", "guard", "guard"]
    two.enter(*(play((1 + turn) % 2, name) for turn, name in enumerate(rest)), card(1, "baron", "show"))
    assert expected(two) == [(0, "show")]


@pytest.mark.parametrize("told", [True, False])
@pytest.mark.parametrize(("first", "target"), [("baron", 1), ("prince", 0)])
def test_the_winners_first_card_starts_the_next_round_whatever_it_is(phone, first, target, told):
    phone.enter(card(0, "prince", target=1), card(1, "princess"), play(2, "baron", 0), card(2, "guard", "discard"))
    phone.enter(card(0, first, target=target if told else None), card(0, "guard"))
    assert len(questions(phone)) == (not told)
    match = phone.enter(card(1, "priest"), card(2, "handmaid"))
    assert (match["round"]["number"], match["round"]["calls"], match["scores"]) == (2, [], [1, 0, 0])
    assert [laid["card"] for laid in match["round"]["piles"][0]] == [first, "guard"]


KEPT_COUNTESS = [
    card(0, "prince", target=1),
    card(1, "priest"),
    play(1, "baron"),
    card(1, "guard", "discard"),
    card(0, "countess"),
]


@pytest.mark.parametrize("then", ["no", card(0, "priest")])
def test_a_winner_who_turns_up_the_countess_is_called_and_the_heart_waits(two, then):
    assert (two.enter(*KEPT_COUNTESS)["scores"], questions(two)) == (
        [0, 0],
        ["Did Ada start a new round with the Countess?"],
    )
    match = two.answer(then) if then == "no" else two.enter(then)
    assert (two.calls(), match["scores"], two.rule("play-on")["scores"]) == ([("countess", [0])], [0, 0], [1, 0])


def test_a_winner_who_opens_with_the_countess_is_not_called(two):
    match = two.enter(*KEPT_COUNTESS, card(1, "priest"))
    assert (match["round"]["number"], match["round"]["calls"], match["scores"]) == (2, [], [1, 0])


def test_a_deal_that_a_wrong_card_brought_goes_when_the_card_is_corrected(two):
    assert two.enter(card(0, "guard"), card(1, "king"), card(0, "king"))["round"]["number"] == 2
    two.put(f"/api/events/{two.timeline()[-1]['id']}", json={"event": card(0, "priest")})
    assert (two.match()["round"]["number"], two.match()["scores"]) == (1, [0, 0])


def test_so_does_one_that_it_brought_many_cards_back(two):
    laid = ["priest", "priest", "handmaid", "handmaid", "countess", "guard", "guard"]
    two.enter(card(0, "guard"), card(1, "king"), *(play(turn % 2, name) for turn, name in enumerate(laid)))
    assert two.enter(card(1, "king"))["round"]["number"] == 2
    two.delete(f"/api/events/{two.timeline()[-1]['id']}")
    assert (two.match()["round"]["number"], two.match()["scores"]) == (1, [0, 0])


def test_a_rematch_waits_until_its_first_card_is_sure(two):
    two.enter(adjust(0, 4), card(0, "prince", target=1), card(1, "princess"))
    assert two.enter(card(0, "baron"), card(0, "guard"))["id"] == 2
    match = two.answer("yes")
    assert (match["id"], match["scores"], len(match["round"]["piles"][0])) == (3, [0, 1], 2)
    assert (two.undo()["id"], len(two.match()["round"]["piles"][0]), len(questions(two))) == (2, 2, 1)


def test_rounds_that_were_played_while_the_winning_heart_waited_become_the_rematch(two):
    two.enter(adjust(0, 4), *KEPT_COUNTESS, card(0, "prince", target=1), card(1, "princess"))
    match = two.rule("play-on")
    assert (match["id"], match["scores"], match["round"]["number"]) == (3, [1, 0], 1)
    assert [one["scores"] for one in two.get("/api/matches").json()["matches"]][:2] == [[1, 0], [5, 0]]


@pytest.fixture
def families(session, phone):
    session.start(Setup(game="happy-families", players=["Ada", "Bo", "Cy"]))
    return phone


def test_a_round_of_families_that_nobody_won_is_followed_by_another(families):
    families.enter(ask(0, 1, "fox/son", False), EMPTY)
    assert "next_round" in families.match()["moves"]
    families.enter(ask(1, 0, "fox/son", True))
    assert questions(families) == ["Did Bo start a new round, asking for the Fox son?"]
    match = families.enter(ask(1, 2, "owl/son", False), ask(2, 1, "fox/son", True), ask(2, 0, "cat/son", False, True))
    assert ([call["doubt"] for call in match["round"]["calls"]], families.answer("yes")["round"]["number"]) == ([], 2)


@pytest.mark.parametrize("between", [[], [EMPTY]])
def test_a_family_that_is_entered_twice_scores_once(families, between):
    families.enter(family(0, "fox"), *between)
    assert "already on the table" in families.tell(family(0, "fox")).json()["detail"]
    assert (families.match()["scores"], families.match()["round"]["number"]) == ([1, 0, 0], 1)


@pytest.mark.parametrize(("then", "winners"), [(family(1, "owl"), [0, 1]), ("no", [0])])
def test_no_winner_is_announced_while_the_last_card_may_complete_a_family(families, then, winners):
    match = families.enter(family(0, "fox"), EMPTY)
    assert (match["winners"], match["round"]["winners"], len(questions(families))) == ([], None, 1)
    match = families.answer(then) if then == "no" else families.enter(then)
    assert (match["winners"], questions(families)) == (winners, [])


def test_a_lead_that_the_last_card_cannot_change_is_announced_at_once(families):
    assert families.enter(family(0, "fox"), family(0, "owl"), EMPTY)["winners"] == [0]


def test_a_match_of_families_gives_its_own_reason(families):
    families.enter(family(0, "fox"), family(0, "owl"), family(0, "cat"), EMPTY, END)
    match = families.enter(family(1, "fox"), EMPTY, END)
    assert (match["winners"], match["round"]["why"]) == ([0], ["Ada has the most families in all, 3 to 1."])


def test_a_denial_is_taken_back_to_the_lie_and_shown_with_the_ask_that_proves_it(families):
    families.enter(ask(0, 2, "fox/son", False), ask(1, 2, "owl/son", True), ask(1, 2, "fox/son", True))
    [call] = families.match()["round"]["calls"]
    assert [entry["line"] for entry in call["evidence"]] == [3, 5]
    families.tell({"event": "confirm"}, about=call["about"])
    shown = families.rule("take-back")["round"]
    assert ([entry["line"] for entry in shown["calls"][0]["undone"]], shown["started"]) == ([3, 4, 5], False)


def test_a_pause_between_asks_excuses_nothing(session, families):
    families.enter(ask(0, 1, "fox/son", True), ask(0, 1, "owl/son", False))
    session.evening.began -= 600
    assert [call["doubt"] for call in families.enter(ask(1, 0, "fox/son", False))["round"]["calls"]] == ["asks"]


def test_after_a_miss_the_turn_is_not_said_to_have_passed_unless_the_draw_is_known(families):
    families.enter(ask(0, 1, "fox/son", False, lucky=None))
    assert (families.now()["turn"], expected(families)) == (None, [(1, "ask"), (0, "ask")])
    assert families.enter(ask(1, 0, "owl/son", False))["round"]["now"]["turn"] == 2


def test_no_reason_is_given_while_the_table_is_asked_whether_it_has_dealt(phone):
    phone.enter(play(0, "guard", 1, "king"), card(1, "king"), card(2, "guard"), card(0, "princess"))
    shown = phone.enter(card(2, "priest"), card(0, "handmaid"))["round"]
    assert ([doubt["player"] for doubt in shown["now"]["doubts"]], shown["why"]) == ([None], [])


def test_a_heart_that_the_draws_gave_is_not_taken_away_unasked_by_the_next_deals_first_card(phone):
    match = phone.enter(card(0, "king"), card(1, "baron"), card(2, "prince"), DRAW, card(0, "baron"), card(0, "guard"))
    assert match["scores"] == [0, 1, 0]
    phone.enter(card(1, "guard"))
    match = phone.answer("yes")
    assert (match["scores"], match["round"]["number"]) == ([0, 1, 0], 2)
