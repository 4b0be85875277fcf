"""The long run of the model test, and what each way of playing catches.

python -m tests.benchmarks.evenings [ROUNDS] [FIRST SEED] [MODE...]

With TMPDIR on a disk in memory it is much quicker.
"""

import gc
import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

from companion.games.love_letter.players import LetterGame
from tests.evenings.modes import LETTER, MODES, ROUNDS, play_an_evening
from tests.evenings.table import FaultError, Table

FAULTS = ("untrue", "false call", "wrong heart", "dead end")
COUNTED = ("rounds", "steps", "mis-taps", "restarts", "questions")


def evenings(table, mode, rounds, first):
    """An evening stops at its first fault."""
    for seed in count(first):
        if table.counts["rounds"] >= rounds:
            return
        try:
            play_an_evening(table, mode, seed)
        except FaultError as fault:
            table.counts[fault.kind] += 1
            print(f"{mode}, seed {seed}: {fault}", file=sys.stderr)


def single_rounds(table, mode, cheat, rounds, first):
    """Four careful players. Returns the share of the rounds with a call, and the taps in a round."""
    rules = "kanai" if "kanai" in mode else "standard"
    seeds = (
        s for s in count(first) if cheat == "none" or LetterGame(rules, 4, Random(s), cheat).play().culprit is not None
    )
    called, taps = 0, table.counts["taps"]
    for _, seed in zip(range(rounds), seeds, strict=False):
        evening = MODES[mode](table, seed, cheat)
        try:
            evening.play(LetterGame(rules, 4, Random(seed), cheat).play())
        except FaultError as fault:
            table.counts[fault.kind] += 1
            print(f"{mode}, cheat {cheat}, seed {seed}: {fault}", file=sys.stderr)
        called += evening.called
    return called / rounds, (table.counts["taps"] - taps) / rounds


def measured(mode, rounds, first):
    with tempfile.TemporaryDirectory() as home:
        os.environ["TABLECOP_HOME"] = home
        table = Table(Path(home))
        gc.freeze()  # As the server does.
        evenings(table, mode, rounds, first)
        counts, caught = Counter(table.counts), None
        if mode.removeprefix("kanai-") in LETTER:
            lie, countess, honest = (
                single_rounds(table, mode, c, rounds // 20, first) for c in ("guard", "countess", "none")
            )
            caught = f"| {mode} | {lie[0]:.0%} | {countess[0]:.0%} | {honest[1]:.1f} |"
        table.close()
    cells = [mode, *(counts[name] for name in COUNTED), *(table.counts[fault] for fault in FAULTS)]
    row = f"| {' | '.join(map(str, cells))} |"
    print(row, caught or "", file=sys.stderr, flush=True)
    return row, caught


if __name__ == "__main__":
    rounds, first = (int(number) for number in [*sys.argv[1:3], *(2000, 1_000_000)[len(sys.argv) - 1 :]])
    with ProcessPoolExecutor() as pool:
        rows = list(pool.map(partial(measured, rounds=max(rounds, 2 * ROUNDS), first=first), sys.argv[3:] or MODES))
    print(f"| Mode | {' | '.join((*COUNTED, *FAULTS))} |", *(row for row, _ in rows), sep="\n")
    print("| Mode | A lie to a Guard | A kept Countess | Taps |", *(caught for _, caught in rows if caught), sep="\n")
