"""How long a tap can wait for the estimator: six players of `2019` on one pile, from described table views.

python -m tests.benchmarks.settling [ROUNDS]
"""

import sys
import tempfile
import time
from pathlib import Path
from random import Random

import numpy as np

from companion.core.store import Store
from companion.games.love_letter.players import LetterGame
from companion.live.setup import Setup
from tests.sessions import OpenSession
from tests.views import SIZE, Described
from vision.cards.finder import Finder

PILE, ARMS_SEEN = np.array([0.6, 0.5]), 0.8


class TimedLock:
    def __init__(self, lock):
        self._lock, self.held = lock, []

    def __enter__(self):
        self._lock.acquire()
        self._since = time.thread_time()

    def __exit__(self, *error):
        self.held.append(time.thread_time() - self._since)
        self._lock.release()


def one_round(session, rng):
    session.evening.view = None
    session.start(Setup(rules="2019", players=list("ABCDEF")))
    table, plays = Described(session), LetterGame("2019", 6, rng).play().seen("cards")
    for event in plays:
        way = (table.places[event.player] - PILE) * SIZE
        arm = tuple(way / np.hypot(*way)) if rng.random() < ARMS_SEEN else None
        table.lay(None, event.card, PILE, wait=3, arm=arm)
    return len(plays), sum(read == (event.player, event.card) for read, event in zip(table.cards, plays, strict=False))


def main():
    with tempfile.TemporaryDirectory() as home:
        session, seeds = OpenSession(Store(Path(home)), Finder()), range(int([*sys.argv, 10][1]))
        session._lock = lock = TimedLock(session._lock)
        cards, right = np.sum([one_round(session, Random(seed)) for seed in seeds], axis=0)
        session.store.close()
    slowest = 1000 * np.sort(lock.held)[::-1]
    print(f"{right} of {cards} cards right. The lock was held for at most {slowest[0]:.0f} ms,", end=" ")
    print(f"and {np.count_nonzero(slowest > 50)} times for over 50 ms.")


if __name__ == "__main__":
    main()
