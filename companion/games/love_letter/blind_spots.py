"""Where and when a card could have reached a pile unseen."""

import math
from collections.abc import Iterator, Sequence

from companion.games.love_letter.accounts import Blind
from companion.games.love_letter.decoder import ONE_MOVEMENT
from companion.games.love_letter.piles import Piles
from companion.games.sight import Sight
from companion.games.sightings import Sightings
from vision.geometry import overlap

_READ_WITHIN = 1.5
"""Seconds in which a card that a hand uncovers is read. With less, a late card's player is passed over for a cheat."""
_LAYING = 0.1
"""Seconds for which the quickest hand covers a pile."""
_STICKS_OUT = 0.015
"""Card areas around a card that came with it. Less is its shadow; a higher limit calls more honest plays cheats."""
_SQUARED = 0.7
"""The overlap from which a card was squared on its pile, so that one under it would not stick out."""


def sticks_out_from_under(sight: Sight) -> bool:
    """Whether something came with this card."""
    return max(sight.seen.rim, sight.seen.unread) > _STICKS_OUT


class BlindSpots:
    def __init__(self, table: Sightings, piles: Piles) -> None:
        self._table, self._piles = table, piles
        self._past: list[Blind] = []
        self.hand_at: dict[int, float] = {}
        """When something was last over each player's pile."""
        self._hand_since: dict[int, float] = {}
        self._covered_since: dict[int, float] = {}
        self._unread: dict[int, tuple[float, float]] = {}
        """From when, and until when, each pile may have had a card on it that has yet to be read."""

    def forget(self) -> None:
        self._past = []

    def follow(self, seated: Sequence[int]) -> None:
        """Call it at every view."""
        view, piles = self._table.view, self._piles
        last_play = max((sight.at for sight in piles.cards), default=-math.inf)
        for player in seated:
            if view.hidden and piles.is_hidden(player, view.hidden):
                self.hand_at[player] = view.t
                self._hand_since.setdefault(player, view.t)
            elif player in self._hand_since:
                self._past.append(Blind(player, (self._hand_since.pop(player), view.t), unchanged=True))
            # A pile that is gathered from under a hand was never seen again, so what went after the last play counts.
            own = [s for s, owner in piles.owners.items() if owner == player and (s.gone_at or math.inf) > last_play]
            self._follow_the_top(player, [sight for sight in own if not sight.successor])

    def _follow_the_top(self, player: int, pile: Sequence[Sight]) -> None:
        view, under = self._table.view, {track for sight in pile for track in sight.seen.on_top_of}
        if covered := any(sight.seen.state == "covered" for sight in pile if sight.seen.track not in under):
            self._covered_since.setdefault(player, view.t)
        elif (since := self._covered_since.pop(player, None)) is not None and pile:
            # What covered the pile before its new top card came may have been a card.
            until = pile[-1].seen.landed_between[0] or since
            self._past += [Blind(player, (since, until))] if until - since > _READ_WITHIN else []
        places = view.landing if pile else view.landing + view.hidden
        since, until = self._unread.get(player, (view.t, view.t))
        if covered or (places and self._piles.is_hidden(player, places)):
            self._unread[player] = since, view.t + _READ_WITHIN
        elif view.t >= until:
            self._unread.pop(player, None)

    def spans(self, seated: Sequence[int]) -> list[Blind]:
        """Those that began before the table last changed. A hand that has come since can explain nothing yet."""
        t = self._table.view.t
        hands = [Blind(player, (since, t), unchanged=True) for player, since in self._hand_since.items()]
        unread = [Blind(player, (since, math.inf)) for player, (since, _) in self._unread.items()]
        found = *self._under_cards(seated), *self._past, *unread, *hands
        return [blind for blind in found if blind.between[0] < self._table.changed_at]

    def _under_cards(self, seated: Sequence[int]) -> Iterator[Blind]:
        for sight, owner in self._piles.owners.items():
            earliest, latest = sight.seen.landed_between
            if owner is not None and not sight.origin and self._may_lie_on_an_unseen_card(sight):
                between = -math.inf if earliest is None else min(earliest, latest - _LAYING), latest
                # What went down in one movement with a card came from the same hand.
                slow = latest - between[0] > ONE_MOVEMENT or not sight.seen.arm
                players = seated if slow and sight in self._piles.shared.cards else [owner]
                yield from (Blind(player, between, sight.seen.track) for player in players)

    def _may_lie_on_an_unseen_card(self, sight: Sight) -> bool:
        """A card that came down beside the last, with nothing sticking out from under it, came alone."""
        seen, sights = sight.seen, self._table.sights
        if sight.present or seen.showing < 1 or sticks_out_from_under(sight):
            return True
        return any(overlap(sight.quad, sights[track].quad) > _SQUARED for track in seen.on_top_of if track in sights)
