"""Where a round stands, going by the piles: being dealt, played, decided or gathered."""

import math

from companion.core.match import Match
from companion.core.phases import Phase, phase_of
from companion.games.love_letter.ledger import Running
from companion.games.love_letter.piles import Piles
from companion.games.sight import Sight
from companion.games.sightings import Sightings

_UNNOTICED = 5.0
"""Seconds for which gathering can go on before enough cards have left their places to show it."""
_PUT_BACK = 2.0
"""Seconds for which an undecided round outlasts its cards. With less, it ends when its only pile is straightened."""


class Phases:
    def __init__(self, table: Sightings, piles: Piles) -> None:
        self._table, self._piles = table, piles
        self.phase = Phase.DEALING
        self.decided_at = self.disturbed_at = self.gathering_at = math.inf
        """When the rules decided the round, a hand first came to gather it, and that became plain."""

    def follow(self, match: Match, running: Running) -> None:
        referee, piles, t = match.referee, self._piles, self._table.view.t
        decided = gathering = False
        if running.round and running.faces:
            decided = phase_of(referee) is Phase.DECIDED
            displaced, players = piles.displaced(referee.seated), {p for p in piles.owners.values() if p is not None}
            # Players who are out may tidy their piles away while the others play on.
            still_in = {player for reading in running.round.public.believable() for player in reading.still_in}
            gathering = bool(displaced) and (decided or (len(displaced) > 1 and bool(still_in & set(displaced))))
            gathering |= bool(displaced) and set(displaced) == players and len(piles.cards) > 1
            if gathering and self.gathering_at == math.inf:
                self.disturbed_at = max(t - _UNNOTICED, min(displaced.values()))
            self.phase = Phase.GATHERING if gathering else Phase.DECIDED if decided else Phase.PLAYING
        else:
            lying = any(sight.stale and sight.gone_at is None for sight in self._table.sights.values())
            self.phase = Phase.GATHERING if lying and not running.round else Phase.DEALING
        self.decided_at = min(self.decided_at, t) if decided else math.inf
        self.gathering_at = min(self.gathering_at, t) if gathering else math.inf
        self.disturbed_at = self.disturbed_at if gathering else math.inf

    def next_round(self, running: Running) -> frozenset[Sight] | None:
        """Once the table has moved on from the running round, the cards that belong to the next."""
        piles = self._piles
        if not running.round or not running.faces or self.phase is not Phase.GATHERING:
            return None
        old = [sight.now for sight in piles.cards if sight.at <= self.gathering_at]
        lying = [sight for sight in piles.owners if sight.gone_at is None]
        # A card of the next round touches no other yet, and stays where it was laid.
        under = {track for sight in lying for track in sight.seen.on_top_of}
        alone = [s for s in lying if not (s.origin or s.successor or s.seen.on_top_of or s.seen.track in under)]
        fresh = [sight for sight in alone if sight in piles.cards and sight not in old]
        left = [sight for sight in lying if sight not in fresh]
        # Some of the old cards may be left lying about, or hidden for good.
        drawn = any(self.gathering_at < t < sight.at for t in piles.draws for sight in fresh)
        hidden = fresh and all(sight.seen.state != "visible" for sight in left)
        bare = not left and (self.decided_at < math.inf or self._table.view.t - self._table.changed_at > _PUT_BACK)
        return frozenset(fresh) if bare or hidden or (drawn and 2 * len(left) < len(old)) else None

    def is_dealt(self, match: Match) -> bool:
        """Between rounds, one card alone may be the set-aside card, turned up out of curiosity."""
        stale = {track for track, sight in self._table.sights.items() if sight.stale}
        cards = [
            sight
            for sight in self._piles.cards
            if sight.now.gone_at is None and not sight.present and not stale & set(sight.seen.on_top_of)
        ]
        played = [sight for sight in cards if self._piles.owners[sight] is not None]
        if (won := bool(match.referee.standing()[1])) and self._piles.may_be_sorting:
            return False  # The deck is often counted before it is put away.
        if played and self.phase is Phase.DEALING and not won:
            return True
        return len(cards) > 1 or any(t < sight.at for sight in played for t in self._piles.draws)
