"""Plays Happy Families to the last family with every card known, honestly or with one cheat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from companion.core.events import Ask, Event, Family, Hand, PileEmpty


def _family(card: str) -> str:
    return card.split("/")[0]


@dataclass
class FamilyGame:
    cards: Sequence[str]
    players: int
    rng: Random
    cheat: str | None = None
    """`denial` or `ask`, committed at the first chance and followed by a look at the culprit's hand."""
    deal: int | str = 7
    refill: int = 1
    events: list[Event] = field(default_factory=list)
    culprit: int | None = None

    def play(self) -> "FamilyGame":
        self._pile = self.rng.sample(list(self.cards), len(self.cards))
        size = min(len(self.cards) if self.deal == "all" else int(self.deal), len(self.cards) // self.players)
        self._hands = [[self._pile.pop() for _ in range(size)] for _ in range(self.players)]
        for hand in self.rng.sample(self._hands, len(self._pile)) if self.deal == "all" else ():
            hand.append(self._pile.pop())
        self._members = len(self.cards) // len(set(map(_family, self.cards)))
        for player in range(self.players):
            self._lay(player)
        player = self.rng.randrange(self.players)
        while any(self._hands) or self._pile:
            if not self._turn(player):
                player = (player + 1) % self.players
        return self

    def _draw(self, player: int) -> str | None:
        self._hands[player] += self._pile[-1:]
        return self._pile.pop() if self._pile else None

    def _lay(self, player: int) -> None:
        hand = self._hands[player]
        for family, count in Counter(map(_family, hand)).items():
            if count == self._members:
                cards = tuple(card for card in hand if _family(card) == family)
                hand[:] = [card for card in hand if card not in cards]
                self.events.append(Family(player=player, family=family, cards=cards))

    def _turn(self, player: int) -> bool:
        """One ask. Returns whether the player asks again."""
        hand, had_pile = self._hands[player], bool(self._pile)
        while not hand and self._pile:
            for _ in range(self.refill):
                self._draw(player)
            self._lay(player)
        if not hand:
            self.events += [PileEmpty()] * had_pile
            return False
        card = self.rng.choice([c for c in self.cards if c not in hand and _family(c) in map(_family, hand)])
        others = [other for other in range(self.players) if other != player]
        holders = [other for other in others if card in self._hands[other]]
        target = self.rng.choice(holders if holders and self.rng.random() < 0.35 else others)
        given, culprit = target in holders, self.culprit
        if culprit is None and self.cheat == "denial" and given:
            given, self.culprit = False, target
        elif culprit is None and self.cheat == "ask" and len(self._pile) != 1:
            card, given, self.culprit = hand[0], False, player
        if given:
            self._hands[target].remove(card)
            hand.append(card)
        lucky = not given and self._draw(player) == card
        self.events.append(Ask(player=player, target=target, card=card, given=given, lucky=lucky))
        if self.culprit is not None and culprit is None:
            self.events.append(Hand(player=self.culprit, cards=tuple(self._hands[self.culprit])))
        self._lay(player)
        if had_pile and not self._pile:
            self.events.append(PileEmpty())
        return given or lucky
