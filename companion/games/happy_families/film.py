"""Films a simulated round of Happy Families. The asking happens in the players' hands, so it is left out."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from companion.core.events import Family, PileEmpty
from companion.games.happy_families.players import FamilyGame
from companion.games.seats import Place
from vision.cards.deck import BACK, Deck
from vision.geometry import Array
from vision.synthetic.people import LIVELY_MANNERS, Manners, Person, Secret
from vision.synthetic.stage import WEBCAM, Frames, Stage, Thing

LAYOUTS = ("row", "fan", "grid", "stack")
_ROOM = 2.1
"""Cards from the seat to each resting hand: wide of a family laid in a row."""


def spots(stage: Stage, layout: str, count: int, at: Array, angle: float) -> list[tuple[Array, float]]:
    """Where `count` cards lie about `at`, from the bottom one up."""
    size = stage.setting.card
    along, down = np.array([np.cos(angle), np.sin(angle)]) * size, np.array([-np.sin(angle), np.cos(angle)]) * size
    found = []
    for place in range(count):
        step, columns = place - (count - 1) / 2, (count + 1) // 2
        x, y, turn = {
            "row": (0.27 * step, 0, 0),
            "fan": (1.5 * np.sin(0.18 * step), 1.5 * (1 - np.cos(0.18 * step)), 0.18 * step),
            "grid": (0.78 * (place % columns - (columns - 1) / 2), 1.06 * (place // columns - 0.5), 0),
            "stack": (0, 0, 0),
        }[layout]
        untidy = stage.rng.normal(0, 0.022 if layout == "stack" else 0.01, 3)
        found.append((at + (x + untidy[0]) * along + (y + untidy[1]) * down, angle + turn + 2 * untidy[2]))
    return found


def lay_out(stage: Stage, deck: Deck, cards: Sequence[str], layout: str, at: Array, angle: float) -> list[Thing]:
    places = spots(stage, layout, len(cards), at, angle)
    return [stage.card(deck.pictures[card][0], *spot) for card, spot in zip(cards, places, strict=True)]


def seat_players(
    stage: Stage, deck: Deck, seats: Sequence[Array], hands: Sequence[Sequence[str]], manners: Manners = LIVELY_MANNERS
) -> list[Person]:
    """People who hold these cards in fans. `Stage.visit` and `Stage.slide` then use their free hands."""
    people = [stage.seat(seat, manners, _ROOM) for seat in seats]
    back = stage.card(deck.pictures[BACK][0], stage.middle, 0).sprite
    for person, hand in zip(people, hands, strict=True):
        person.hold([Secret(card, stage.card(deck.pictures[card][0], stage.middle, 0).sprite, back) for card in hand])
    return people


def demo(deck: Deck, places: Sequence[Place]) -> Frames:
    """Each family goes down spread out, and is then squared up beside the player. One is tried with a stranger."""
    stage = Stage(replace(WEBCAM, card=112), np.random.default_rng(3))
    stage.clutter()
    seats, pile = [stage.on_table(place) for place in places], stage.card(deck.pictures[BACK][0], stage.middle, 0.1)
    events = [
        e for e in FamilyGame(deck.cards, len(places), Random(3)).play().events if isinstance(e, Family | PileEmpty)
    ]
    families = [event for event in events if isinstance(event, Family)]
    # Each holds a few cards of every family that they will lay, so no card is in two places at once.
    hands = [[c for f in families if f.player == player for c in (f.cards or ())[1:3]] for player in range(len(seats))]
    people = seat_players(stage, deck, seats, hands)
    yield from stage.wait(1)
    yield from stage.visit(seats[0], pile.at, [pile])
    for event in events:
        yield from stage.wait(1.5)
        if isinstance(event, PileEmpty):
            yield from stage.visit(seats[0], pile.at, take=[pile])
            continue
        seat, cards, number = seats[event.player], list(event.cards or ()), families.index(event)
        angle, person = stage.facing(seat), people[event.player]
        person.hold([card for card in person.cards if card.name not in cards])
        if number == 2:
            false = lay_out(stage, deck, [*cards[:2], (families[-1].cards or ())[0], *cards[3:]], "row", seat, angle)
            yield from stage.visit(seat, seat, false)
            yield from stage.wait(8)
            yield from stage.visit(seat, seat, take=false)
            yield from stage.wait(2)
        things = lay_out(stage, deck, cards, LAYOUTS[number % 2], seat, angle)
        yield from stage.visit(seat, seat, things)
        yield from stage.wait(3)
        beside = seat + 1.75 * stage.setting.card * np.array([np.cos(angle), np.sin(angle)]) * (
            1 if seat[0] > stage.middle[0] - 1 else -1
        )
        yield from stage.slide(seat, things, spots(stage, "stack", len(things), beside, angle))
    yield from stage.wait(3)
