"""Whose pile each card of a round is on, and whether the piles are still where they were played."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from companion.games.love_letter.shared_pile import SharedPile
from companion.games.love_letter.sorting import BRISK, is_sorting, runs
from companion.games.seats import IN_THE_MIDDLE, Seats
from companion.games.sight import Sight
from companion.games.sightings import Sightings
from vision.geometry import Array, centre, length
from vision.table.view import Corners, Point

_ASIDE = 0.38
"""How far towards the middle the three cards lie that two players turn up. Less takes a first play for one."""
_DRAW_PILE = 0.55
"""The same for the draw pile and the set-aside card. Less takes a hand that is put face down for them."""
_AT_A_SEAT = 0.2
"""How far towards the middle a card lies at most if it is plainly a player's."""
_CARRIED_AWAY = 1.2
"""Card lengths. A player who tidies a pile moves it less."""
_ON_THE_SPOT = 0.8
"""Card lengths within which a card lies in another's pile. More keeps a pile in its place for its neighbour's sake."""
_ASTRAY = 1.6
"""Card lengths. A card that is laid beside a pile, or tossed at it, lands nearer."""
_BESIDE = 1.25
"""Card lengths from the draw pile to the set-aside card."""
_IN_THE_HAND = 5.0
"""Seconds for which a pile is lifted to be counted. With less, its cards come and go on the record."""
_EVEN = 0.5
"""The chance of being new up to which a card does not take one of the three places of those set aside."""
_AT_THE_PILE = 0.9
"""Card lengths from a pile or seat, within which a hand can hide a play. More lets any hand excuse a cheat."""
_TURNED_UP = 0.6
"""Card lengths from where the set-aside card lay, within which a face is that card. More takes in tossed ones."""


