"""Runs the demo: a film goes through the real pipeline, over and over, and a simulated finger answers questions."""

import threading
import time

from companion.core.events import Confirm, Ruling
from companion.games.catalog import Game
from companion.live import entering
from companion.live.session import Session
from companion.live.setup import Setup
from vision.capture.frames import Recording

PLAYERS = ["Ada", "Bo", "Cy"]
SEATS = [(0.5, 0.82), (0.2, 0.36), (0.8, 0.36)]
_THINKING, _INTERVAL = 5, 20


def _taps(session: Session) -> list[Confirm | Ruling]:
    """The table agrees with the camera, and lets a heart that waits for a ruling stand."""
    if not session.in_play:
        return []
    referee = session.match.referee
    doubted = [call.line for call in referee.running.calls if call.doubt] if referee.running else []
    held = [call.line for call in referee.result(len(referee.rounds) - 1).held if not call.doubt]
    return [*(Confirm(line=line) for line in doubted), *(Ruling(line=line, choice="play-on") for line in held)]


def run_show(session: Session, game: Game, speed: float, stop: threading.Event) -> threading.Thread:
    setup = Setup(game=game.name, rules=game.demo_rules, players=PLAYERS, seats=SEATS)

    def begin() -> None:
        with session.changing():
            session.start(setup)
        session.camera.use_source("demo", Recording(game.demo(setup.load_deck(), SEATS), speed))

    def run() -> None:
        asked_at: dict[tuple[int | None, Confirm | Ruling], float] = {}
        while not stop.wait(0.2):
            with session.lock:
                for tap in _taps(session):
                    asked = asked_at.setdefault((session.match_id, tap), time.monotonic())
                    if time.monotonic() - asked > _THINKING / speed:
                        entering.tell(session, tap)
                        session.changed()
            if session.camera.status == "ended" and not stop.wait(_INTERVAL):
                begin()

    begin()
    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread
