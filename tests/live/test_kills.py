"""The real command, killed at random moments while a phone enters cards."""

import threading
from itertools import count
from random import Random

import httpx

from tests.helpers import DRAW, END, card, serving

TABLE = ["--players", "Ada,Bo,Cy", "--option", "hearts=99"]


def kill_and_resume(serve, kills, seed):
    """Returns how many events the phone was shown."""
    rng, shown = Random(seed), []
    with httpx.Client(trust_env=False, timeout=30) as phone:

        def ids():
            return [entry["id"] for entry in phone.get("/api/timeline?rounds=9999").json()["timeline"]]

        for start in range(kills + 1):
            with serve("play", "--camera", "none", *(TABLE if start == 0 else [])) as table:
                phone.base_url = table.link.split("/?")[0]
                if start == 0:
                    phone.get(table.link)
                # A deal can be recognised one card late, and then goes in before that card.
                assert [entry for entry in ids() if entry in set(shown)] == shown
                if start == kills:
                    break
                # A first request is slow, so a timer that started at once would nearly always cut that one short.
                killing, before_the_timer = threading.Timer(rng.uniform(0, 0.06), table.kill), rng.randrange(3)
                try:
                    for entered in count():
                        if entered == before_the_timer:
                            killing.start()
                        name = rng.choice(["guard", "priest", "handmaid"])
                        event = rng.choice([DRAW, END, card(rng.randrange(3), name)])
                        assert phone.post("/api/events", json={"event": event}).is_success
                        shown = ids()
                except httpx.TransportError:
                    killing.join()
    return len(shown)


def test_a_killed_match_resumes_with_every_event_that_a_phone_was_shown():
    assert kill_and_resume(serving, 8, seed=0) > 2
