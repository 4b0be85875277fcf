"""From one round to the next: deals that nobody announces, corrections, scores and who plays."""

import pytest

from companion.live.setup import Setup
from tests.helpers import DEAL, DRAW, END, adjust, ask, card, family, laid, play, won_by_ada
from tests.live.conftest import app_of, phone_at
from tests.sessions import OpenSession

THREE = ["Ada", "Bo", "Cy"]
ADA_WINS = [card(0, "prince", target=1), card(1, "princess"), card(2, "baron", target=0), card(2, "guard")]
MAYBE_A_HIT = laid("0guard 1handmaid 2baron 0guard 1priest 2priest 1guard 2prince")
UP_TO_A_SHOWDOWN = laid(
    "0guard 1baron 0guard 2guard 3handmaid 1king 2prince 1guard 3countess 1priest 2priest 3guard 1princess"
)


def test_a_kept_countess_is_called_as_that_and_the_prince_is_taken_back(phone):
    phone.enter(card(0, "prince", target=2), card(2, "priest"), card(1, "guard", target=0, guess="countess"))
    phone.enter(card(0, "countess"))
    assert phone.calls() == [("countess", [0])]
    assert phone.rule("take-back")["round"]["piles"] == [[], [], []]


@pytest.mark.parametrize("first", [0, 1, 2])
def test_the_next_deal_needs_no_tap(phone, first):
    match = phone.enter(
        *ADA_WINS, *(card((first + turn) % 3, name) for turn, name in enumerate(["priest", "handmaid", "countess"]))
    )
    assert (match["round"]["number"], match["round"]["calls"], match["scores"]) == (2, [], [1, 0, 0])
    assert [len(pile) for pile in match["round"]["piles"]] == [1, 1, 1]


@pytest.mark.parametrize(
    ("rules", "cards"),
    [
        ("standard", "0guard 1handmaid 2baron 0guard 1priest 2priest 1guard 2prince 2countess 1guard"),
        ("kanai", "0guard 1handmaid 2baron 0guard 1priest 2priest 1guard 2prince 2countess 1guard 2king 1guard"),
    ],
)
@pytest.mark.parametrize(("answer", "called"), [("no", ("countess", [2])), ("yes", ("turn", [1]))])
def test_a_cheat_that_makes_the_round_look_won_gets_nobody_else_accused(session, phone, rules, cards, answer, called):
    """Cy discards the 7 for their own Prince and plays on, which can also be read as a new deal with Bo out of turn."""
    session.start(Setup(players=THREE, rules=rules))
    for event in laid(cards):
        assert [call for call in phone.enter(event)["round"]["calls"] if call["doubt"] != "deal"] == []
    while phone.match()["round"]["calls"][0]["doubt"] == "deal":
        phone.answer(answer)
    assert phone.calls() == [called]


@pytest.mark.parametrize("gentle", [False, True])
def test_a_call_that_an_answer_brings_out_is_news_until_the_next_play(session, phone, gentle):
    def is_news(match):
        return bool(match["round"]["slips"]) if gentle else match["round"]["calls"][0]["recent"]

    session.start(Setup(players=THREE, options={"gentle": gentle}))
    phone.enter(*MAYBE_A_HIT, *laid("2countess 1guard"))
    phone.answer("no")
    assert is_news(phone.match())
    assert is_news(phone.enter(adjust(0, 1)))
    assert not is_news(phone.enter(card(2, "handmaid")))


@pytest.mark.parametrize(
    ("answer", "scores", "called"), [("yes", [0, 1, 0], []), ("no", [0, 0, 0], [("countess", [2])])]
)
def test_no_heart_is_given_on_a_guess_that_has_the_wrong_player_start(phone, answer, scores, called):
    match = phone.enter(*MAYBE_A_HIT, card(2, "countess"))
    assert (match["round"]["number"], match["scores"]) == (1, [0, 0, 0])
    assert (phone.answer(answer)["scores"], phone.calls()) == (scores, called)


def test_a_call_that_later_cards_bring_out_is_news(phone):
    phone.enter(*MAYBE_A_HIT, card(2, "countess"))
    for event in laid("1handmaid 2guard 1king"):
        if calls := [call for call in phone.enter(event)["round"]["calls"] if call["doubt"] != "deal"]:
            break
    assert [(call["rule"], call["recent"]) for call in calls] == [("countess", True)]


def test_the_cards_settle_such_a_guess_if_nobody_answers(phone):
    match = phone.enter(*MAYBE_A_HIT, *laid("2countess 0handmaid"))
    assert (match["round"]["number"], match["scores"], match["round"]["calls"]) == (2, [0, 1, 0], [])


