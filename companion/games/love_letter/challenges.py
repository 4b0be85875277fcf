"""Spot checks: which plays can be challenged, what a challenge says of them, and whose hands settle it."""

import math
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

from companion.core.events import Card, Challenge, Draw, Event
from companion.games.love_letter.editions import Aim, Edition, Effect

Played = Sequence[tuple[int, Event]]
_CHALLENGEABLE = Effect.KING, Effect.PRINCE, Effect.GUARD, Effect.BARON, Effect.MINISTER
_CARDS_BACK = 3
"""A play can be challenged until this many cards have been laid, itself included."""


def challengeable(edition: Edition, cards: Sequence[tuple[int, Card]], discarded: Collection[int]) -> list[int]:
    """The lines of the latest plays that can hide a cheat. Those `discarded` were laid on going out."""
    lines, forced = [], False
    for line, card in cards:
        is_a_play = not forced and card.role in (None, "play") and line not in discarded
        lines.append(line if is_a_play and edition.effect[card.card] in _CHALLENGEABLE else 0)
        forced = is_a_play and edition.effect[card.card] == Effect.PRINCE
    return [line for line in lines[-_CARDS_BACK:] if line][-2:]


def _answer_to(played: Played, line: int, before: float = math.inf) -> tuple[int, Card] | None:
    """The next card, if there is one."""
    return next(((at, card) for at, card in played if line < at < before and isinstance(card, Card)), None)


def overtaken(played: Played, called: Collection[int]) -> dict[int, int]:
    """Challenges that a card followed at once, with its line. Its player may only have been slow to go out."""
    events = [(at, event) for at, event in played if not isinstance(event, Draw)]
    pairs = [(at, then) for (at, e), (then, f) in pairwise(events) if isinstance(e, Challenge) and isinstance(f, Card)]
    return {at: then for at, then in pairs if at not in called}


def as_told(played: Played, called: Collection[int]) -> list[tuple[int, Event]]:
    """What was played, with what challenges have since said of it. `called` are the lines that brought a call."""
    said: dict[int, dict[str, Any]] = {}
    for at, event in played:
        if isinstance(event, Challenge):
            said.setdefault(event.line, {}).update(event.model_dump(include={"target", "guess"}, exclude_none=True))
            said[event.line] |= {} if event.target is None else {"role": "play"}
            if event.out is not None and (answer := _answer_to(played, event.line, at)):
                said.setdefault(answer[0], {}).update(role="discard" if event.out else None, stayed_in=not event.out)
    early = overtaken(played, called)
    events = [(at, event) for at, event in played if at not in early]
    return [(at, e.model_copy(update=said[at]) if at in said and isinstance(e, Card) else e) for at, e in events]


def completed(edition: Edition, played: Played, challenge: Challenge) -> Challenge:
    """Whoever doubts a Baron after its target has laid a card, with no draw seen, doubts that they lost."""
    play, answer = dict(played).get(challenge.line), _answer_to(played, challenge.line)
    if challenge.out is not None or not (
        isinstance(play, Card) and edition.effect[play.card] == Effect.BARON and answer
    ):
        return challenge
    drew = any(isinstance(event, Draw) and challenge.line < at < answer[0] for at, event in played)
    target = play.target if challenge.target is None else challenge.target
    lost = answer[1].player == target and answer[1].role != "play" and not (drew or answer[1].stayed_in)
    return challenge.model_copy(update={"out": True}) if lost else challenge


def holders(edition: Edition, told: Played, line: int) -> list[int]:
    """Who was left with the cards that the play at this line is doubted for."""
    if not isinstance(play := dict(told).get(line), Card):
        return []
    answer, effect = _answer_to(told, line), edition.effect[play.card]
    if effect == Effect.GUARD and answer and (answer[1].player, answer[1].card) == (play.target, play.guess):
        return []  # The card that it named is on the table.
    # After a King, the card that its player kept is in the target's hand.
    target = play.target if play.target is not None and edition.aim[play.card] == Aim.ANOTHER else play.player
    return list(dict.fromkeys([play.player, target] if effect == Effect.BARON else [target]))
