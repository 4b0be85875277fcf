"""People who get in the camera's way: python -m tests.benchmarks.meddling FOLDER

The folder has harsh rounds that `letter_rounds --logs` kept. Each honest one is replayed with one slip of each kind.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random

from companion.core.events import Card
from companion.core.match import Entry
from tests.benchmarks.letter_films import HARSH, LOG, played
from tests.benchmarks.letter_rounds import Phone, judged

SLIPS = ["none", "tap", "undo", "undo tap", "undo again"]
COLUMNS = ["rounds", "wrong hearts", "false calls", "calls that stay", "questions"]
NOTICED_AFTER = 5


class Meddler(Phone):
    """It undoes a true card a second after it shows. It taps in the next as it is laid, or the undone one again."""

    def __init__(self, slips, card, following, rng):
        super().__init__()
        self._unweighed, self._again = False, "again" in slips
        self._to_undo = card if "undo" in slips else None
        self._to_tap, self._tap_at = following if "tap" in slips else None, following.released + rng.uniform(-1, 2)

    def __call__(self, match, estimator):
        # As in a session, phones do not see an edit while its search is still to run.
        if not self._unweighed:
            super().__call__(match, estimator)
        before = match.entries
        last = next((event for event in reversed(match.events) if event.event != "draw"), None)
        card = self._to_undo
        due = card and isinstance(last, Card) and estimator.t > max(last.t + 1, card.released)
        if due and (last.player, last.card, last.source) == (card.player, card.card, "camera"):
            self._to_undo = None
            match.undo()
            if self._again:
                self._to_tap, self._tap_at = card, estimator.t + NOTICED_AFTER
        if (card := self._to_tap) and estimator.t > self._tap_at:
            self._to_tap, event = None, Card(player=card.player, card=card.card, t=estimator.t, source="phone")
            estimator.told(match, Entry(event)).make(match)
        self._unweighed = match.entries is not before


def plays_of(log):
    return [one for one in log.laid if one.player is not None]


def meddler(log, seed, slips):
    plays, rng = plays_of(log), Random(seed)
    place = rng.randrange(len(plays) - 1)
    return Meddler(slips.split(), *plays[place : place + 2], rng)


def meddled(log, seed, slips):
    game = played(HARSH, seed)[0]
    if game.culprit is not None or len(plays_of(log)) < 2:
        return Counter()
    figures, _, match = judged(log, game, meddler(log, seed, slips))
    return figures + Counter({"calls that stay": sum(len(one.calls) for one in match.referee.rounds)})


def job(path):
    log, seed = LOG.validate_json(path.read_bytes()), int(path.stem.split("-")[1])
    return [meddled(log, seed, slips) for slips in SLIPS]


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        rounds = list(pool.map(job, sorted(Path(sys.argv[1]).glob(f"{HARSH}-*.json"))))
    print("| Slip |", " | ".join(COLUMNS), "|")
    for slips, tallies in zip(SLIPS, zip(*rounds, strict=True), strict=True):
        print(f"| {slips} |", " | ".join(str(sum(tally[column] for tally in tallies)) for column in COLUMNS), "|")
