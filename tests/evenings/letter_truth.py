"""What is true at each card of a simulated round of Love Letter. It asks the players' game, and never the referee."""

from collections import Counter

from companion.core.language import Speaker
from companion.core.now import Phrase
from tests.helpers import NAMES


class Truth:
    def __init__(self, game):
        self.game, self.cards, self.laid = game, [], 0
        self.before, self.after = [], []
        """For each card, what its player drew for it, and the hands once it has had its effect."""
        self.asides = [event for event in game.events if event.event == "aside"]
        hands, drawn = {}, None
        for event, following in zip(game.events, [*game.events[1:], None], strict=True):
            if event.event == "hand":
                turn = getattr(following, "player", None) == event.player and following.event == "card"
                turn &= len(event.cards) == 2
                drawn = next((Counter(event.cards) - Counter(hands[event.player])).elements()) if turn else None
                hands[event.player] = list(event.cards)
                if not turn:
                    self.after[-1:] = [{player: list(cards) for player, cards in hands.items()}]
            elif event.event == "card":
                hands[event.player].remove(event.card)
                if event.card == "king" and event.target is not None:
                    hands[event.player], hands[event.target] = hands[event.target], hands[event.player]
                self.cards.append(event)
                self.before.append(drawn)
                drawn = None
                self.after.append({player: list(cards) for player, cards in hands.items()})
        self.hands = self.after.pop(0)
        """What each holds now, the newest card last."""
        self.last_of = {card.player: place for place, card in enumerate(self.cards)}

    @property
    def done(self):
        return self.laid >= len(self.cards)

    @property
    def decided(self):
        """Whoever lays the Princess on their turn has lost before they lay their other card."""
        last = self.cards[self.laid - 1]
        return self.done or (
            self.laid == len(self.cards) - 1 and last.card == "princess" and self.before[self.laid - 1]
        )

    @property
    def out(self):
        return {player for player, _ in self.game.outs if self.last_of[player] < self.laid}

    @property
    def leaving(self):
        return {player for player, _ in self.game.outs if self.last_of[player] == self.laid} | self.undone

    @property
    def undone(self):
        """Who has drawn to the Minister, and has yet to lay either card."""
        return {
            p
            for p, cause in self.game.outs
            if cause == "minister" and self.last_of[p] == self.laid + 1 and len(self.hands[p]) == 2
        }

    @property
    def turn(self):
        """As `next`, but a turn is a turn even if its draw puts its player out."""
        return {(player, "play" if self.before[self.laid] else role) for player, role in self.next}

    @property
    def next(self):
        coming = [(card.player, card.role) for card in self.cards[self.laid :]]
        return set(coming if coming and coming[0][1] == "show" else coming[:1])

    @property
    def protected(self):
        turns = [card for card, drawn in zip(self.cards[: self.laid], self.before, strict=False) if drawn]
        last_play = {card.player: card.card for card in turns}
        return {player for player, card in last_play.items() if card == "handmaid"}

    @property
    def pile(self):
        pile, losers = (21 if self.game.rules == "2019" else 16) - 1 - self.game.players, dict(self.game.outs)
        for place, card in enumerate(self.cards[: self.laid]):
            redraws = card.role == "discard" and not (card.player in losers and self.last_of[card.player] == place)
            pile -= card.role == "play" or redraws
        return max(0, pile - len(self.asides))

    def piles(self):
        return [[card.card for card in self.cards[: self.laid] if card.player == p] for p in range(self.game.players)]

    def is_a_reason(self, sentence):
        """Whether this is true as a sentence about why the round has gone as it has."""
        game, true, say = self.game, set(), Speaker("en", NAMES, self.game.rules).say
        for player, cause in (out for out in game.outs if out[0] in self.out | self.leaving):
            lost, play = self.cards[self.last_of[player]], self.cards[self.last_of[player] - 1]
            blanks = {
                "player": player,
                "card": lost.card,
                "other": play.target if play.player == player else play.player,
            }
            by = [f"why.{cause}.by"] if blanks["other"] is not None else []
            true |= {
                say(Phrase(key, blanks if key in by else {"player": player}))
                for key in ("why.out", f"why.{cause}", *by)
            }
        if not self.decided:
            return sentence in true
        for player in (player for player, hearts in enumerate(game.hearts) if hearts > (player in game.winners)):
            true.add(say(Phrase("why.spy", {"player": player})))
        if game.reason in ("last-in", "highest-card"):
            [winner] = game.winners
            card = self.cards[self.last_of.get(winner, 0)].card
            true.add(say(Phrase(f"why.{game.reason}", {"player": winner, "card": card})))
        higher = game.reason == "pile-sum" and f"{NAMES[game.winners[0]]}'s pile is higher" in sentence
        level = game.reason == "tie" and ("and so are the piles" in sentence or "each of them scores" in sentence)
        return sentence in true or higher or level
