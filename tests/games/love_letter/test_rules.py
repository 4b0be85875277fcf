from random import Random

import pytest

from companion.core.language import Speaker, languages
from companion.games.love_letter.players import LetterGame
from tests.helpers import DEAL, DRAW, END, NAMES, calls, card, hand, play, refereed, ruling

BREACHES = {
    "second princess": ([play(0, "princess"), card(0, "guard"), play(1, "princess")], "count", [1]),
    "out of turn": ([play(0, "priest", 1), play(2, "handmaid")], "turn", [2]),
    "after going out": (
        [play(0, "guard", 2, "king"), card(2, "king"), play(1, "handmaid"), play(2, "priest", 0)],
        "turn",
        [2],
    ),
    "prince unanswered": ([play(0, "prince", 2), play(1, "handmaid")], "turn", [1]),
    "protected target": ([play(0, "handmaid"), play(1, "king", 0)], "target", [1]),
    "own target": ([play(0, "baron", 0)], "target", [0]),
    "countess on cards alone": ([card(0, "prince"), card(0, "countess")], "countess", [0]),
    "lie to a guard": ([hand(2, "baron"), play(0, "guard", 2, "baron"), play(1, "handmaid")], "guard", [2]),
    "princess loses a baron": ([play(0, "baron", 1), card(1, "princess", "discard")], "baron", [0]),
    "false tie": ([hand(1, "king"), play(0, "baron", 1), hand(0, "priest"), hand(1, "king", "guard")], "baron", [0]),
    "card up a sleeve": ([hand(1, "priest"), play(0, "prince", 1), card(1, "king", "discard")], "hand", [1]),
}


@pytest.mark.parametrize("name", BREACHES)
def test_a_breach_is_called_at_the_event_that_proves_it(name):
    events, rule, players = BREACHES[name]
    assert calls(refereed(events[:-1])) == []
    [call] = refereed(events).rounds[0].calls
    assert (call.rule, call.players, call.line) == (rule, players, len(events) + 2)
    assert call.line in call.evidence
    assert len({Speaker(language, NAMES).say(call.charge) for language in languages()}) == len(languages())


def test_a_countess_that_is_proved_kept_only_later_is_among_the_evidence():
    kept = [(1, "prince"), (2, "guard"), (2, "handmaid"), (0, "guard"), (1, "countess")]
    plays = [*kept, (2, "priest"), (0, "guard"), (2, "baron"), (0, "handmaid")]
    [call] = refereed([card(*one) for one in plays]).rounds[0].calls
    marked = {plays[line - 3] for line in call.evidence}
    assert marked >= {(1, "prince"), (1, "countess"), (0, "handmaid")}


def test_a_countess_after_a_king_may_be_newly_drawn():
    assert (
        calls(
            refereed(
                [play(0, "prince", 1), card(1, "guard"), play(1, "handmaid"), play(2, "guard"), play(0, "countess")]
            )
        )
        == []
    )


def test_either_of_two_players_may_be_at_fault():
    events = [hand(2, "king", tapped=True), play(0, "king", 1)]
    [call] = refereed(events).rounds[0].calls
    assert call.players == [0, 2]
    assert Speaker("en", NAMES).say(call.charge).startswith("We cannot tell")


def test_a_tapped_claim_is_held_against_the_player():
    assert calls(refereed([hand(1, "priest", tapped=True), play(0, "prince", 1), card(1, "king")])) == [("hand", [1])]


def test_naming_a_guard_is_a_reminder_or_a_call():
    events = [play(0, "guard", 1, "guard"), card(1, "guard", "discard")]
    standard = refereed(events).rounds[0]
    assert (standard.calls, len(standard.reminders), standard.now().out) == ([], 1, [1])
    assert calls(refereed(events, rules="aeg")) == [("guess", [0])]
    assert calls(refereed(events, options={"naming_a_guard": "call"})) == [("guess", [0])]


def test_naming_a_guard_is_not_assumed_while_another_reading_fits():
    assert refereed([card(0, "guard"), card(1, "guard"), END], 2).result(0).winners is None


def test_an_unclear_winner_is_asked_and_a_seen_draw_settles_it():
    # Either Bo is out by the Guard and Ada shows her card, or Bo's Baron put Ada out.
    unclear = refereed([card(0, "guard"), card(1, "baron"), card(0, "priest"), END], 2).result(0)
    assert (unclear.winners, [choice.winners for choice in unclear.choices]) == (None, [(0,), (1,)])
    assert refereed([card(0, "guard"), DRAW, card(1, "baron"), card(0, "priest"), END], 2).standing()[0] == [0, 1]


def test_draws_never_prove_a_breach():
    assert calls(refereed([card(0, "prince"), DRAW, DRAW, DRAW, card(2, "guard"), card(1, "priest")])) == []


def test_an_answer_gives_the_heart_and_an_abandoned_round_none():
    assert refereed([card(0, "priest"), END, {"event": "answer", "winners": [2]}]).standing()[0] == [0, 0, 1]
    assert refereed([play(0, "princess"), {"event": "end", "abandoned": True}], 2).standing()[0] == [0, 0]


def test_the_match_goes_to_the_editions_hearts_or_the_houses():
    rounds = [play(1, "princess"), END, DEAL] * 5
    assert [refereed(rounds, 2, rules=rules).standing()[1] for rules in ("standard", "aeg", "2019")] == [[0], [], []]
    assert refereed(rounds[:2], 2, options={"hearts": 1}).standing()[1] == [0]


