"""Runs the demo: a film goes through the real pipeline, over and over, and a simulated finger answers questions."""

import threading
import time

from companion.core.events import Confirm
from companion.games.catalog import Game
from companion.live.session import Session
from companion.live.setup import Setup
from vision.capture.frames import Recording

PLAYERS = ["Ada", "Bo", "Cy"]
SEATS = [(0.5, 0.82), (0.2, 0.36), (0.8, 0.36)]
_THINKING, _INTERVAL = 5, 20


def run_show(session: Session, game: Game, speed: float, stop: threading.Event) -> threading.Thread:
    setup = Setup(game=game.name, rules=game.demo_rules, players=PLAYERS, seats=SEATS)

    def begin() -> None:
        with session.changing():
            session.start(setup)
        session.camera.use_source("demo", Recording(game.demo(setup.load_deck(), SEATS), speed))

    def run() -> None:
        asked_at: dict[tuple[int | None, int], float] = {}
        while not stop.wait(0.2):
            with session.lock:
                running = session.match.referee.running if session.in_play else None
                for line in [call.line for call in running.calls if call.doubt] if running else []:
                    if (
                        time.monotonic() - asked_at.setdefault((session.match_id, line), time.monotonic())
                        > _THINKING / speed
                    ):
                        session.tell(Confirm(line=line))
                        session.changed()
            if session.camera.status == "ended" and not stop.wait(_INTERVAL):
                begin()

    begin()
    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread
