"""What is true after each card of a simulated round of Love Letter. It asks the players' game, and never the rules."""

from typing import NamedTuple


class Moment(NamedTuple):
    piles: list[list[str]]
    out: set[int]
    """Those who have lost, whether or not they have laid their card yet."""
    protected: set[int]
    turn: int | None
    """The next player who has not yet laid their last card."""


def moment(game, count):
    cards, losers = [event for event in game.events if event.event == "card"], dict(game.outs)
    piles = [[card.card for card in cards[:count] if card.player == player] for player in range(game.players)]
    to_come = [[card.role for card in cards[count:] if card.player == player] for player in range(game.players)]
    leaving = {card.player for card in cards[count : count + 1] if to_come[card.player] == ["discard"]}
    last_play = {card.player: card.card for card in cards[:count] if card.role == "play"}
    last = [card.player for card in cards[:count] if card.role == "play"][-1:] or [game.first - 1]
    waiting = [(last[0] + step) % game.players for step in range(1, game.players + 1)]
    return Moment(
        piles,
        {player for player in losers if not to_come[player] or player in leaving},
        {player for player, card in last_play.items() if card == "handmaid"},
        next((player for player in waiting if player not in losers or to_come[player]), None),
    )
