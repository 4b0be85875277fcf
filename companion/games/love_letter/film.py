"""Films simulated rounds of Love Letter."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from random import Random

import numpy as np

from companion.core.events import Aside, Card, Draw, Header
from companion.core.referee import Referee
from companion.games.love_letter.players import LetterGame
from companion.games.love_letter.rules import LoveLetter
from companion.games.seats import Place
from vision.cards.deck import BACK, Deck
from vision.geometry import Array
from vision.synthetic.stage import Frames, Setting, Stage, Thing


@dataclass(frozen=True)
class Habits:
    """How a table plays. Each number is the chance of doing it at a card."""

    stacked: bool = False
    pile_in_view: bool = True
    nudge: float = 0
    linger: float = 0
    two_at_once: float = 0
    beside: float = 0
    in_the_air: float = 0
    face_down: float = 0
    lamp: float = 0
    bump: float = 0


class LetterFilm:
    def __init__(self, stage: Stage, deck: Deck, places: Sequence[Place], habits: Habits) -> None:
        self._stage, self._deck, self._habits = stage, deck, habits
        self._seats = [stage.on_table(place) for place in places]
        self._piles: list[list[Thing]] = []
        self._dim = False

    def _card(self, card: str, at: Array, angle: float) -> Thing:
        rng = self._stage.rng
        untidy = rng.normal(0, 0.02 * self._stage.setting.card, 2)
        return self._stage.card(self._deck.pictures[card][0], at + untidy, angle + rng.normal(0, 0.04))

    def _does(self, chance: float) -> bool:
        return bool(self._stage.rng.random() < chance)

    def _next_on_pile(self, card: Card) -> Thing:
        seat, pile, size = self._seats[card.player], self._piles[card.player], self._stage.setting.card
        angle = self._stage.facing(seat)
        along = np.array([np.cos(angle), np.sin(angle)]) * size
        at = seat - 0.4 * along if not pile else pile[-1].at + (0 if self._habits.stacked else 0.24) * along
        if len(pile) == 1 and self._does(self._habits.beside):
            at = pile[-1].at + 0.85 * along
        pile.append(self._card(card.card, at, angle))
        return pile[-1]

    def round(self, game: LetterGame, dispute: int | None = None) -> Frames:
        """Play stops for a while after the event numbered `dispute`."""
        stage, size, dealer = self._stage, self._stage.setting.card, self._seats[game.first]
        self._piles = [[] for _ in self._seats]
        middle = [self._card(BACK, stage.middle + np.array([x * size, 0]), 0) for x in (-0.55, -1.5)]
        middle = middle if self._habits.pile_in_view else []
        for back in middle:
            yield from stage.visit(dealer, back.at, [back])
        events, asides = game.seen("draws"), count()
        disputed = None if dispute is None else events[dispute]
        while events:
            yield from stage.wait(0.6)
            event = events.pop(0)
            if isinstance(event, Aside):
                middle.append(
                    self._card(event.card, stage.middle + np.array([(0.45 + 0.85 * next(asides)) * size, 0]), 0)
                )
                yield from stage.visit(dealer, middle[-1].at, middle[-1:])
            elif isinstance(event, Draw) and self._habits.pile_in_view:
                drawer = next((e.player for e in events if isinstance(e, Card)), 0)
                yield from stage.visit(self._seats[drawer], middle[0].at, take=[self._card(BACK, middle[0].at, 0.2)])
            elif isinstance(event, Card):
                cards, twin = [self._next_on_pile(event)], events[0] if events else None
                if isinstance(twin, Card) and twin.player == event.player and self._does(self._habits.two_at_once):
                    cards.append(self._next_on_pile(twin))
                    events.pop(0)
                stay = stage.rng.uniform(1.5, 6) if self._does(self._habits.linger) else 0.3
                grip = cards[-1].at + (self._seats[event.player] - stage.middle) * 0.06
                yield from stage.visit(self._seats[event.player], grip, cards, stay=stay)
                yield from stage.wait(12) if event is disputed else self._fidget()
        yield from stage.wait(2.5)
        for things in [*filter(None, self._piles), *([thing] for thing in middle)]:
            yield from stage.visit(dealer, things[-1].at, take=things, stay=0.1)
        yield from stage.wait(2)

    def _fidget(self) -> Frames:
        stage, habits, size = self._stage, self._habits, self._stage.setting.card
        player = int(stage.rng.integers(len(self._seats)))
        seat, pile = self._seats[player], self._piles[player]
        beside = (
            seat
            + (stage.middle - seat) * 0.15
            - 1.3 * size * np.array([np.cos(stage.facing(seat)), np.sin(stage.facing(seat))])
        )
        if pile and self._does(habits.nudge):
            yield from stage.wait(0.5)
            push, turn = stage.rng.normal(0, 0.07 * size, 2), stage.rng.normal(0, 0.04)
            yield from stage.slide(seat, pile, [(thing.at + push, thing.angle + turn) for thing in pile])
        if self._does(habits.in_the_air):
            secret = self._card(str(stage.rng.choice(["guard", "king", "princess"])), beside, stage.facing(seat))
            yield from stage.hold_up(seat, secret, stage.rng.uniform(1, 5))
        if self._does(habits.face_down):
            resting = self._card(BACK, beside, stage.facing(seat))
            yield from stage.visit(seat, resting.at, [resting])
            yield from stage.wait(1)
            yield from stage.visit(self._seats[player - 1], resting.at, take=[resting])
        if self._does(habits.lamp):
            self._dim = not self._dim
            stage.switch_lamp(0.55 if self._dim else 1)
            yield from stage.wait(1)
        if self._does(habits.bump):
            stage.bump()
            yield from stage.wait(1)


def _refereed(game: LetterGame) -> Referee:
    return Referee(
        LoveLetter(), Header(game="love-letter", players=tuple(map(str, range(game.players)))), game.seen("draws")
    )


def demo_rounds(players: int) -> list[LetterGame]:
    """A whole match. Its first round has a kept Countess, of the kind that cards alone can prove."""
    rng, rounds, hearts = Random(4), list[LetterGame](), [0] * players
    while max(hearts) < 7 - players:
        game = LetterGame(
            "standard", players, rng, None if rounds else "countess", rounds[-1].winners[0] if rounds else 0
        )
        referee = _refereed(game.play())
        calls = [(call.rule, call.players) for call in referee.rounds[0].calls]
        if game.winners == referee.result(0).winners != [] and calls == (
            [] if rounds else [("countess", [game.culprit])]
        ):
            rounds.append(game)
            hearts[game.winners[0]] += 1
    return rounds


def demo(deck: Deck, places: Sequence[Place]) -> Frames:
    stage = Stage(Setting(), np.random.default_rng(3))
    stage.clutter()
    yield from stage.wait(1)
    film = LetterFilm(stage, deck, places, Habits(nudge=0.08))
    for game in demo_rounds(len(places)):
        calls = _refereed(game).rounds[0].calls
        yield from film.round(game, dispute=calls[0].line - 2 if calls else None)
