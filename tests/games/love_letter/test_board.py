"""What the board says of a round in progress, against players who know the truth."""

from random import Random

import pytest

from companion.core.events import Card, Deal, Header
from companion.games.catalog import start_referee
from companion.games.love_letter.players import LetterGame
from companion.games.love_letter.rules import LoveLetter
from tests.helpers import NAMES
from tests.moments import moment


@pytest.mark.parametrize("missed", [0, 0.25, 0.6])
def test_nobody_is_out_because_the_camera_missed_a_draw(missed):
    outs = 0
    for seed in range(60):
        rng = Random(seed)
        game = LetterGame("standard", 2 + seed % 3, rng).play()
        events = [event for event in game.seen("draws") if event.event != "draw" or rng.random() >= missed]
        header = Header(game="love-letter", players=tuple("ABCD"[: game.players]))
        for count, end in enumerate((place + 1 for place, event in enumerate(events) if event.event == "card"), 1):
            shown, true = start_referee(header, [Deal(), *events[:end]]).rounds[0].now(), moment(game, count)
            assert set(shown.out) <= true.out, (seed, count)
            assert set(shown.more["protected"]) <= true.protected, (seed, count)
            assert shown.turn in (None, true.turn), (seed, count)
            outs += len(shown.out)
    assert outs > 60


def test_anybody_may_play_next_in_a_round_that_has_used_up_its_work():
    played = LoveLetter().deal(Header(game="love-letter", players=NAMES[:3]), range(3), last_winners=[0], work=0)
    played.take(3, Card(player=0, card="priest"))
    assert {step.player for step in played.now().next if step.does == "play"} == {0, 1, 2}