def test_a_showdown_that_nobody_entered_gets_nobody_accused_and_the_table_is_asked(session, phone):
    session.start(Setup(players=[*THREE, "Di"]))
    for event in [*UP_TO_A_SHOWDOWN, *laid("1baron 0guard 2guard")]:
        assert (match := phone.enter(event))["scores"] == [0, 0, 0, 0]
        assert [call for call in match["round"]["calls"] if call["doubt"] != "deal"] == []
    assert (match["round"]["number"], match["round"]["calls"]) == (2, [])
    assert [question["round"] for question in match["questions"]] == [1]


def test_whoever_may_have_won_a_showdown_may_start_the_next_round(phone):
    """Ada's Prince may also be the card that she lost with, and then Cy has won and starts with the King."""
    cards = "1handmaid 2countess 0priest 1baron 1baron 2guard 0handmaid 2prince 2guard 0guard 2guard 0prince 2king"
    assert phone.enter(*laid(cards), card(0, "handmaid"))["scores"] == [0, 0, 0]
    assert any(doubt["pressing"] for doubt in phone.now()["doubts"])


def test_a_card_too_many_at_the_showdown_is_called_once_the_table_says_that_nobody_dealt(session, phone):
    session.start(Setup(players=[*THREE, "Di"]))
    phone.enter(*UP_TO_A_SHOWDOWN, card(1, "baron"))
    while (call := phone.match()["round"]["calls"][0])["doubt"] == "deal":
        phone.answer("no")
    assert 1 in call["players"]


def test_round_over_asks_who_won_if_the_last_card_may_have_left_a_showdown(session, phone):
    session.start(Setup(players=THREE[:2]))
    match = phone.enter(*laid("1priest 0prince 0baron 1priest 0countess 1handmaid 0king 1guard 0guard 1baron"), END)
    assert match["scores"] == [0, 0]
    assert [choice["winners"] for choice in match["questions"][0]["choices"]] == [[0], [1]]


@pytest.mark.parametrize(
    ("players", "cards", "true"),
    [
        (
            3,
            "0king 1guard 2countess 0handmaid 1guard 2guard 0priest 1handmaid 2baron 0guard 1prince 2baron 2guard "
            "1princess 2prince 0guard",
            [0, 1, 0],
        ),
        (
            2,
            "1countess 0prince 1baron 1guard 0guard 1prince 0king 0guard 1handmaid 0guard 0princess 1guard 1guard",
            [1, 0],
        ),
        (3, "0guard 1priest 2baron 2guard 0guard 1princess 2priest 0baron 0guard", [1, 0, 0]),
    ],
)
def test_the_wrong_starter_does_not_move_a_heart(session, phone, players, cards, true):
    """Each can also be read with the right starter, an earlier deal and another winner."""
    session.start(Setup(players=THREE[:players]))
    for event in laid(cards):
        assert all(shown <= won for shown, won in zip(phone.enter(event)["scores"], true, strict=True))
    assert phone.match()["questions"] or any(doubt["pressing"] for doubt in phone.now()["doubts"])


@pytest.mark.parametrize(
    ("cards", "winner"),
    [
        ("3priest 0guard 3priest 1guard 0prince 2countess 1guard 2baron 1baron 1baron 1prince", 2),
        (
            "1priest 2handmaid 3guard 0baron 1guard 2guard 3prince 0baron 0guard 2prince 3guard 3priest 3priest 0guard",
            3,
        ),
    ],
)
def test_to_say_who_won_settles_where_that_round_ended(session, phone, cards, winner):
    session.start(Setup(players=[*THREE, "Di"]))
    [question] = phone.enter(*laid(cards))["questions"]
    assert phone.tell({"event": "answer", "winners": [winner]}, after=question["after"]).is_success
    match = phone.match()
    assert (match["round"]["number"], match["scores"]) == (2, [int(player == winner) for player in range(4)])
    assert [doubt for doubt in phone.now()["doubts"] if doubt["player"] is None] == []


def test_a_question_about_an_earlier_card_says_which_it_was(session, phone):
    session.start(Setup(players=[*THREE, "Di"]))
    phone.enter(*laid("3priest 0guard 3priest 1guard 0prince 2countess 1guard 2baron"))
    asked = [phone.enter(event)["round"]["now"]["doubts"][0]["text"] for event in laid("1baron 1baron")]
    assert asked == [
        "Did Bo start a new round with the Baron?",
        "Did Bo start a new round with the Baron, just after Cy laid the Baron?",
    ]


