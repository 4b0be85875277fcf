"""A challenge, from the moment that it is made: who owes a hand for it, and how it ends."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    WAITING = "waiting"
    FAIR = "fair"
    CALLED = "called"
    LAPSED = "lapsed"


@dataclass
class Check:
    """It is cancelled by taking its challenge off the record."""

    line: int
    """That of the play in doubt."""
    made_at: int
    waiting: list[int]
    patience: int
    """How many more plays it waits through."""
    on_their_word: tuple[int, ...] = ()
    """Who named their cards with nobody to see them."""
    called: bool = False
    lapsed: bool = False

    @property
    def outcome(self) -> Outcome:
        if self.waiting:
            return Outcome.WAITING
        return Outcome.CALLED if self.called else Outcome.LAPSED if self.lapsed else Outcome.FAIR

    def as_heard(self, heard: Collection[bool]) -> Outcome:
        """`heard` says it of each call on the play. Where the table hears none, it is told what an honest play gets."""
        if self.waiting or not heard:
            return self.outcome
        return Outcome.CALLED if any(heard) else Outcome.FAIR

    def shown(self, player: int, tapped: bool, whole: bool) -> None:
        if player in self.waiting:
            self.waiting.remove(player)
            self.on_their_word += (player,) * tapped
            self.lapsed |= not whole

    def call_made(self, suspects: Collection[int]) -> None:
        """The other hands are still wanted where they may tell the suspects apart."""
        self.called = True
        if len(suspects) < 2:
            self.waiting = []

    def played_on(self, owing: Collection[int], changed: Collection[int]) -> None:
        """`owing` still hold cards, and the `changed` no longer those in doubt."""
        self.waiting, self.patience = [player for player in self.waiting if player in owing], self.patience - 1
        if self.patience < 0 or any(player in changed for player in self.waiting):
            self.lapse()

    def lapse(self) -> None:
        self.lapsed, self.waiting = self.lapsed or bool(self.waiting), []
