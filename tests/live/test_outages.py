"""The camera is lost in one round and comes back in the same or the next."""

from random import Random

import pytest

from companion.core.events import Card
from companion.games.love_letter.players import LetterGame
from tests.helpers import card
from tests.views import Described

SEEDS = [0, 1, 2, 3, 7, 10, 32, 34, 36]


def rounds_of(match):
    return [[(e.player, e.card) for _, e in one.played if isinstance(e, Card)] for one in match.referee.rounds]


def two_rounds(rng):
    first = LetterGame("standard", 3, rng).play()
    games = first, LetterGame("standard", 3, rng, first=[*first.winners, 0][0]).play()
    return games, [[(event.player, event.card) for event in game.seen("cards")] for game in games]


def tap_in(table, plays):
    for play in plays:
        table.wait(4, seen=False)
        table.lay(*play, wait=0)
        table.tap(card(*play))


def come_back(table, squared):
    """Of a pile that is squared up, only the top card is found."""
    under = {track for one in table.view.cards for track in one.on_top_of} if squared else ()
    table.wait(3, seen=False, cards=tuple(one for one in table.view.cards if one.track not in under))
    table.restart()


def assert_no_wrong_heart(table, games):
    referee = table.session.match.referee
    for number, game in enumerate(games):
        assert referee.result(number).winners in (None, game.winners)


@pytest.mark.parametrize("seed", SEEDS)
def test_cards_that_are_tapped_in_across_a_deal_count_once(session, seed):
    rng, table = Random(seed), Described(session)
    games, (old, new) = two_rounds(rng)
    lost, back = rng.choice([len(old), rng.randint(1, len(old))]), rng.randint(0, min(3, len(new) - 1))
    table.play(*old[:lost])
    tap_in(table, old[lost:])
    table.wait(30, seen=False, cards=())
    tap_in(table, new[:back])
    come_back(table, squared=seed % 2)
    table.play(*new[back:])
    table.sweep()
    assert (rounds_of(session.match), table.calls) == ([old, new], set())
    assert_no_wrong_heart(table, games)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_round_that_has_gone_on_is_not_ended(session, seed):
    rng, table = Random(seed), Described(session)
    games, (plays, _) = two_rounds(rng)
    lost, back = sorted(rng.randint(1, len(plays)) for _ in range(2))
    table.play(*plays[:lost])
    tap_in(table, plays[lost:back])
    come_back(table, squared=seed % 2)
    table.play(*plays[back:])
    table.sweep()
    assert (rounds_of(session.match), table.calls) == ([plays], set())
    assert_no_wrong_heart(table, games[:1])
