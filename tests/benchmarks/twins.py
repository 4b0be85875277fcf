"""The long run of the non-interference test: python -m tests.benchmarks.twins [PAIRS] [FIRST SEED] [MODE...]"""

import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tests.evenings.table import FaultError, Table
from tests.evenings.twins import MODES, probe


def measured(mode, pairs, first):
    compared = leaks = 0
    for seed in range(first, first + pairs):
        with tempfile.TemporaryDirectory() as home:
            os.environ["TABLECOP_HOME"] = home
            tables = [Table(Path(home) / name) for name in ("one", "twin")]
            try:
                compared += probe(tables, mode, seed)
            except FaultError as fault:
                leaks += 1
                print(f"{mode}, seed {seed}: {fault}", *tables[0].log, sep="\n  ", file=sys.stderr, flush=True)
            for table in tables:
                table.close()
    return f"| {mode} | {pairs} | {compared} | {leaks} |"


if __name__ == "__main__":
    pairs, first = (int(number) for number in [*sys.argv[1:3], *(100, 1000)[len(sys.argv) - 1 :]])
    with ProcessPoolExecutor() as pool:
        rows = list(pool.map(partial(measured, pairs=pairs, first=first), sys.argv[3:] or MODES))
    print("| Mode | Pairs of matches | Requests compared | Leaks |", *rows, sep="\n")
