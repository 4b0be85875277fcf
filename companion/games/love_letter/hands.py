"""What is known of the players' hands, and what a private check asks of one."""

from collections import Counter
from collections.abc import Iterable, Sequence

from companion.core.events import Card, Event, Hand
from companion.games.love_letter.editions import Edition, Effect
from companion.games.love_letter.reading import AHEAD_OF_THE_RECORD, WITNESSED, Phase, Reading

UNDECIDED = -1
"""Any of a Chancellor's cards may be the one that is kept."""


def held(reading: Reading, player: int) -> list[int]:
    """With the cards that are only `coming`."""
    cards = list(reading.in_hand(player))
    if reading.phase == Phase.CHANCELLOR and player == reading.last:
        cards = cards[:1] if reading.kept or len(set(cards)) == 1 else [UNDECIDED]
    return (
        [*cards, *(card & ~AHEAD_OF_THE_RECORD for whose, card in reading.coming if whose == player)] if cards else []
    )


def witnessed(edition: Edition) -> dict[int, str]:
    """The names of held cards that the referee has seen."""
    return {bit | WITNESSED: card for card, bit in edition.bit.items()}


def known(edition: Edition, readings: Sequence[Reading], seated: Sequence[int]) -> dict[int, list[str | None]]:
    """A card is named if it was seen and is the same one in every reading. None stands for any other."""
    names, hands = witnessed(edition), {}
    for player in seated:
        each = [cards for reading in readings if (cards := held(reading, player))]
        each = each[:1] if len({tuple(sorted(cards)) for cards in each}) == 1 else each  # Whichever was drawn.
        hands[player] = [names.get(same[0]) if len(set(same)) == 1 else None for same in zip(*each, strict=False)]
    return hands


def clashes(edition: Edition, hand: Sequence[str | None]) -> bool:
    """Whether the Countess must be played from it, or the Minister puts its player out."""
    return len(hand) == 2 and edition.may_clash(*(edition.bit[card] if card else 0 for card in hand))


def cards_seen(edition: Edition, played: Iterable[tuple[int, Event]], seated: Sequence[int]) -> Counter[int]:
    """How many of each player's cards the referee has seen. Everybody knows this much."""
    seen = Counter(dict.fromkeys(seated, 0))
    for _, event in played:
        if isinstance(event, Hand) and (event.drawn or event.held):
            seen[event.player] = min(2, seen[event.player] + 1)
        elif isinstance(event, Hand):
            seen[event.player] = len(event.cards) % 3  # Which of a Chancellor's three was kept is yet to be shown.
        elif isinstance(event, Card):
            effect = edition.effect[event.card]
            seen[event.player] = 0 if effect == Effect.CHANCELLOR else max(0, seen[event.player] - 1)
            if effect == Effect.KING and event.target is not None:
                seen[event.player], seen[event.target] = seen[event.target], seen[event.player]
            elif effect == Effect.KING and not seen[event.player]:
                seen = Counter(dict.fromkeys(seated, 0))
    return seen


def sizes(readings: Iterable[Reading], player: int, seated: tuple[int, ...]) -> set[int]:
    """How many cards a player may be holding."""
    counts = set[int]()
    for reading in readings:
        free = reading.phase < Phase.PRINCE or player == reading.loser  # A loser may deny it, and draw.
        on_turn = free and not reading.play_is_over and player in reading.on_turn(seated)
        counts |= {int(bool(reading.hands[player])), *([2] if on_turn else [])}
        counts |= {1 + len(reading.drawn)} if player == reading.last and reading.drawn else set()
    return counts
