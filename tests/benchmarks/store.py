"""Long matches and many of them, through the real command: python -m tests.benchmarks.store"""

import json
import os
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from functools import partial

import httpx

from tests.helpers import END, serving, won_by_ada

HEADER = {"event": "game", "game": "love-letter", "players": ["Ada", "Bo", "Cy"]}


@contextmanager
def table(*flags):
    with serving("play", "--camera", "none", *flags) as process, httpx.Client(trust_env=False, timeout=60) as phone:
        phone.get(process.link)
        phone.base_url = process.link.split("?")[0] + "api"
        yield phone


def milliseconds(request):
    began = time.perf_counter()
    request().raise_for_status()
    return 1000 * (time.perf_counter() - began)


def follow_the_timeline(phone):
    """As a page does while its timeline is open: it asks again at every message."""
    with suppress(httpx.TransportError, RuntimeError), phone.stream("GET", "stream") as stream:
        for line in stream.iter_lines():
            if line.startswith("data: {"):
                phone.get("timeline?rounds=10").raise_for_status()


def long_match(rounds):
    with table("--new", "--players", "Ada,Bo,Cy") as phone:
        for _ in range(rounds):
            for event in [*won_by_ada(), END, {"event": "adjust", "player": 0, "by": -1}]:
                phone.post("events", json={"event": event}).raise_for_status()
        threading.Thread(target=follow_the_timeline, args=(phone,), daemon=True).start()
        cards, undos = [], []
        for event in [*won_by_ada()] * 5:
            cards.append(milliseconds(partial(phone.post, "events", json={"event": event})))
        for _ in cards:
            version = phone.get("state").json()["match"]["version"]
            undos.append(milliseconds(partial(phone.post, "undo", json={"version": version})))
    return f"at {rounds} rounds, the slowest of {len(cards)}: a card {max(cards):.0f} ms, an undo {max(undos):.0f} ms"


def past_matches(count):
    with table("--new") as phone:
        for number in range(count):
            record = [HEADER | {"number": number}, *[*won_by_ada(), END] * 4]
            phone.post("matches", content="\n".join(map(json.dumps, record))).raise_for_status()
    with table() as phone:
        return (
            f"past matches with {count} more, first after a start: {milliseconds(lambda: phone.get('matches')):.0f} ms"
        )


def standings(count):
    with table("--new") as phone:
        for number in range(count):
            record = [
                HEADER | {"players": [f"Player {(number + 7 * seat) % 30}" for seat in range(3)], "number": number}
            ]
            record += [{"event": "round"}, {"event": "adjust", "player": number % 3, "by": 4}]
            phone.post("matches", content="\n".join(map(json.dumps, record))).raise_for_status()
    with table() as phone:
        return (
            f"standings with {count} more: {max(milliseconds(lambda: phone.get('standings')) for _ in range(3)):.0f} ms"
        )


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TABLECOP_HOME=home)
        for measure, size in ((long_match, 3), (long_match, 300), (past_matches, 500), (standings, 4500)):
            print(measure(size), flush=True)


if __name__ == "__main__":
    main()
