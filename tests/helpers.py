"""Short ways to write events, draw photos and run the product."""

import os
import subprocess
import sys
from contextlib import contextmanager

import cv2
import numpy as np

from companion.core.events import EVENT, Header
from companion.games.catalog import start_referee
from vision.synthetic.stage import FPS, Setting, Stage

NAMES = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo")
END, DRAW, DEAL = {"event": "end"}, {"event": "draw"}, {"event": "round"}
COMMAND = [sys.executable, "-m", "companion"]


def card(player, name, role=None, **told):
    return {"event": "card", "player": player, "card": name, "as": role, **told}


def laid(cards):
    """As in "0guard 1priest"."""
    return [card(int(one[0]), one[1:]) for one in cards.split()]


def play(player, name, target=None, guess=None):
    return card(player, name, "play", target=target, guess=guess)


def hand(player, *cards, **more):
    return {"event": "hand", "player": player, "cards": cards, **more}


def ask(player, target, name, given, lucky=False, **more):
    return {"event": "ask", "player": player, "target": target, "card": name, "given": given, "lucky": lucky, **more}


def family(player, name, *cards):
    return {"event": "family", "player": player, "family": name, "cards": cards or None}


def adjust(player, by):
    return {"event": "adjust", "player": player, "by": by}


def won_by_ada(loser=1, other=2):
    """A round for three, up to the moment that it is decided."""
    return [play(0, "guard", loser, "king"), card(loser, "king"), play(other, "princess")]


def ruling(line, choice, **more):
    return {"event": "ruling", "line": line, "choice": choice, **more}


def refereed(events, players=3, game="love-letter", rules="standard", **header):
    """The first event is line 3."""
    head = Header(game=game, rules=rules, players=NAMES[:players], **header)
    return start_referee(head, [EVENT.validate_python(event) for event in [DEAL, *events]])


def calls(referee):
    return [(call.rule, call.players) for one in referee.rounds for call in one.calls]


def photo_of(deck, rows, size=(1280, 960), length=250, **setting):
    """A picture of these cards laid in rows, and where each lies."""
    stage = Stage(Setting(size=size, card=length, **setting), np.random.default_rng(1))
    for row, cards in enumerate(rows):
        for column, name in enumerate(cards):
            offset = np.array([0.85 * (column - (len(rows[0]) - 1) / 2), 1.13 * (row - (len(rows) - 1) / 2)])
            stage.things.append(
                stage.card(deck.pictures[name][0], stage.middle + length * offset, stage.rng.normal(0, 0.02))
            )
    return stage.shoot()[0], [thing.at for thing in stage.things]


def write_video(path, frames, fps=FPS):
    writer = None
    for frame, _ in frames:
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), fps, frame.shape[1::-1])
        writer.write(frame)
    writer.release()
    return path


def run(*arguments):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, encoding="utf-8", timeout=300
    )


@contextmanager
def serving(*arguments, port=0, command=COMMAND):
    """Run `play` or `demo` on this machine's loopback, and give its process with the printed address as `link`."""
    flags = ["--host", "127.0.0.1", "--port", str(port), "--no-browser"]
    environment = {**os.environ, "PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen(
        [*command, *map(str, arguments), *flags], stdout=subprocess.PIPE, encoding="utf-8", env=environment
    ) as process:
        try:
            process.said = [next(process.stdout)]
            while not process.said[-1].startswith("http://"):
                process.said.append(next(process.stdout))
            process.link = process.said[-1].strip()
            process.port = int(process.link.split(":")[2].split("/")[0])
            yield process
        finally:
            process.kill()
