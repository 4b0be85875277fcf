"""Harsh rounds that were filmed once, refereed again from their logs. No figure here may get worse.

`python -m tests.benchmarks.letter_rounds --seed N --rounds 1 --logs FOLDER harsh` writes a log, and `xz` packs it.
"""

import lzma
from pathlib import Path

import pytest

from tests.benchmarks.letter_films import HARSH, LOG, played
from tests.benchmarks.letter_rounds import FAULTS, judged

ROUNDS = {
    "a cheat on a shared pile": (0, {}),
    "a cheat out of turn": (21, {"blinks": 1}),
    "a cheat near a hand": (56, {}),
    "a cheat whose card is read late": (63, {}),
    "a tossed card and its twin on another pile": (116, {}),
    "three twins that each seem to be one that was tossed": (8, {"questions": 1}),
    "a card that is pushed out from under the next": (37, {"questions": 1}),
    "a misnamed sliver early in a long round": (89, {"questions": 1, "blinks": 1}),
    "a twin laid squarely under a hand that stays": (106, {"card errors": 1, "questions": 2}),
    "a question while hands come and go": (35, {"card errors": 1, "questions": 1, "cheats missed": 1}),
}


@pytest.mark.parametrize(("seed", "allowed"), ROUNDS.values(), ids=ROUNDS)
def test_a_logged_round_is_refereed_no_worse(seed, allowed):
    packed = (Path(__file__).parent / "logs" / f"{HARSH}-{seed}.json.xz").read_bytes()
    figures, *_ = judged(LOG.validate_json(lzma.decompress(packed)), played(HARSH, seed)[0])
    assert {name: figures[name] for name in [*FAULTS, "blinks"] if figures[name] > allowed.get(name, 0)} == {}
