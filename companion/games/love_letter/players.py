"""Plays Love Letter with every card known, honestly or with one cheat."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random

from companion.core.events import Aside, Card, Draw, Event, Hand

CLASSIC = ["guard"] * 5 + ["priest", "baron", "handmaid", "prince"] * 2 + ["king", "countess", "princess"]
_RANKS = ["spy", "guard", "priest", "baron", "handmaid", "prince", "chancellor", "king", "countess", "princess"]
CHEATS = ("countess", "guard", "baron", "target", "guess", "turn")


@dataclass
class LetterGame:
    """One round. `events` tells everything, with a `hand` after every draw."""

    rules: str
    players: int
    rng: Random
    cheat: str | None = None
    """The cheat to commit at the first chance."""
    first: int = 0
    events: list[Event] = field(default_factory=list)
    culprit: int | None = None
    cheated_at: int = 0
    """How many events there had been."""
    winners: list[int] = field(default_factory=list)
    hearts: list[int] = field(default_factory=list)
    outs: list[tuple[int, str]] = field(default_factory=list)
    reason: str = ""

    def play(self) -> "LetterGame":
        self._pile = CLASSIC + ["guard", "spy", "spy", "chancellor", "chancellor"] * (self.rules == "2019")
        self.rng.shuffle(self._pile)
        self._spare = self._pile.pop()
        self.events += [Aside(card=self._pile.pop()) for _ in range(3 * (self.players == 2))]
        self._hands = {player: [self._pile.pop()] for player in range(self.players)}
        self._laid: dict[int, list[str]] = {player: [] for player in self._hands}
        self._safe: set[int] = set()
        for player in self._hands:
            self._check(player)
        player = self.first
        while self._pile and len(self._hands) > 1:
            self._turn(player)
            player = self._left_of(player)
            if self._pile and len(self._hands) > 2 and self._cheats("turn", self._left_of(player)):
                player = self._left_of(player)
        self._finish()
        return self

    def _left_of(self, player: int) -> int:
        return min(self._hands, key=lambda other: (other - player - 1) % self.players)

    def _cheats(self, kind: str, player: int) -> bool:
        if self.cheat != kind or self.culprit is not None:
            return False
        self.culprit, self.cheated_at = player, len(self.events)
        return True

    def _check(self, player: int) -> None:
        self.events.append(Hand(player=player, cards=tuple(self._hands[player])))

    def _draw(self, player: int, count: int = 1) -> None:
        for _ in range(count):
            self.events += [Draw()] if self._pile else []
            self._hands[player].append(self._pile.pop() if self._pile else self._spare)
        self._check(player)

    def _put_down(self, player: int) -> str:
        card = self._hands[player].pop()
        self._laid[player].append(card)
        self.events.append(Card.model_validate({"player": player, "card": card, "as": "discard"}))
        return card

    def _discard(self, player: int, out: str | None) -> None:
        card = self._put_down(player)
        if out or card == "princess":
            del self._hands[player]
            self.outs.append((player, out or "princess"))
        else:
            self._draw(player)

    def _turn(self, player: int) -> None:
        self._safe.discard(player)
        self._draw(player)
        hand = self._hands[player]
        card = self.rng.choice([card for card in hand if card != "princess" or self.rng.random() < 0.1])
        if self.rules == "kanai":
            if (
                "countess" in hand
                and {"prince", "king", "princess"} & set(hand)
                and not self._cheats("countess", player)
            ):
                self.rng.shuffle(hand)
                self._put_down(player)
                self._discard(player, "minister")
                return
        elif "countess" in hand and (royal := {"king", "prince"} & set(hand)):
            card = royal.pop() if self._cheats("countess", player) else "countess"
        hand.remove(card)
        self._laid[player].append(card)
        target = guess = None
        if card in ("guard", "priest", "baron", "prince", "king"):
            targets = [p for p in self._hands if p not in self._safe and (p != player or card == "prince")]
            shielded = sorted(self._safe & set(self._hands))
            targets = shielded if shielded and self._cheats("target", player) else targets
            target = self.rng.choice(targets) if targets else None
        if card == "guard" and target is not None:
            names = [name for name in _RANKS if name != "guard" and (name in CLASSIC or self.rules == "2019")]
            held = self._hands[target][0]
            guess = held if held != "guard" and self.rng.random() < 0.15 else self.rng.choice(names)
            guess = "guard" if self.rules != "standard" and self._cheats("guess", player) else guess
        told = {"player": player, "card": card, "as": "play", "target": target, "guess": guess}
        self.events.append(Card.model_validate(told))
        if target is None:
            self._alone(player, card)
        else:
            self._against(player, card, target, guess)

    def _alone(self, player: int, card: str) -> None:
        if card == "handmaid":
            self._safe.add(player)
        elif card == "princess":
            self._discard(player, "princess")
        elif card == "chancellor" and self._pile:
            self._draw(player, min(2, len(self._pile)))
            hand = self._hands[player]
            self.rng.shuffle(hand)
            self._pile[:0], hand[1:] = hand[1:], []
            self._check(player)

    def _against(self, player: int, card: str, target: int, guess: str | None) -> None:
        if card == "guard" and self._hands[target] == [guess] and not self._cheats("guard", target):
            self._discard(target, "guard")
        elif card == "baron" and self._hands[player] != self._hands[target]:
            low, high = sorted((player, target), key=lambda p: _RANKS.index(self._hands[p][0]))
            self._discard(high if self._cheats("baron", low) else low, "baron")
        elif card == "prince":
            self._discard(target, None)
        elif card == "king":
            self._hands[player], self._hands[target] = self._hands[target], self._hands[player]

    def _finish(self) -> None:
        def points(player: int) -> int:
            return sum(_RANKS.index(card) - (_RANKS.index(card) > 6) for card in self._laid[player])

        strength = {p: (_RANKS.index(hand[0]), points(p) * (self.rules != "2019")) for p, hand in self._hands.items()}
        best = [player for player in strength if strength[player] == max(strength.values())]
        self.winners = [] if len(best) > 1 and self.rules == "standard" else best
        level = sum(rank == max(strength.values())[0] for rank, _ in strength.values())
        by_the_cards = "highest-card" if level == 1 else "pile-sum" if len(best) == 1 else "tie"
        self.reason = by_the_cards if len(self._hands) > 1 else "last-in"
        spies = [player for player in self._hands if "spy" in self._laid[player]]
        self.hearts = [(player in self.winners) + (spies == [player]) for player in range(self.players)]
        if len(self._hands) > 1:
            self.events += [
                Card.model_validate({"player": p, "card": h[0], "as": "show"}) for p, h in self._hands.items()
            ]

    def draws(self) -> list[Event]:
        """The events with each hand as the one card that has just come to it."""
        events, held = list[Event](), {player: Counter[str]() for player in range(self.players)}
        for event in self.events:
            if isinstance(event, Hand):
                new, held[event.player] = Counter(event.cards) - held[event.player], Counter(event.cards)
                events += [Hand(player=event.player, cards=(card,), drawn=True) for card in new.elements()]
                continue
            events.append(event)
            if isinstance(event, Card):
                held[event.player][event.card] -= 1
                if event.card == "king" and event.target is not None:
                    held[event.player], held[event.target] = +held[event.target], +held[event.player]
        return events

    def seen(self, view: str) -> list[Event]:
        """The events as one observer has them: `cards`, `draws`, `told` or `hands`."""
        left_out = {"cards": (Draw, Hand), "draws": (Hand,), "told": (Draw, Hand), "hands": (Draw,)}[view]
        events = [event for event in self.events if not isinstance(event, left_out)]
        if view in ("told", "hands"):
            return events
        return [Card(player=e.player, card=e.card) if isinstance(e, Card) else e for e in events]
