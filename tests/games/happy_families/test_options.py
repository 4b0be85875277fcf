"""The printed rules that differ from box to box, against players who know every card."""

from random import Random

import pytest

from companion.core import typed
from companion.core.errors import RefusalError
from companion.games.happy_families.players import FamilyGame
from tests.helpers import ask, calls, refereed

QUARTETS = [f"{family}/{member}" for family in "abcdefgh" for member in "1234"]
OPTIONS = [{"deal": "all"}, {"deal": 4, "refill": 5}, {"deal": 3, "refill": 3}]


def follow(events, players, options):
    return refereed(events, players, "happy-families", "last-family", families=8, members=4, options=options)


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_honest_play_gets_no_call_and_the_next_asker_is_always_expected(options):
    for seed in range(40):
        game = FamilyGame(QUARTETS, 2 + seed % 5, Random(seed), **options).play()
        referee = follow([], game.players, options)
        for event in game.events:
            assert event.event != "ask" or (event.player, "ask") in referee.rounds[0].now().next
            referee.take(event)
        laid = [event.player for event in game.events if event.event == "family"]
        assert (calls(referee), referee.standing()[0]) == ([], [laid.count(p) for p in range(game.players)])


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("cheat", ["denial", "ask"])
def test_a_cheat_is_still_called(options, cheat):
    for seed in range(15):
        game = FamilyGame(QUARTETS, 3 + seed % 3, Random(seed), cheat, **options).play()
        assert game.culprit in calls(follow(game.events, game.players, options))[0][1]


def test_the_options_as_people_type_them():
    assert typed.options({"Deal": " ALL", "refill": "5"}) == {"deal": "all", "refill": 5}
    for wrong in ({"deal": "most"}, {"refill": "all"}, {"refill": 0}):
        with pytest.raises(RefusalError, match=next(iter(wrong))):
            follow([], 2, typed.options(wrong))


def test_an_empty_hand_that_gives_a_card_has_drawn():
    asks = [ask(0, 1, name, True) for name in ("a/1", "b/1", "a/2")]
    referee = follow(asks, 2, {"deal": 2, "refill": 5})
    assert (calls(referee), referee.rounds[0].now().more["pile"]) == ([], 23)
