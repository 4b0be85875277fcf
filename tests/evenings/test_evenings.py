"""Whole evenings in every mode. `python -m tests.benchmarks.evenings` is the same, for 2,000 rounds each."""

from random import Random

import pytest

from companion.games.love_letter.players import LetterGame
from companion.live.board import scoreboard
from tests.evenings.careless import play_carelessly
from tests.evenings.modes import MODES, play_an_evening
from tests.evenings.table import FaultError, Table


@pytest.fixture
def table(home):
    yield (table := Table(home))
    table.close()


@pytest.mark.parametrize("mode", MODES)
def test_every_phone_is_told_the_truth_after_every_step(table, mode):
    for seed in range(2 if mode in ("asks", "deal-all", "refill") else 3 if "kanai" in mode else 6):
        try:
            play_an_evening(table, mode, seed)
        except FaultError as fault:
            pytest.fail("\n".join([f"Seed {seed}: {fault}", *table.log[-30:]]))


@pytest.mark.parametrize("answers", [True, False])
@pytest.mark.parametrize("slip", ["showdown", "starter"])
def test_a_careless_table_gets_no_call_and_no_wrong_heart(table, slip, answers):
    for seed in range(12):
        play_carelessly(table, slip, answers, seed)


@pytest.mark.parametrize("mode", ["kanai-cards", "kanai-desk", "kanai-hole-cards", "kanai-whole-hands"])
def test_a_kept_minister_is_called_wherever_the_cards_prove_it(table, mode):
    games = {seed: LetterGame("kanai", 4, Random(seed), "countess").play() for seed in range(400)}
    provable = {seed: game for seed, game in games.items() if game.culprit is not None}
    provable = {seed: game for seed, game in provable.items() if mode != "kanai-cards" or _is_plain(game)}
    assert len(provable) > 2
    for seed, game in list(provable.items())[:6]:
        (evening := MODES[mode](table, seed, "countess")).play(game)
        assert evening.called, seed


def _is_plain(game):
    """The cheat's next card is the one that they kept, shown at the end."""
    played, *later = [event for event in game.events[game.cheated_at :] if event.event == "card"]
    hand = game.events[game.cheated_at - 1].cards
    own = [card for card in later if card.player == game.culprit][:1]
    swapped = any(card.card == "king" for card in (played, *later))
    return not swapped and played.role == "play" and any(card.role == "show" and card.card in hand for card in own)


def test_a_late_challenge_stays_with_its_own_round(table):
    play_an_evening(table, "spot", 1125)
    assert table.counts["rounds"] == 5


@pytest.mark.parametrize("seed", [4_000_062, 5_000_119])
def test_a_card_passed_ahead_of_the_record_at_the_start_of_a_round_gets_no_call(table, seed):
    play_an_evening(table, "hole-cards", seed)
    assert table.counts["rounds"] == 5


def test_a_guess_is_not_judged_by_a_card_that_may_be_its_targets_next_draw(table):
    play_an_evening(table, "kanai-hole-cards", 16_000_306)
    assert table.counts["rounds"] == 5


def test_challenges_do_not_use_up_the_work_of_a_six_player_round(table):
    play_an_evening(table, "spot", 7_000_075)
    assert table.counts["rounds"] == 5


def test_a_hand_shown_after_the_last_card_is_not_held_against_the_next_deal(table):
    play_an_evening(table, "whole-hands", 8_000_013)
    assert table.counts["rounds"] == 5


def test_a_family_that_is_dealt_whole_holds_nothing_up(table):
    play_an_evening(table, "asks", 6_000_028)
    assert "POST events {'event': {'event': 'pile-empty'}}" in table.log


def test_the_players_notice_a_board_that_lies(table, monkeypatch):
    def with_ada_out(*arguments, **more):
        board = scoreboard(*arguments, **more)
        board["round"]["now"]["out"] = [0]
        return board

    monkeypatch.setattr("companion.live.board.scoreboard", with_ada_out)
    with pytest.raises(FaultError, match="untrue: out"):
        play_an_evening(table, "told", 0)


@pytest.mark.parametrize(
    ("mode", "seed"),
    [("desk", 9_000_037), ("whole-hands", 9_000_359)],
)
def test_play_goes_on_truly_once_a_correction_has_made_the_referee_forget_the_hands(table, mode, seed):
    play_an_evening(table, mode, seed)
    assert table.counts["rounds"] == 5
