"""The real command, killed at random moments while a phone enters cards."""

import os
import threading
from random import Random

import httpx

from tests.helpers import DRAW, END, card, serving

KILLS = int(os.environ.get("TABLECOP_KILLS", "15"))
TABLE = ["--players", "Ada,Bo,Cy", "--option", "hearts=99"]


def test_a_killed_match_resumes_with_every_event_that_a_phone_was_shown():
    rng, shown = Random(0), []
    with httpx.Client(trust_env=False) as phone:
        for kill in range(KILLS):
            with serving("play", "--camera", "none", *(TABLE if kill == 0 else [])) as table:
                phone.base_url = table.link.split("/?")[0]
                if kill == 0:
                    phone.get(table.link)
                stored = [entry["id"] for entry in phone.get("/api/matches/1").json()["timeline"]]
                # A deal can be recognised one card late, and then goes in before that card.
                assert [entry for entry in stored if entry in set(shown)] == shown
                threading.Timer(rng.uniform(0, 0.12), table.kill).start()
                try:
                    for _ in range(1000):
                        event = rng.choice(
                            [DRAW, END, card(rng.randrange(3), rng.choice(["guard", "priest", "handmaid"]))]
                        )
                        assert phone.post("/api/events", json={"event": event}).is_success
                        shown = [entry["id"] for entry in phone.get("/api/matches/1").json()["timeline"]]
                except httpx.TransportError:
                    continue
    assert len(shown) > KILLS / 2
