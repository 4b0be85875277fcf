"""The referee answers a guess once. Otherwise anybody could probe a hand by guessing, undoing and guessing again."""

from collections.abc import Iterable

from companion.core.events import Card, Challenge, Event
from companion.core.match import FIRST_LINE, Match
from companion.core.store import Store
from companion.core.verdict import Round

_REMEMBERED = 300
"""Pairs of a hand and a guess: several rounds' worth."""


def _hands(match: Match, one: Round) -> set[str]:
    return {match.at_line(line).id for line in one.hands}


class Guesses:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._judged: list[str] = store.setting("judged", [])
        """Each is a hand's id, and a target and guess that were on the record with it."""

    def note(self, match: Match, index: int) -> None:
        """After a change at that entry."""
        if not match.referee.rounds:
            return
        one = match.referee.rounds[match.referee.round_at(index + FIRST_LINE)]
        guesses = [card for line, card in one.guesses().items() if one.hands and one.has_judged(line)]
        judged = {f"{hand} {card.target} {card.guess}" for hand in _hands(match, one) for card in guesses}
        if new := sorted(judged.difference(self._judged)):
            self._store.remember(judged=(self._judged + new)[-_REMEMBERED:])
            self._judged = (self._judged + new)[-_REMEMBERED:]

    def _pairs(self, hands: set[str]) -> set[str]:
        return {pair for hand, _, pair in (str(judged).partition(" ") for judged in self._judged) if hand in hands}

    def _withdrawn(self, hands: set[str], standing: Iterable[Card]) -> set[str]:
        return self._pairs(hands) - {f"{card.target} {card.guess}" for card in standing}

    def are_closed(self, match: Match) -> bool:
        running = match.referee.running
        return bool(running and running.hands and self._withdrawn(_hands(match, running), running.guesses().values()))

    def admitted(self, match: Match, event: Event, index: int, replaces: bool = False) -> Event:
        """The event that is to go in at that entry, less its guess if another was judged and has been withdrawn."""
        if not (isinstance(event, Card | Challenge) and match.referee.rounds):
            return event
        line = event.line if isinstance(event, Challenge) else index + FIRST_LINE
        one = match.referee.rounds[match.referee.round_at(line - 1)]
        standing, hands = one.guesses(), _hands(match, one)
        old = standing.pop(line, None) if replaces or isinstance(event, Challenge) else None
        earlier = old if isinstance(event, Challenge) else None
        target = earlier.target if earlier and event.target is None else event.target
        guess = event.guess or (earlier and earlier.guess)
        if not guess or f"{target} {guess}" in self._pairs(hands) or not self._withdrawn(hands, standing.values()):
            return event
        return event.model_copy(update={"guess": None} | ({"target": None} if earlier else {}))
