"""Runs the demo: a film goes through the real pipeline, over and over, and a simulated finger answers questions."""

import threading
import time

from companion.core.events import Confirm, Ruling
from companion.games.catalog import Game
from companion.live import entering, matches
from companion.live.evening import Evening
from companion.live.session import Session
from companion.live.setup import Setup
from vision.capture.frames import Recording

PLAYERS = ["Ada", "Bo", "Cy"]
SEATS = [(0.5, 0.82), (0.2, 0.36), (0.8, 0.36)]
_THINKING, _INTERVAL = 5, 20


def _taps(evening: Evening) -> list[Confirm | Ruling]:
    """The table agrees with the camera, and lets a heart that waits for a ruling stand."""
    referee = evening.match.referee
    doubted = [call.line for call in referee.running.calls if call.doubt] if referee.running else []
    held = [call.line for call in referee.result(len(referee.rounds) - 1).held if not call.doubt]
    return [*(Confirm(line=line) for line in doubted), *(Ruling(line=line, choice="play-on") for line in held)]


def run_show(session: Session, game: Game, speed: float, stop: threading.Event) -> threading.Thread:
    setup = Setup(game=game.name, rules=game.demo_rules, players=PLAYERS, seats=SEATS)
    asked_at: dict[tuple[int | None, Confirm | Ruling], float] = {}

    def begin() -> None:
        session.change(matches.start, setup)
        session.camera.use_source("demo", Recording(game.demo(setup.load_deck(), SEATS), speed))

    def answer(evening: Evening) -> None:
        for tap in _taps(evening):
            if time.monotonic() - asked_at.setdefault((evening.current, tap), time.monotonic()) > _THINKING / speed:
                entering.tell(evening, tap)

    def run() -> None:
        while not stop.wait(0.2):
            if (match := session.snapshot.board["match"]) and match["round"] and match["round"]["calls"]:
                session.change(answer)
            if session.camera.status == "ended" and not stop.wait(_INTERVAL):
                begin()

    begin()
    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread
