"""The referee against players who know every card."""

from random import Random

import pytest

from companion.core.events import Hand
from companion.core.language import Speaker
from companion.core.report import report
from companion.games.love_letter.players import CHEATS, CLASSIC, LetterGame
from tests.helpers import END, NAMES, calls, card, hand, refereed, ruling

EDITIONS = [("standard", 4), ("aeg", 4), ("2019", 6), ("kanai", 4)]


def games(rules, most, count, cheat=None):
    return [LetterGame(rules, 2 + seed % (most - 1), Random(seed), cheat).play() for seed in range(count)]


@pytest.mark.parametrize(("rules", "most"), EDITIONS)
@pytest.mark.parametrize("view", ["cards", "draws", "told", "hands"])
def test_legal_play_is_never_called_and_no_heart_is_wrong(rules, most, view):
    for game in games(rules, most, 120):
        referee = refereed([*game.seen(view), END], game.players, rules=rules)
        result = referee.result(0)
        assert calls(referee) == []
        if result.winners is None:
            assert view in ("cards", "draws")
            assert tuple(game.winners) in [choice.winners for choice in result.choices]
        else:
            assert (result.winners, referee.standing()[0]) == (game.winners, game.hearts)


@pytest.mark.parametrize(
    ("rules", "most", "cheat"),
    # By the standard rules, naming a Guard is no cheat.
    [(*edition, cheat) for edition in EDITIONS for cheat in CHEATS if (edition[0], cheat) != ("standard", "guess")],
)
def test_with_hands_shown_every_cheat_is_called_once(rules, most, cheat):
    cheated = [game for game in games(rules, most, 150, cheat) if game.culprit is not None][:40]
    assert len(cheated) > 10
    for game in cheated:
        assert calls(refereed([*game.seen("hands"), END], game.players, rules=rules)) == [(cheat, [game.culprit])]


@pytest.mark.parametrize(("rules", "most"), EDITIONS)
@pytest.mark.parametrize("cheat", ["countess", "guard", "baron", "target"])
def test_from_the_table_alone_a_call_always_names_the_culprit(rules, most, cheat):
    called = 0
    for game in games(rules, most, 80, cheat):
        made = calls(refereed(game.seen("told"), game.players, rules=rules))
        assert len(made) <= 1
        assert all(game.culprit in players for _, players in made)
        called += len(made)
    assert called


@pytest.mark.parametrize(("rules", "most"), EDITIONS)
def test_private_checks_tell_the_table_no_more_than_it_saw_each_card_laid_as(rules, most):
    for game in games(rules, most, 12):
        checked, saw = (refereed([], game.players, rules=rules) for _ in range(2))
        for event in game.seen("hands"):
            untold = event.model_copy(update={"target": None, "guess": None}) if event.event == "card" else event
            checked.take(untold.model_copy(update={"role": None}) if event.event == "card" else event)
            if not isinstance(event, Hand):
                # The table hears whether a card was lost with, or is the first of two for the Minister.
                is_lost = getattr(event, "role", None) == "discard" and (event.player, "minister") not in game.outs
                saw.take(untold.model_copy(update={"stayed_in": False}) if is_lost else untold)
            if getattr(event, "role", None) == "discard" and (event.player, "minister") in game.outs:
                continue
            shown, public = checked.rounds[0].now(), saw.rounds[0].now()
            assert set(shown.out) <= set(public.out)
            assert set(shown.next) >= set(public.next)
            assert checked.result(0).winners in (None, saw.result(0).winners)


@pytest.mark.parametrize(("rules", "most"), EDITIONS)
def test_a_round_is_explained_in_full_when_told_and_never_wrongly_from_cards_alone(rules, most):
    for game in games(rules, most, 100):
        told, bare = (
            report(refereed([*game.seen(v), END], game.players, rules=rules))["rounds"][0] for v in ("told", "cards")
        )
        assert ([(out["player"], out["cause"]) for out in told["outs"]], told["reason"]) == (game.outs, game.reason)
        assert len(told["why"]) > len(game.outs)
        assert bare["reason"] in (None, game.reason)
        assert {(out["player"], out["cause"]) for out in bare["outs"] if out["cause"]} <= set(game.outs)


@pytest.mark.parametrize("cheat", [None, "countess", "guard", "baron"])
def test_drawn_cards_catch_what_whole_hands_do_however_early_they_are_shown(cheat):
    for seed, game in enumerate(games("standard", 4, 80, cheat)):
        events = [event for event in game.draws() if event.event != "draw"]
        # An honest player in a hurry draws before the last card has landed.
        for at in range(1, len(events)) if cheat is None and seed % 2 else ():
            if isinstance(events[at], Hand) and events[at - 1].event == "card" and events[at - 1].card != "king":
                events[at - 1], events[at] = events[at], events[at - 1]
        made = calls(refereed([*events, END], game.players))
        assert made == ([] if game.culprit is None else [(cheat, [game.culprit])])


def test_nonsense_never_stops_the_referee():
    for seed in range(60):
        rng, events = Random(seed), []
        for line in range(3, 22):
            player, name = rng.randrange(3), rng.choice(CLASSIC)
            told = card(player, name, rng.choice([None, "play", "discard", "show"]), target=rng.choice([None, 0, 1, 2]))
            events.append(rng.choice([card(player, name), told, hand(player, *rng.sample(CLASSIC, rng.randint(0, 3)))]))
            if line > 3 and rng.random() < 0.15:
                events[-1] = ruling(line - 1, rng.choice(["take-back", "out", "play-on"]))
        referee = refereed([*events, END])
        assert referee.rounds[0].view()["piles"]
        assert referee.result(0).winners is not None or referee.result(0).choices
        assert all(Speaker("it", NAMES).say(call.charge) for call in referee.rounds[0].calls)
