"""Times the referees, from an event to its verdict: python -m tests.benchmarks.verdicts"""

import time
from random import Random

import numpy as np

from companion.games.happy_families.players import FamilyGame
from companion.games.love_letter.players import CHEATS, LetterGame
from tests.helpers import refereed


def timed(name, games, target, **header):
    times = []
    for players, events in games:
        referee = refereed([], players, **header)
        for event in events:
            began = time.perf_counter()
            referee.take(event)
            referee.standing()
            referee.rounds[0].view()
            referee.rounds[0].now()
            times.append(1000 * (time.perf_counter() - began))
    print(
        f"| {name} | {len(times)} | {np.percentile(times, 99):.1f} ms | {max(times):.0f} ms | {target} ms |", flush=True
    )


def letters(rules, tables):
    """One round in five has a cheat, since finding its explanations is the slow part."""
    for seed in range(500):
        players, cheat = tables[seed % len(tables)], None if seed % 5 else CHEATS[seed // 5 % len(CHEATS)]
        yield players, LetterGame(rules, players, Random(seed), cheat).play().seen("cards")


def families():
    cards = [f"{family}/{member}" for family in "abcdefg" for member in range(6)]
    for seed in range(100):
        yield (
            2 + seed % 5,
            FamilyGame(cards, 2 + seed % 5, Random(seed), [None, None, "denial", "ask"][seed % 4]).play().events,
        )


if __name__ == "__main__":
    print("| Game | Events | 99th percentile | Slowest | Target |")
    timed("Love Letter, 16 cards, cards alone", letters("standard", [2, 3, 4]), 20)
    timed("Love Letter 2019, six players, cards alone", letters("2019", [6]), 100, rules="2019")
    timed("Happy Families, every ask told", families(), 50, game="happy-families", rules="last-family")
