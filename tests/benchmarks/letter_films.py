"""The tables at which simulated Love Letter rounds are filmed, and logs of what the tracker made of them."""

from dataclasses import dataclass, replace
from itertools import chain, count
from random import Random

import numpy as np
from pydantic import TypeAdapter

from companion.core.events import Header
from companion.core.referee import Referee
from companion.games.love_letter.film import LIVELY, LetterFilm
from companion.games.love_letter.players import LetterGame
from companion.games.love_letter.rules import LoveLetter
from companion.games.seats import evenly_spaced
from tests.benchmarks.tables import SURFACES
from tests.cameras import CAMERAS
from vision.synthetic.stage import FPS, WEBCAM, Stage
from vision.synthetic.truth import Held, Laid
from vision.table.view import TableView

# What each changes of the webcam, and of the lively players.
CONDITIONS = {
    "lively": ({}, {}),
    "splayed": ({}, {"untidy": 0, "squared": 0}),
    "stacked": ({}, {"stacked": True, "untidy": 0}),
    "nudged": ({}, {"nudge": 0.4}),
    "stacked-and-nudged": ({}, {"stacked": True, "untidy": 0, "nudge": 0.4}),
    "two-at-once": ({}, {"two_at_once": 1, "beside": 0.4}),
    "hand-stays": ({}, {"linger": 0.4}),
    "face-down-cards": ({}, {"face_down": 0.4}),
    "card-in-the-air": ({}, {"in_the_air": 0.3}),
    "no-pile-in-view": ({}, {"pile_in_view": False}),
    "lamp": ({}, {"lamp": 0.25}),
    "bump": ({}, {"bump": 0.25}),
    "tilt-45": ({"tilt": 45}, {}),
    "tilt-60": ({"tilt": 60, "card": 120}, {}),
    "one-pile": ({}, {"one_pile": True}),
    **{name: ({}, {}) for name in CAMERAS},
    "60-px-cards": ({"card": 60}, {}),
    "dim-warm-glare": ({"light": (0.25, 0.38, 0.5), "glare": True}, {}),
    "noisy-stacked-and-nudged": ({"grain": 36}, {"stacked": True, "untidy": 0, "nudge": 0.4}),
    "sleeves": ({}, {"sleeves": True}),
    "bent": ({}, {"bent": True}),
    "swaying": ({"sway": 3}, {}),
    "wide-lens": ({"barrel": 0.15}, {}),
    "overexposed": ({"overexposure": 1.3}, {}),
    "to-the-middle": ({}, {"to_the_middle": 0.15}),
    "counted": ({}, {"counting": 0.1}),
    "few-frames": ({}, {}),
    "cheat": ({}, {}),
}
HARSH = "harsh"
"""A table that draws its troubles from those below."""
_TROUBLES = "sleeves", "bent", "swaying", "wide-lens", "overexposed", "to-the-middle", "counted", "few-frames"
_CHANCE_OF_EACH = 0.3
_ONE_PILE_IN, _A_CHEAT_IN = 5, 7
"""Rounds."""
_FEW_FRAMES = 8
"""A second, unevenly, as a webcam gives them in poor light."""


@dataclass
class Log:
    """All that a round is judged by, so that it need be filmed only once."""

    views: list[TableView]
    laid: list[Laid]
    held: list[Held]


LOG = TypeAdapter(Log)


def conditions_of(condition, seed):
    if condition != HARSH:
        return [condition]
    rng = Random(f"troubles {seed}")
    drawn = [name for name in _TROUBLES if rng.random() < _CHANCE_OF_EACH]
    return drawn + ["one-pile"] * (seed % _ONE_PILE_IN == 0) + ["cheat"] * (seed % _A_CHEAT_IN == 0)


def header_of(game):
    return Header(game="love-letter", players=tuple("ABCD"[: game.players]))


def _proved_by_the_cards(game):
    calls = Referee(LoveLetter(), header_of(game), game.seen("cards")).rounds[0].calls
    return any(game.culprit in call.players for call in calls)


def played(condition, seed):
    """The game, and the random numbers that its film goes on with."""
    rng, players = Random(f"{condition} {seed}"), 2 + seed % 3
    if "cheat" not in conditions_of(condition, seed):
        return LetterGame("standard", players, rng, first=rng.randrange(players)).play(), rng
    cheat = rng.choice(["countess", "baron", "turn"][:players])
    games = (LetterGame("standard", players, rng, cheat, rng.randrange(players)).play() for _ in count())
    return next(filter(_proved_by_the_cards, games)), rng


def filmed(deck, condition, seed, surfaces=SURFACES, habits=LIVELY):
    """A game, its film, and the frames."""
    names, (game, rng) = conditions_of(condition, seed), played(condition, seed)
    setting = replace(WEBCAM, surface=surfaces[seed % len(surfaces)], card=rng.uniform(85, 110))
    for webcam, players in map(CONDITIONS.get, names):
        setting, habits = replace(setting, **webcam), replace(habits, **players)
    stage = Stage(setting, np.random.default_rng(rng.randrange(10**9)))
    stage.clutter()
    # Players never sit quite where the set-up says.
    places = [(x + rng.uniform(-0.03, 0.03), y + rng.uniform(-0.02, 0.02)) for x, y in evenly_spaced(game.players)]
    film = LetterFilm(stage, deck, places, habits)
    frames = chain(stage.wait(0.5), film.round(game))
    if "few-frames" in names:
        frames = (frame for frame in frames if rng.random() < _FEW_FRAMES / FPS)
    spoil = CAMERAS.get(condition, lambda frame, t: frame)
    return game, film, ((spoil(frame, t), t) for frame, t in frames)
