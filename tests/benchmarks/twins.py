"""The long run of the non-interference test: python -m tests.benchmarks.twins [PAIRS] [FIRST SEED] [MODE...]"""

import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tests.evenings.table import FaultError
from tests.evenings.twins import MODES, probe


def measured(mode, pairs, first):
    compared = leaks = 0
    for seed in range(first, first + pairs):
        with tempfile.TemporaryDirectory() as home:
            os.environ["TABLECOP_HOME"] = home
            try:
                compared += probe(Path(home), mode, seed)
            except FaultError as fault:
                leaks += 1
                print(f"{mode}: {fault}", *fault.__notes__, sep="\n", file=sys.stderr, flush=True)
    print(row := f"| {mode} | {pairs} | {compared} | {leaks} |", file=sys.stderr, flush=True)
    return row


if __name__ == "__main__":
    pairs, first = (int(number) for number in [*sys.argv[1:3], *(100, 1000)[len(sys.argv) - 1 :]])
    with ProcessPoolExecutor() as pool:
        rows = list(pool.map(partial(measured, pairs=pairs, first=first), sys.argv[3:] or MODES))
    print("| Mode | Pairs of matches | Requests compared | Leaks |", *rows, sep="\n")