class Piles:
    def __init__(self, table: Sightings, seats: Seats) -> None:
        self._table, self._seats = table, seats
        self.owners: dict[Sight, int | None] = {}
        """None for a card in the middle."""
        self.asides: set[Sight] = set()
        self.sorted: set[Sight] = set()
        """Cards that were laid out, and not played."""
        self._last_run: list[Sight] = []
        """The latest cards, as far as they may turn out to be such."""
        self.shared = SharedPile(seats)
        self.draws: list[float] = []
        """The times of draws from the middle."""
        self._backs: dict[Corners, bool] = {}
        """Where backs have lain in this round, and whether that is in the middle."""
        self._middles: list[Array] = []
        """Where the draw pile and the set-aside card have lain."""

    def forget(self) -> None:
        self.owners, self.asides, self.draws, self._backs, self._middles = {}, set(), [], {}, []
        self.sorted, self._last_run = set(), []
        self.shared.forget()

    @property
    def cards(self) -> list[Sight]:
        """Each card that was played or set aside, as it first landed."""
        placed = {sight for sight, owner in self.owners.items() if owner is not None} | self.asides
        return [sight for sight in self.owners if sight in placed and sight.origin not in placed]

    @property
    def may_be_sorting(self) -> bool:
        """Whether the next card could still show that the last ones were only laid out."""
        return len(self._last_run) > 1 and self._table.view.t - self._last_run[-1].at < BRISK

    @property
    def taken_away(self) -> set[Sight]:
        """The rests that ended too long ago for their cards to be on the way to another place."""
        return {one for one in self.owners if self._table.view.t - (one.gone_at or math.inf) > _IN_THE_HAND}

    @property
    def leftovers(self) -> set[Sight]:
        """The rests of cards that lay there when the camera started, and have been cleared away."""
        found, taken_away = {one for one in self.owners if one.first.present}, self.taken_away
        is_bare = all(one.gone_at is not None for one in found)
        return {one for one in found if is_bare or one.now in taken_away}

    @property
    def played_at(self) -> list[float]:
        return [sight.seen.landed_between[1] for sight, owner in self.owners.items() if owner is not None]

    def place(self, seated: Sequence[int], played_at: float, asides: int) -> None:
        """Give each new card its owner. `played_at` is the time of the round's first play."""
        table = self._table
        sights = [sight for sight in table.sights.values() if not sight.stale or self._is_played_on(sight, played_at)]
        backs = {*table.view.backs, *(draw.pile for draw in table.draws)} - set(self._backs)
        for back in sorted(backs, key=lambda back: -self._seats.nearest(back, seated)[1]):
            self._note(back, seated)
        self.draws = [draw.t for draw in table.draws if self._backs[draw.pile]]
        self.owners = {sight: self.owners[sight] for sight in sights if sight in self.owners}
        self.asides &= set(sights)
        for sight in (sight for sight in sights if sight not in self.owners):
            player, inwards = self._seats.nearest(sight.quad, seated)
            # A card that was tossed there may seem to lie under the set-aside one long after it has been drawn back.
            owner = None if self.is_turned_up(sight) and not sight.origin else next(self._owners_beside(sight), None)
            early = sight.present or sight.seen.landed_between[1] < played_at
            likely = sum(not aside.origin and aside.seen.real > _EVEN for aside in self.asides)
            room = max(asides * (not sight.present), likely) < 3
            one_of_three = len(seated) == 2 and owner is None and inwards > _ASIDE and early and room
            if sight.origin in self.asides and room and inwards < _AT_A_SEAT:
                # It was played towards the middle, and then drawn back to its pile.
                earlier = [one for one in self.asides if one.first is sight.first]
                self.asides -= set(earlier)
                self.owners |= dict.fromkeys(earlier, owner := player)
            elif one_of_three or (sight.origin in self.asides and owner is None):
                self.asides.add(sight)
            elif owner is None and inwards <= IN_THE_MIDDLE and not self.is_turned_up(sight):
                owner = player
            self.owners[sight] = None if sight in self.asides else owner
        # A shared pile may be pushed to where the draw pile lay.
        apart = self.asides | {s for s in sights if s not in self.shared.cards and self.is_turned_up(s.first)}
        apart |= self.sorted
        for sight in self.shared.follow([sight for sight in sights if sight not in apart], seated):
            self.owners[sight] = next(iter(self.shared.costs(sight.first, seated)))
        self._leave_out_the_sorted(sights, seated)

    def _is_played_on(self, sight: Sight, played_at: float) -> bool:
        """Whether a card came to this round's table in a pause, during which the players may have gone on."""
        first, sweeps = sight.first, next(iter(self.owners), sight).sweeps
        return first.in_a_pause and not first.retired and first.at > played_at and first.sweeps == sweeps

    def _leave_out_the_sorted(self, sights: Sequence[Sight], seated: Sequence[int]) -> None:
        def same_hand(*pair: Sight) -> bool:
            arms = {self.shared.whose_arm(one, seated) for one in pair}
            if pair[1] in self.shared.cards:
                return len(arms) == 1 and None not in arms
            return pair[0] in self.sorted or len({self.owners[one] for one in pair} - {None}) <= 1

        laid = [sight for sight in sights if not (sight.origin or sight.present) and sight.seen.real > _EVEN]
        found = runs(laid, self.draws, same_hand)
        self._last_run = found[-1] if found else []
        self.sorted.update(*(run for run in found if is_sorting(run) and not set(run) <= self.asides))
        self.sorted |= {sight for sight in sights if sight.origin in self.sorted}
        self.asides -= self.sorted
        self.owners |= dict.fromkeys(self.sorted & set(sights))

    def is_turned_up(self, sight: Sight) -> bool:
        at, reach = centre(sight.quad).tolist(), _TURNED_UP * length(sight.quad)
        return any(math.dist(at, middle) < reach for middle in self._middles)

    def _note(self, back: Corners, seated: Sequence[int]) -> None:
        """The set-aside card lies beside the draw pile, which may be well on the way to a seat."""
        inwards, at = self._seats.nearest(back, seated)[1], centre(np.array(back))
        self._backs[back] = inwards > _DRAW_PILE
        piles = [np.array(other) for other, in_the_middle in self._backs.items() if in_the_middle]
        if inwards > _ASIDE and any(math.dist(at, centre(pile)) < _BESIDE * length(pile) for pile in piles):
            self._middles.append(at)

    def is_astray(self, sight: Sight, seated: Sequence[int], decided_at: float) -> bool:
        """Whether a card lies well away from its owner's pile, towards the middle. A first card may lie anywhere."""
        owner = self.owners[sight]
        pile = [one for one in self.cards if self.owners[one] == owner and one.at < sight.at]
        if owner is None or not (pile or sight.at > decided_at) or self._seats.nearest(sight.quad, seated)[1] < _ASIDE:
            return False
        return all(math.dist(sight.home, one.home) > _ASTRAY * length(sight.quad) for one in pile)

    def _owners_beside(self, sight: Sight) -> Iterator[int]:
        sights = self._table.sights
        below = [sights[track] for track in reversed(sight.seen.on_top_of) if track in sights]
        above = [other for other in self.owners if sight.seen.track in other.seen.on_top_of]
        near = sight.origin and np.linalg.norm(centre(sight.quad) - centre(sight.origin.quad)) < length(sight.quad)
        for other in [*below, *above, *([sight.origin] if sight.origin and near else [])]:
            if (owner := self.owners.get(other)) is not None:
                yield owner

    def displaced(self, seated: Sequence[int]) -> dict[int, float]:
        """The players most of whose cards have left their place, and when any of those was last seen there."""
        votes, seen_at = dict[int, int](), dict[int, float]()
        for sight in self.cards:
            if (owner := self.owners[sight]) is not None:
                away = self._is_away(sight, owner, seated)
                votes[owner] = votes.get(owner, 0) + (1 if away else -1)
                seen_at[owner] = max(seen_at.get(owner, -math.inf), sight.seen_at if away else -math.inf)
        return {owner: seen_at[owner] for owner, vote in votes.items() if vote > 0}

    def _is_away(self, sight: Sight, owner: int, seated: Sequence[int]) -> bool:
        if (now := sight.now).gone_at is not None:
            return not self._is_taken(sight)
        if math.dist(centre(now.quad), self._table.home(sight)) < _CARRIED_AWAY * length(now.quad):
            return False
        player, inwards = self._seats.nearest(now.quad, seated)
        return player != owner or inwards > 0.5

    def _is_taken(self, sight: Sight) -> bool:
        """Whether a card's place has a card in view. The lower rests of a pile end when it is pushed."""
        home, sights = self._table.home(sight), self._table.sights.values()
        showing = (one for one in sights if one.gone_at is None and not one.stale and one.seen_at >= sight.now.seen_at)
        return any(math.dist(centre(one.quad), home) < _ON_THE_SPOT * length(one.quad) for one in showing)

    def is_hidden(self, player: int, places: Sequence[Point]) -> bool:
        """Whether one of these places is where this player's next card would lie."""
        own = [sight for sight, owner in self.owners.items() if owner == player and sight.gone_at is None]
        own = self.shared.cards or own
        spot: Array = centre(own[-1].quad) if own else np.array(self._seats.places[player]) * self._seats.size
        size = length(own[-1].quad) if own else self._seats.size.min() / 6
        return bool(np.linalg.norm(np.array(places) - spot, axis=1).min() < _AT_THE_PILE * size)
