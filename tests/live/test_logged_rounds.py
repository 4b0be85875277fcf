"""Harsh rounds that were filmed once, refereed again from their logs. No figure here may get worse.

`python -m tests.benchmarks.letter_rounds --seed N --rounds 1 --logs FOLDER harsh` writes a log, and `xz` packs it.
"""

import lzma
from pathlib import Path

import pytest

from companion.games.seats import Seats, evenly_spaced
from companion.live.watching import watch
from tests.benchmarks.letter_films import HARSH, LOG, header_of, played
from tests.benchmarks.letter_rounds import FAULTS, judged
from tests.benchmarks.meddling import meddled, meddler

ROUNDS = {
    "a cheat while piles are counted": (203, {"out of order": 1}),
    "a cheat on a shared pile": (210, {}),
    "twins that are moved on two piles at once": (212, {}),
    "a Prince and the Princess side by side in one movement": (219, {}),
    "slivers and a glimpse on a shared pile": (220, {}),
    "a cheat whose culprit turns on a late card": (224, {}),
    "a twin that is laid squarely": (233, {}),
    "a last card that is read only as the piles are gathered": (247, {"card errors": 1, "questions": 1}),
    "a card that is covered before it is read": (253, {"card errors": 1, "questions": 1}),
    "cards that are tossed to the middle": (256, {"questions": 1}),
    "play that goes on after the record has the round decided": (9094, {"card errors": 3, "questions": 1}),
    "a draw which shows that the last card is missing": (20029, {"card errors": 1, "questions": 1}),
    "a card that comes to light when its pile is pushed": (20098, {}),
    "a Princess that goes down on a card which is read later": (20106, {}),
    "two cards in one movement on a shared pile": (20160, {}),
    "a cheat with the lower of two cards, near its twin": (20167, {}),
    "a pile that is pushed while a hand hides the next card": (20176, {}),
    "the set-aside card, turned up where another was tossed": (20224, {}),
    "the twin of a card set aside that a hand hides": (20235, {}),
    "a close result that the card turned up last must not settle": (40094, {"card errors": 2, "questions": 1}),
}


def log_of(seed):
    return LOG.validate_json(lzma.decompress((Path(__file__).parent / "logs" / f"{HARSH}-{seed}.json.xz").read_bytes()))


@pytest.mark.parametrize(("seed", "allowed"), ROUNDS.values(), ids=ROUNDS)
def test_a_logged_round_is_refereed_no_worse(seed, allowed):
    figures, *_ = judged(log_of(seed), played(HARSH, seed)[0])
    assert {name: figures[name] for name in [*FAULTS, "blinks"] if figures[name] > allowed.get(name, 0)} == {}


@pytest.mark.parametrize("slips", ["undo", "undo tap"])
@pytest.mark.parametrize("seed", [212, 219, 233, 20098, 20106, 20176])
def test_a_wrong_undo_leaves_no_call_and_no_wrong_heart(seed, slips):
    figures = meddled(log_of(seed), seed, slips)
    assert (figures["rounds"], figures["wrong hearts"], figures["calls that stay"]) == (1, 0, 0)


def test_moving_a_tap_does_not_settle_a_close_result_while_the_piles_lie():
    log, hearts = log_of(9094), set()
    phone = meddler(log, 9094, "tap")

    def shown(match, estimator):
        phone(match, estimator)
        if estimator.t < 65:
            hearts.add(tuple(match.referee.standing()[0]))

    game = played(HARSH, 9094)[0]
    match = watch(log.views, header_of(game), Seats(evenly_spaced(game.players)), shown=shown)
    assert (hearts, [event.source for event in match.events].count("phone")) == ({(0, 0, 0)}, 1)
