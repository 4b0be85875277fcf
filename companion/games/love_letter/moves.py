"""How each event carries a reading on: the turn order and every card's effect."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import permutations

from companion.core.events import Card, Hand
from companion.games.love_letter.editions import Aim, Edition, Effect
from companion.games.love_letter.reading import (
    AHEAD_OF_THE_RECORD,
    EARLY,
    NOBODY,
    WITNESSED,
    Breach,
    Out,
    Phase,
    Reading,
)

Readings = Iterator[Reading]


@dataclass(frozen=True)
class Moves:
    """The moves open at one line of the record."""

    edition: Edition
    seated: tuple[int, ...]
    line: int
    last_card_line: int
    excuses: Callable[[Reading, Breach], bool] | None = None
    """Which breaches a reading may contain. With none, only legal play is followed."""

    def breaking(self, reading: Reading, breach: Breach) -> Readings:
        if self.excuses and self.excuses(reading, breach):
            yield reading._replace(breaches=reading.breaches | {breach})

    def card(self, reading: Reading, event: Card) -> Iterator[tuple[Reading, str]]:
        """Each way that this card can have landed, with the role that it then had."""
        for settled in self._after_chancellor(reading):
            for start in (settled, *self.swapped_hand(settled, event.player)):
                if event.role in (None, "discard"):
                    yield from ((after, "discard") for after in self._discard(start, event))
                    yield from ((after, "discard") for after in self._out_by_the_minister(start, event))
                if event.role in (None, "show"):
                    yield from ((after, "show") for after in self._show(start, event))
                if event.role in (None, "play"):
                    for drawn in self._take_turn(start, event.player):
                        yield from ((after, "play") for after in self._play(drawn, event))
                if self.excuses and start.phase <= Phase.DRAWN and not self._has_a_card_to_lay(start, event):
                    detail = "out" if event.player in start.out else "over"
                    stray = Breach("turn", event.player, self.line, detail)
                    yield from ((after, "stray") for after in self.breaking(start, stray))

    def _has_a_card_to_lay(self, reading: Reading, event: Card) -> bool:
        if event.player in reading.out or reading.play_is_over:
            return bool(reading.hands[event.player]) and event.role != "play"
        return True

    def hand(self, reading: Reading, event: Hand) -> Readings:
        """A whole hand."""
        player, size = event.player, len(event.cards)
        choosing = reading.phase == Phase.CHANCELLOR and player == reading.last and size == 1 + len(reading.drawn)
        starts = [reading] if choosing else []
        for settled in self._after_chancellor(reading):
            if size == 2:
                starts += self._take_turn(settled, player)
            elif size < 2:
                starts.append(settled)
        for start in starts:
            if event.tapped:
                yield from self.breaking(start, Breach("hand", player, self.line, "claim"))
            for holding in (start, *self.swapped_hand(start, player)):
                yield from self._witness(holding, event)

    def _witness(self, reading: Reading, event: Hand) -> Readings:
        player = event.player
        on_turn = player == reading.last and reading.phase in (Phase.DRAWN, Phase.CHANCELLOR)
        held = [card for card in (reading.hands[player], *(reading.drawn if on_turn else ())) if card]
        if len(held) != len(event.cards):
            return
        if not held:
            yield reading
            return
        for order in set(permutations(self.edition.bit[card] | WITNESSED for card in event.cards)):
            if all(known & seen & ~WITNESSED for known, seen in zip(held, order, strict=True)):
                yield reading.holding(player, order[0])._replace(drawn=order[1:] if on_turn else reading.drawn)

    def swapped_hand(self, reading: Reading, player: int) -> Readings:
        if self.excuses and reading.hands[player]:
            anything = self.edition.any_card
            loose = reading.holding(player, anything)
            if player == reading.last:
                loose = loose._replace(drawn=(anything,) * len(reading.drawn))
            loose = loose._replace(coming=tuple(one for one in reading.coming if one[0] != player))
            if loose != reading:
                yield from self.breaking(loose, Breach("hand", player, self.line))

    def _draw(self, reading: Reading, player: int) -> tuple[Reading, int]:
        """From an empty pile, this is the set-aside card."""
        card = self.edition.any_card
        if reading.bottom and reading.pile == len(reading.bottom):
            reading, card = reading._replace(bottom=reading.bottom[1:]), reading.bottom[0]
        for place, (whose, shown) in enumerate(reading.coming):
            if whose == player:
                reading, card = reading._replace(coming=reading.coming[:place] + reading.coming[place + 1 :]), shown
                break
        return reading._replace(pile=max(0, reading.pile - 1)), card & ~AHEAD_OF_THE_RECORD

    def _take_turn(self, reading: Reading, player: int) -> Readings:
        if reading.phase == Phase.DRAWN and reading.last == player:
            yield reading
            return
        if reading.phase > Phase.DRAWN or reading.play_is_over:
            return
        on_turn = reading.on_turn(self.seated)
        if player in on_turn:
            yield self._drawing(reading, player, NOBODY)
        elif self.excuses:
            reading = self.interrupted(reading)
            detail = "out" if player in reading.out else "early"
            if player in reading.out:
                outs = tuple(out for out in reading.outs if out.player != player)
                reading = reading.holding(player, self.edition.any_card)._replace(out=reading.out - {player}, outs=outs)
            breach = Breach("turn", player, self.line, detail, on_turn[0])
            yield from self.breaking(self._drawing(reading, player, on_turn[0]), breach)

    def interrupted(self, reading: Reading) -> Reading:
        """As if the player who has drawn had not: they hold either of their cards."""
        if reading.phase != Phase.DRAWN:
            return reading
        either = (reading.hands[reading.last] | reading.drawn[0]) & ~WITNESSED
        return reading.holding(reading.last, either).idle()._replace(pile=reading.pile + 1, bottom=())

    def _drawing(self, reading: Reading, player: int, skipped: int) -> Reading:
        reading, card = self._draw(reading, player)
        protected, given = reading.protected - {player}, reading.given - {player}
        return reading._replace(
            phase=Phase.DRAWN, last=player, skipped=skipped, drawn=(card,), protected=protected, given=given
        )

    def _kept(self, reading: Reading, event: Card) -> set[int]:
        """What the player on turn may be left with, once this card is laid."""
        held, drawn, bit = reading.hands[event.player], reading.drawn[0], self.edition.bit[event.card]
        keeps = {kept for played, kept in ((held, drawn), (drawn, held)) if played & bit}
        # An unknown card covers every narrower guess, but not one that was witnessed: that counts towards `count`.
        return {self.edition.any_card} if self.edition.any_card in keeps else keeps

    def _play(self, reading: Reading, event: Card) -> Readings:
        player, barred, after = event.player, self.edition.barred_by[event.card], reading.idle()
        for kept in self._kept(reading, event):
            if not barred or kept & ~barred & ~WITNESSED:
                yield from self._aim(after.holding(player, kept & ~barred), event)
            if kept & barred:
                breach = Breach("countess", player, self.line, event.card)
                for cheat in self.breaking(after.holding(player, kept & (barred | WITNESSED)), breach):
                    yield from self._aim(cheat, event)

    def _out_by_the_minister(self, reading: Reading, event: Card) -> Readings:
        """The first of the two cards, in either order."""
        player, barred = event.player, self.edition.barred_by[event.card]
        if not (self.edition.has_a_minister and barred) or event.stayed_in is False:
            return
        for drawn in self._take_turn(reading, player):
            for kept in (kept for kept in self._kept(drawn, event) if kept & barred):
                out = (
                    drawn.idle()
                    .holding(player, kept & (barred | WITNESSED))
                    .without(Out(player, "minister", self.line))
                )
                # Only the second card tells this from a play. After the Princess, they are out either way.
                either_way = self.edition.effect[event.card] == Effect.PRINCESS and event.role is None
                yield out if either_way else out._replace(phase=Phase.MINISTER, victim=player)

    def _aim(self, reading: Reading, event: Card) -> Readings:
        if self.edition.aim[event.card] == Aim.NOBODY:
            yield from self._effect(reading, event, event.player)
            return
        player, told, anybody = event.player, event.target, self.edition.aim[event.card] == Aim.ANYBODY
        legal = [p for p in reading.still_in if p not in reading.protected and (p != player or anybody)]
        if not legal and told in (None, player):
            yield reading
        for target in legal:
            if told in (None, target):
                yield from self._effect(reading, event, target)
        if not self.excuses or told in legal or (told == player and not legal):
            return
        for target in reading.protected if told is None else [told]:
            detail = "protected" if target in reading.protected else "self" if target == player else "out"
            for cheat in self.breaking(reading, Breach("target", player, self.line, detail, target)):
                if told is not None:
                    yield cheat
                if detail == "protected":
                    yield from self._effect(cheat, event, target)

    def _effect(self, reading: Reading, event: Card, target: int) -> Readings:
        """A card that is aimed at nobody has its own player for a target."""
        effect = _EFFECTS.get(self.edition.effect[event.card])
        yield from effect(self, reading, event, target) if effect else [reading]

    def _spy(self, reading: Reading, event: Card, target: int) -> Readings:
        yield reading._replace(spies=reading.spies | {target})

    def _handmaid(self, reading: Reading, event: Card, target: int) -> Readings:
        yield reading._replace(protected=reading.protected | {target})

    def _prince(self, reading: Reading, event: Card, target: int) -> Readings:
        yield reading._replace(phase=Phase.PRINCE, victim=target)

    def _chancellor(self, reading: Reading, event: Card, target: int) -> Readings:
        drawn = []
        for _ in range(min(2, reading.pile)):
            reading, card = self._draw(reading, target)
            drawn.append(card)
        yield reading._replace(phase=Phase.CHANCELLOR, drawn=tuple(drawn)) if drawn else reading

    def _princess(self, reading: Reading, event: Card, target: int) -> Readings:
        yield reading.without(Out(target, "princess", self.line))

    def _king(self, reading: Reading, event: Card, target: int) -> Readings:
        player = event.player
        swapped = reading.holding(player, reading.hands[target]).holding(target, reading.hands[player])
        given = {one for one in (player, target) if swapped.hands[one] & WITNESSED}
        readings = [swapped._replace(given=reading.given - {player, target} | given)]
        # Either may have shown the card that they were given before the King was on the record.
        for whose, shown in reading.coming:
            if whose in (player, target) and shown & EARLY and shown & swapped.hands[whose] & ~WITNESSED:
                readings += [
                    one.holding(whose, shown & ~AHEAD_OF_THE_RECORD)._replace(
                        coming=tuple(other for other in one.coming if other != (whose, shown)),
                        given=one.given - {whose},
                    )
                    for one in readings
                ]
        yield from readings

    def _guard(self, reading: Reading, event: Card, target: int) -> Readings:
        if event.guess is None:
            yield reading
            yield reading._replace(phase=Phase.GUARD, victim=target)
            return
        held, guess = reading.hands[target], self.edition.bit[event.guess]
        right = reading.holding(target, held & (guess | WITNESSED))
        # `rival` is set where the guess was told, so that nothing need be assumed about it.
        hit = right._replace(phase=Phase.GUARD, victim=target, rival=event.player)
        if self.edition.effect[event.guess] == Effect.GUARD and self.edition.naming_a_guard == "call":
            for outcome in (reading, hit) if held & guess else (reading,):
                yield from self.breaking(outcome, Breach("guess", event.player, self.line))
            return
        if held & ~guess & ~WITNESSED:
            yield reading.holding(target, held & ~guess)
        if held & guess:
            yield hit
            yield from self.breaking(right, Breach("guard", target, self.line, event.guess, event.player))

    def _baron(self, reading: Reading, event: Card, target: int) -> Readings:
        player = event.player
        for loser, rival in ((player, target), (target, player)):
            yield reading._replace(phase=Phase.BARON, victim=loser, rival=rival)
            for bit in self.edition.bit.values():
                if not reading.hands[loser] & bit:
                    continue
                known = reading.holding(loser, reading.hands[loser] & (bit | WITNESSED))
                if loser == player and reading.hands[rival] & bit:
                    yield known.holding(rival, reading.hands[rival] & (bit | WITNESSED))
                if self.excuses and (higher := reading.hands[rival] & -2 * bit) & ~WITNESSED:
                    breach = Breach("baron", loser, self.line, "tie", rival)
                    yield from self.breaking(known.holding(rival, higher), breach)

    def _after_chancellor(self, reading: Reading) -> Readings:
        if reading.phase != Phase.CHANCELLOR:
            yield reading
            return
        for kept, *returned in set(permutations(reading.in_hand(reading.last))):
            if reading.kept and kept != reading.hands[reading.last]:
                continue
            # Whoever draws one of these has yet to show it.
            bottom = (*reading.bottom, *(card & ~WITNESSED for card in returned))
            while bottom and bottom[0] == self.edition.any_card:
                bottom = bottom[1:]
            yield reading.holding(reading.last, kept).idle()._replace(pile=reading.pile + len(returned), bottom=bottom)

    def _discard(self, reading: Reading, event: Card) -> Readings:
        player, bit = event.player, self.edition.bit[event.card]
        if not reading.hands[player] & bit:
            return
        if reading.phase == Phase.MINISTER:
            yield from [reading.holding(player, 0).idle()] if player == reading.victim else []
            return
        if player in reading.out:
            yield reading.holding(player, 0)
        if player != reading.victim or (player == reading.loser and event.stayed_in and not event.role):
            return
        cause = {Phase.GUARD: "guard", Phase.BARON: "baron"}.get(reading.phase, "princess")
        out = Out(player, cause, self.line, reading.rival if cause == "baron" else reading.last, event.card)
        gone = reading.holding(player, 0).idle().without(out)
        if reading.phase == Phase.PRINCE and self.edition.effect[event.card] != Effect.PRINCESS:
            after, card = self._draw(reading.idle(), player)
            spies = after.spies | {player} if self.edition.effect[event.card] == Effect.SPY else after.spies
            yield after.holding(player, card)._replace(spies=spies, given=after.given - {player})
        elif reading.phase == Phase.BARON:
            rival, held = reading.rival, reading.hands[reading.rival]
            if held & -2 * bit & ~WITNESSED:
                yield gone.holding(rival, held & -2 * bit)
            if held & 2 * bit - 1:
                breach = Breach("baron", rival, self.last_card_line, "loser", player)
                yield from self.breaking(gone.holding(rival, held & (2 * bit - 1 | WITNESSED)), breach)
        elif self.names_a_guard(reading, event) and self.edition.naming_a_guard == "call":
            yield from self.breaking(gone, Breach("guess", reading.last, self.last_card_line))
        else:
            yield gone

    def names_a_guard(self, reading: Reading, event: Card) -> bool:
        """Whether this discard needs an untold guess to have been "Guard"."""
        hit = reading.phase == Phase.GUARD and reading.victim == event.player
        return hit and reading.rival == NOBODY and self.edition.effect[event.card] == Effect.GUARD

    def _show(self, reading: Reading, event: Card) -> Readings:
        player = event.player
        if reading.play_is_over and player not in reading.out and reading.hands[player] & self.edition.bit[event.card]:
            shown = (*reading.shown[:player], self.edition.value[event.card], *reading.shown[player + 1 :])
            yield reading.holding(player, 0)._replace(shown=shown)

    def sent_off(self, reading: Reading, player: int, last_card: str) -> Readings:
        if (
            self.edition.effect.get(last_card) == Effect.KING
            and reading.last == player
            and reading.phase == Phase.BETWEEN_TURNS
        ):
            # The table may have stopped them before they swapped.
            for other in (other for other in reading.still_in if other != player):
                unswapped = reading.holding(player, reading.hands[other]).holding(other, reading.hands[player])
                yield from self.sent_off(unswapped, player, "")
        for after in self._after_chancellor(reading):
            if after.phase == Phase.DRAWN and after.last == player:
                after = self.interrupted(after)._replace(pile=after.pile)
            elif player == after.victim or (player == after.rival and after.phase == Phase.BARON):
                after = after.idle()
            if after.phase >= Phase.PRINCE:
                yield after.idle().without(Out(player, "ruling", self.line))
            after = after.without(Out(player, "ruling", self.line))
            yield after.idle() if len(after.still_in) == 1 and after.phase == Phase.DRAWN else after


_EFFECTS: dict[Effect, Callable[[Moves, Reading, Card, int], Readings]] = {
    Effect.SPY: Moves._spy,
    Effect.GUARD: Moves._guard,
    Effect.BARON: Moves._baron,
    Effect.HANDMAID: Moves._handmaid,
    Effect.PRINCE: Moves._prince,
    Effect.CHANCELLOR: Moves._chancellor,
    Effect.KING: Moves._king,
    Effect.PRINCESS: Moves._princess,
}
"""The others change nothing that the table can see when they are played."""
