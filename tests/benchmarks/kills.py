"""Kills `play` at random moments: python -m tests.benchmarks.kills [KILLS]

Each start is a fork of this process, which has done the imports, and so needs a system that can fork.
"""

import os
import signal
import sys
import tempfile
from contextlib import contextmanager
from types import SimpleNamespace

import companion.web.server  # noqa: F401
from companion.cli import main
from tests.live.test_kills import kill_and_resume

_IN_ONE_MATCH = 25


@contextmanager
def forked(*arguments):
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        sys.stdout = os.fdopen(writing, "w", encoding="utf-8")
        sys.argv = ["tablecop", *arguments, "--host", "127.0.0.1", "--port", "0", "--no-browser"]
        try:
            main()
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading, encoding="utf-8") as printed:
        try:
            link = next(line for line in printed if line.startswith("http://")).strip()
            yield SimpleNamespace(link=link, kill=lambda: os.kill(pid, signal.SIGKILL))
        finally:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


if __name__ == "__main__":
    matches, events = int([*sys.argv, 1000][1]) // _IN_ONE_MATCH, 0
    for seed in range(matches):
        with tempfile.TemporaryDirectory() as home:
            os.environ["TABLECOP_HOME"] = home
            events += kill_and_resume(forked, _IN_ONE_MATCH, seed)
    print(f"{matches * _IN_ONE_MATCH} kills: none of the {events} events that a phone was shown was lost")