def test_a_wrong_starter_is_only_reminded():
    second = refereed([play(1, "princess"), END, DEAL, play(1, "priest", 0)], 2).rounds[1]
    assert (second.calls, [phrase.key for _, phrase in second.reminders]) == ([], ["reminder.starter"])


@pytest.mark.parametrize(
    ("choice", "then", "out"),
    [
        ("take-back", [play(1, "priest", 2), play(2, "handmaid")], []),
        ("out", [card(2, "king"), play(0, "guard"), play(1, "handmaid")], [2]),
        ("play-on", [play(0, "countess"), play(1, "priest", 0)], []),
        ("play-on", [play(1, "priest", 0), play(2, "countess")], []),
    ],
)
def test_play_carries_on_after_each_ruling_with_no_more_calls(choice, then, out):
    referee = refereed([play(0, "priest", 1), play(2, "handmaid"), ruling(4, choice), *then])
    assert calls(referee) == [("turn", [2])]
    assert referee.rounds[0].now().out == out


def test_taking_back_a_kept_countess_undoes_the_prince():
    referee = refereed(
        [play(0, "prince", 1), card(1, "guard"), hand(0, "countess"), ruling(5, "take-back"), play(0, "countess")]
    )
    assert calls(referee) == [("countess", [0])]
    assert [[one["card"] for one in pile] for pile in referee.rounds[0].view()["piles"]] == [["countess"], [], []]


def test_taking_back_a_lie_leaves_the_guard():
    events = [
        hand(2, "baron"),
        play(0, "guard", 2, "baron"),
        play(1, "handmaid"),
        ruling(5, "take-back"),
        card(2, "baron"),
    ]
    assert (calls(refereed(events)), refereed(events).rounds[0].now().out) == ([("guard", [2])], [2])


def test_a_call_on_camera_readings_waits_for_confirmation():
    events = [card(0, "prince", source="camera"), card(0, "countess", source="camera")]
    assert refereed(events).rounds[0].calls[0].doubt == "camera"
    assert refereed([*events, {"event": "confirm", "line": 4}]).rounds[0].calls[0].doubt is None


@pytest.mark.parametrize(
    ("played", "said", "shown", "verdict"),
    [
        ([card(0, "king")], {"target": 2}, hand(2, "countess"), [("countess", [0])]),
        ([card(0, "king")], {"target": 2}, hand(2, "guard"), []),
        ([card(0, "prince"), card(1, "guard")], {}, hand(0, "countess"), [("countess", [0])]),
        ([card(0, "guard")], {"target": 1, "guess": "king"}, hand(1, "king"), [("guard", [1])]),
        ([card(0, "guard")], {"target": 1, "guess": "king"}, hand(1, "baron"), []),
        ([card(0, "baron"), card(2, "king")], {"target": 2}, hand(0, "priest"), [("baron", [0])]),
    ],
)
def test_a_spot_check_asks_the_holder_and_gives_a_verdict(played, said, shown, verdict):
    events = [*played, {"event": "challenge", "line": 3, **said}]
    assert refereed(events).rounds[0].check.waiting == [shown["player"]]
    referee = refereed([*events, shown])
    assert (calls(referee), referee.rounds[0].check.outcome) == (verdict, "called" if verdict else "fair")


def test_the_spy_must_have_been_laid_by_one_player_still_in():
    ending = [play(0, "baron", 1), card(1, "guard"), END]
    assert refereed([play(0, "spy"), play(1, "priest", 0), *ending], 2, rules="2019").standing()[0] == [2, 0]
    assert refereed([play(0, "priest", 1), play(1, "spy"), *ending], 2, rules="2019").standing()[0] == [1, 0]


def unseen(player):
    return {"event": "gap", "player": player}


def test_a_card_that_nobody_saw_takes_its_turn_and_excuses_nothing_else():
    assert calls(refereed([play(0, "priest", 1), unseen(1), play(2, "handmaid")])) == []
    assert calls(refereed([play(0, "king", 1), unseen(1), play(2, "king", 0)])) == [("count", [2])]


def test_a_card_that_nobody_saw_gives_no_heart_that_rests_on_it():
    referee = refereed([card(0, "priest"), unseen(1), END], players=2)
    assert referee.result(0).winners == [0]  # Only Bo's Princess can have ended it.
    assert refereed([card(0, "baron"), unseen(1), unseen(0), END], players=2).result(0).winners is None


def test_a_pile_sum_is_asked_about_where_an_owner_is_in_doubt():
    game = next(g for seed in range(999) if (g := LetterGame("standard", 3, Random(seed)).play()).reason == "pile-sum")
    first, *rest = game.seen("told")
    assert refereed([first, *rest, END]).result(0).winners == game.winners
    assert len(refereed([first.model_copy(update={"unsure": True}), *rest, END]).result(0).choices) > 1


def test_a_card_that_a_chancellor_put_under_can_be_drawn_and_shown_again():
    for seed in range(40):
        game = LetterGame("2019", 3, Random(seed)).play()
        assert calls(refereed([event.known() for event in game.draws()], rules="2019")) == []


def test_a_round_of_unseen_cards_gets_the_benefit_of_the_doubt_within_its_budget():
    gaps = [{"event": "gap", "player": turn % 6} for turn in range(12)]
    played = refereed([*gaps, card(0, "king"), card(0, "king")], 6, rules="2019").rounds[0]
    assert (played.calls, played.now().out, played.result().winners) == ([], [], None)
    assert played.work_for_the_next < 2000
