"""Honest matches in which showdowns are left out, or the wrong player starts.

python -m tests.benchmarks.careless [MATCHES] [FIRST SEED]
"""

import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path

from tests.evenings.careless import play_carelessly
from tests.evenings.table import FaultError, Table

COUNTED = ("false call", "wrong heart", "dead end")


def measured(way, seeds):
    """A match stops at its first fault."""
    slip, answers = way
    with tempfile.TemporaryDirectory() as home:
        os.environ["TABLECOP_HOME"] = home
        table = Table(Path(home))
        for seed in seeds:
            try:
                play_carelessly(table, slip, answers, seed)
            except FaultError as fault:
                table.counts[fault.kind] += 1
                print(f"{way}, seed {seed}: {fault}", file=sys.stderr)
        table.close()
    return f"| {slip} | {'answered' if answers else 'ignored'} | {' | '.join(str(table.counts[n]) for n in COUNTED)} |"


if __name__ == "__main__":
    matches, first = (int(number) for number in [*sys.argv[1:3], *(500, 1_000_000)[len(sys.argv) - 1 :]])
    ways = product(("showdown", "starter"), (True, False))
    with ProcessPoolExecutor() as pool:
        rows = pool.map(partial(measured, seeds=range(first, first + matches)), ways)
    print(f"| Slip | Questions | {' | '.join(COUNTED)} |", *rows, sep="\n")