def test_a_card_that_was_taken_back_opens_no_round(phone):
    phone.enter(*MAYBE_A_HIT, *laid("2countess 1guard"))
    phone.answer("no")
    now = phone.rule("take-back")["round"]["now"]
    assert (now["in_doubt"], [doubt for doubt in now["doubts"] if doubt["player"] is None]) == (False, [])


def test_a_round_that_was_won_cannot_be_redealt(phone):
    assert "redeal" not in phone.enter(*ADA_WINS)["moves"]
    assert phone.enter(END | {"abandoned": True})["scores"] == [1, 0, 0]


@pytest.mark.parametrize("ended", [[], [END]])
def test_cards_after_a_won_match_are_a_rematch_which_one_tap_undoes(phone, ended):
    phone.sit(1).enter(adjust(0, 3), *ADA_WINS, *ended)
    match = phone.enter(card(1, "priest"))
    assert (match["id"], match["scores"], len(match["round"]["piles"][1])) == (2, [0, 0, 0], 1)
    assert phone.state()["me"]["role"] == "1"
    assert (phone.undo()["id"], phone.match()["winners"]) == (1, [0])
    assert [one["id"] for one in phone.get("/api/matches").json()["matches"]] == [1]


@pytest.mark.parametrize("ended", [[DEAL], [END]])
def test_happy_families_goes_on_to_another_round(session, phone, ended):
    session.start(Setup(game="happy-families", players=THREE))
    assert "next_round" in phone.enter(family(0, "fox"), {"event": "pile-empty"})["moves"]
    match = phone.enter(*ended, family(1, "fox"))
    assert (match["round"]["number"], match["round"]["calls"], match["scores"]) == (2, [], [1, 1, 0])


def test_a_player_who_was_ruled_out_does_not_win_the_match(session, phone):
    session.start(Setup(game="happy-families", players=THREE))
    phone.enter(family(1, "fox"), family(1, "owl"), family(0, "cat"), family(1, "cat", "cat/son"))
    phone.rule("out")
    match = phone.enter(END)
    assert match["winners"] == match["round"]["winners"] == [0]


def correct(phone, name, event):
    entry = next(entry for entry in reversed(phone.timeline()) if entry["event"].get("card") == name)
    assert phone.put(f"/api/events/{entry['id']}", json={"event": event}).is_success
    return phone.match()


def test_an_answer_that_a_correction_outdates_stops_counting_and_says_so(session, phone):
    session.start(Setup(players=THREE[:2]))
    phone.enter(card(1, "guard"), card(0, "baron"), card(1, "priest"), END, {"event": "answer", "winners": [1]})
    match = correct(phone, "priest", card(1, "princess", "play"))
    assert (match["scores"], "no longer counts" in match["notes"][0]) == ([0, 0], True)
    assert phone.answer("no")["scores"] == [1, 0]
    phone.undo()
    assert phone.undo()["scores"] == [0, 1]


def test_a_correction_that_moves_a_heart_or_breaks_the_rules_says_so(phone):
    phone.enter(*won_by_ada(), END, card(0, "priest"))
    notes = correct(phone, "princess", play(2, "king", 0))["notes"]
    assert notes[0] == "That takes Ada's score from 1 to 0."
    assert notes[1].startswith("As it now stands, round 1 breaks the rules. That is one card too many")
    assert phone.enter(card(1, "guard"))["notes"] == []


def test_a_ruling_that_a_correction_outdates_is_asked_for_again(phone):
    phone.enter(play(0, "handmaid"), play(1, "baron", 0))
    phone.rule("play-on")
    match = correct(phone, "handmaid", play(2, "handmaid"))
    assert [(call["rule"], call["ruling"]) for call in match["round"]["calls"]] == [("turn", None)]
    assert "ruling on it no longer counts" in match["notes"][0]


@pytest.mark.parametrize(("choice", "scores"), [("play-on", [1, 0]), ("take-back", [0, 0])])
def test_a_heart_waits_for_the_ruling_on_its_winner(session, phone, choice, scores):
    session.start(Setup(players=THREE[:2]))
    match = phone.enter(play(0, "prince", 1), card(1, "princess"), card(0, "countess", "show"), END)
    assert (match["scores"], [call["holds"] for call in match["round"]["calls"]]) == ([0, 0], [True])
    assert phone.rule(choice)["scores"] == scores


