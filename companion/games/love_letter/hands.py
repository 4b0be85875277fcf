"""What a private check asks of a Love Letter hand, and what its player is told in return."""

from collections import Counter
from collections.abc import Iterable, Sequence

from companion.core.events import Card, Event, Hand
from companion.games.love_letter.reading import Phase, Reading

_CHALLENGEABLE = ("king", "prince", "guard", "baron")
_CARDS_BACK = 3
"""A play can be challenged until this many cards have been laid, itself included."""


def cards_seen(played: Iterable[tuple[int, Event]], seated: Sequence[int]) -> Counter[int]:
    """How many of each player's cards the referee has seen. Everybody knows this much."""
    seen = Counter(dict.fromkeys(seated, 0))
    for _, event in played:
        if isinstance(event, Hand) and event.drawn:
            seen[event.player] += 1
        elif isinstance(event, Hand):
            seen[event.player] = len(event.cards) % 3  # Which of a Chancellor's three was kept is yet to be shown.
        elif isinstance(event, Card):
            seen[event.player] = 0 if event.card == "chancellor" else max(0, seen[event.player] - 1)
            if event.card == "king" and event.target is not None:
                seen[event.player], seen[event.target] = seen[event.target], seen[event.player]
            elif event.card == "king" and not seen[event.player]:
                seen = Counter(dict.fromkeys(seated, 0))
    return seen


def sizes(readings: Iterable[Reading], player: int, seated: tuple[int, ...]) -> set[int]:
    """How many cards a player may be holding."""
    counts = set[int]()
    for reading in readings:
        on_turn = reading.phase < Phase.PRINCE and not reading.play_is_over and player in reading.on_turn(seated)
        counts |= {int(bool(reading.hands[player])), *([2] if on_turn else [])}
        counts |= {1 + len(reading.drawn)} if player == reading.last and reading.drawn else set()
    return counts


def challengeable(cards: Sequence[tuple[int, Card]]) -> list[int]:
    """The lines of the latest plays that can hide a cheat."""
    lines, forced = [], False
    for line, card in cards:
        is_a_play = not forced and card.role in (None, "play")
        lines.append(line if is_a_play and card.card in _CHALLENGEABLE else 0)
        forced = is_a_play and card.card == "prince"
    return [line for line in lines[-_CARDS_BACK:] if line][-2:]
