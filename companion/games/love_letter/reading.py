"""One way that the events of a round can be read."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

WITNESSED = 1 << 10
"""Marks a hidden card that a private check showed, as against one that is only deduced."""
EARLY = 1 << 11
"""Marks a card in `coming` that a King may be about to bring, and so may still be counted in another hand."""
SOON = 1 << 12
"""Marks a card in `coming` that may as well be one that its player held. The very next play must account for it."""
AHEAD_OF_THE_RECORD = EARLY | SOON
NOBODY = -1


class Phase(IntEnum):
    BETWEEN_TURNS = 0
    DRAWN = 1
    CHANCELLOR = 2
    # From here on, the next card is the victim's.
    PRINCE = 3
    GUARD = 4
    BARON = 5
    MINISTER = 6


class Breach(NamedTuple):
    rule: str
    player: int
    line: int
    """The line of the play at fault, which may be long before the one that proves it."""
    detail: str = ""
    other: int = NOBODY


class Out(NamedTuple):
    player: int
    cause: str
    line: int = 0
    other: int = NOBODY
    """Whose Guard or Prince it was, or who won the Baron's comparison."""
    card: str = ""


class Reading(NamedTuple):
    hands: tuple[int, ...]
    """Each player's hidden card, or 0 once it is on the table."""
    pile: int
    out: frozenset[int]
    shown: tuple[int, ...]
    """The value that each player showed at the end, or -1."""
    protected: frozenset[int] = frozenset()
    spies: frozenset[int] = frozenset()
    phase: Phase = Phase.BETWEEN_TURNS
    last: int = NOBODY
    """Whose turn it is, or was last."""
    skipped: int = NOBODY
    """Whom a play out of turn passed over: the table may go back to them."""
    victim: int = NOBODY
    rival: int = NOBODY
    drawn: tuple[int, ...] = ()
    """What the player on turn holds besides their hand."""
    bottom: tuple[int, ...] = ()
    """What is known of the pile's last cards, which a Chancellor put there."""
    redraws: tuple[int, int] = (0, 0)
    """The least and most visits to the draw pile that the last card causes."""
    extra: tuple[int, ...] = ()
    """Cards too many that the table has been told of."""
    breaches: frozenset[Breach] = frozenset()
    coming: tuple[tuple[int, int], ...] = ()
    """Cards that players have shown on drawing them, each with its player. The table may be a play behind."""
    outs: tuple[Out, ...] = ()
    laid_as: str = ""
    """The last card's role."""
    given: frozenset[int] = frozenset()
    """Who has had a witnessed card from a King, and has not shown it since."""
    kept: bool = False
    """The Chancellor's player has shown which card they keep."""

    def holding(self, player: int, card: int) -> "Reading":
        return self._replace(hands=(*self.hands[:player], card, *self.hands[player + 1 :]))

    def idle(self) -> "Reading":
        return self._replace(phase=Phase.BETWEEN_TURNS, victim=NOBODY, rival=NOBODY, drawn=(), kept=False)

    def without(self, out: Out) -> "Reading":
        outs = self.outs if out.player in self.out else (*self.outs, out)
        return self._replace(out=self.out | {out.player}, protected=self.protected - {out.player}, outs=outs)

    def in_hand(self, player: int) -> tuple[int, ...]:
        """Less the cards that are only `coming`."""
        return (self.hands[player], *(self.drawn if player == self.last else ())) if self.hands[player] else ()

    def with_hand(self, player: int, cards: Sequence[int]) -> "Reading":
        return self.holding(player, cards[0])._replace(drawn=tuple(cards[1:]) if player == self.last else self.drawn)

    @property
    def loser(self) -> int:
        """Who has lost to a Guard, a Baron or the Minister, and has yet to lay their card."""
        return self.victim if self.phase > Phase.PRINCE else NOBODY

    @property
    def roles(self) -> tuple[object, ...]:
        """All that tells which cards were played, lost with or shown."""
        return tuple((out.player, out.line, out.cause == "minister") for out in self.outs), self.shown

    @property
    def baron_can_win(self) -> bool:
        """Whether the card of a Baron's loser can be the lower one."""
        low, high = self.hands[self.victim] & ~WITNESSED, self.hands[self.rival] & ~WITNESSED
        return 2 * (low & -low) <= high

    @property
    def still_in(self) -> list[int]:
        return [player for player in range(len(self.hands)) if player not in self.out]

    @property
    def play_is_over(self) -> bool:
        return self.phase == Phase.BETWEEN_TURNS and (self.pile == 0 or len(self.hands) - len(self.out) <= 1)

    @property
    def finished(self) -> bool:
        still_in = self.still_in
        return self.play_is_over and (len(still_in) <= 1 or all(self.shown[player] >= 0 for player in still_in))

    def on_turn(self, seated: tuple[int, ...]) -> list[int]:
        """Who may play next: one player, except at the start and after a play out of turn."""
        if self.phase == Phase.DRAWN:
            return [self.last]
        if self.last == NOBODY:
            return self.still_in
        after = seated.index(self.last) + 1
        players = [player for player in seated[after:] + seated[:after] if player not in self.out][:1]
        return players if self.skipped in (NOBODY, *players, *self.out) else [*players, self.skipped]


@lru_cache(maxsize=4096)
def dealable(hidden: tuple[int, ...], unseen: tuple[int, ...]) -> bool:
    """Whether these hidden cards can all be different ones of the unseen, which are counted by value."""
    if not hidden:
        return True
    return any(
        dealable(hidden[1:], (*unseen[:value], copies - 1, *unseen[value + 1 :]))
        for value, copies in enumerate(unseen)
        if copies > 0 and hidden[0] >> value & 1
    )