@pytest.mark.parametrize(("announced", "scores"), [([], [0, 0]), ([{"event": "round"}], [1, 0])])
def test_only_the_table_can_play_on_past_a_call_on_a_winner(session, phone, announced, scores):
    session.start(Setup(players=THREE[:2]))
    phone.enter(play(0, "prince", 1), card(1, "princess"), card(0, "countess", "show"), END)
    match = phone.enter(*announced, card(0, "priest"))
    assert (match["round"]["number"], match["scores"]) == (2, scores)


def test_a_newcomer_who_lowers_the_goal_wins_nobody_the_match(phone):
    phone.enter(adjust(1, 3))
    match = phone.seat(*THREE, "Di")
    assert (match["goal"], match["winners"], match["at_goal"]) == (3, [], [1])
    assert phone.enter(adjust(1, 0))["winners"] == [1]


def test_undo_is_one_step_and_keeps_draws_seen_since(phone):
    phone.enter(*won_by_ada(), END)
    phone.seat(*THREE, "Di")
    match = phone.undo()
    assert (match["players"], match["round"]["over"], len(phone.state()["seats"])) == (THREE, True, 3)
    phone.enter(card(0, "priest"), card(1, "guard"), DRAW)
    phone.undo()
    assert [entry["event"]["event"] for entry in phone.timeline()[-2:]] == ["card", "draw"]


def test_a_player_keeps_their_score_under_another_spelling(phone):
    phone.enter(adjust(1, 2))
    assert [phone.seat("Ada", "Bobby", "Cy", renamed={"Bo": "Bobby"})[key] for key in ("players", "scores")] == [
        ["Ada", "Bobby", "Cy"],
        [0, 2, 0],
    ]
    assert phone.seat("Ada", "Rob", "Cy", renamed={"Bobby": "Rob"})["players"] == ["Ada", "Rob", "Cy"]
    phone.seat("Ada", "Cy")
    assert [phone.seat("Ada", "Cy", " rob")[key] for key in ("seated", "scores")] == [[0, 2, 1], [0, 2, 0]]
    assert phone.seat("Ada", "Cyril", "Rob", renamed={})["seated"] == [0, 3, 1]


def test_a_newcomer_takes_the_leavers_chair_and_the_next_match_has_who_sat_last(session, phone, finder):
    session.start(Setup(players=[*THREE, "Di"]))
    chair = phone.state()["seats"][1]
    phone.sit(3).seat("Ada", "Eve", "Cy", "Di")
    assert phone.state()["seats"][4] == chair
    assert OpenSession(session.store, finder).snapshot.setup.players == ["Ada", "Eve", "Cy", "Di"]
    phone.delete("/api/match")
    setup = phone.state()["setup"]
    assert phone.post("/api/match", json=setup | {"players": setup["players"][::-1]}).is_success
    assert phone.state()["me"]["role"] == "0"


def test_the_winner_still_starts_after_a_redeal(phone):
    match = phone.enter(*won_by_ada(), END, card(0, "priest"), END | {"abandoned": True}, card(1, "priest"))
    assert match["round"]["reminders"] == ["Ada won the last round, so it was their turn to start."]


def test_scores_can_be_set_and_adjusted_and_never_go_below_nothing(session, phone):
    session.start(Setup(players=THREE, scores=[0, 2, 0]))
    assert phone.enter(adjust(0, -1), adjust(0, 1), adjust(1, -1))["scores"] == [1, 1, 0]
    assert phone.enter(adjust(2, 4))["winners"] == [2]
    assert phone.enter(adjust(2, -1))["winners"] == []


def test_a_restart_among_the_asks_lets_no_denial_pass(session, phone, finder):
    session.start(Setup(game="happy-families", players=THREE))
    phone.enter(ask(0, 1, "fox/son", True), ask(0, 1, "owl/son", False))
    (again := OpenSession(session.store, finder)).resume()
    match = phone_at(app_of(again)).enter(ask(1, 0, "fox/son", False))
    assert [call["doubt"] for call in match["round"]["calls"]] == ["asks"]


def test_the_answer_to_who_won_keeps_the_spys_heart_and_needs_no_note(session, phone):
    session.start(Setup(players=["Ada", "Bo", "Cy"], rules="2019"))
    [question] = phone.enter(card(0, "spy"), card(1, "handmaid"), END)["questions"]
    choices = {(*choice["winners"], choice["spy"]) for choice in question["choices"]}
    assert choices == {(0, 0), (1, 0), (2, 0), (1, None), (2, None)}
    assert phone.tell({"event": "answer", "winners": [1], "spy": 0}, after=question["after"]).is_success
    assert (phone.match()["scores"], phone.match()["notes"]) == ([1, 1, 0], [])
