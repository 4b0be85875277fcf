"""One card shown to the referee. It says "I hold this", and the readings work out how it came there."""

from collections.abc import Iterator

from companion.core.events import Hand
from companion.games.love_letter.moves import Moves
from companion.games.love_letter.reading import EARLY, NOBODY, WITNESSED, Breach, Out, Phase, Reading

SHOWN_AGAIN = 1000
AHEAD = 2 * SHOWN_AGAIN
"""Costs: showing the old card where a new one is due, and having a card that the record has yet to bring.

They are counted apart from those of draws, in thousands, as they only choose what a phone asks for next.
"""


def shown(moves: Moves, reading: Reading, event: Hand) -> Iterator[tuple[Reading, int]]:
    """Each with its cost. It moves no turn on, as the record may be a play behind the table."""
    player, seen = event.player, moves.edition.bit[event.cards[0]] | WITNESSED
    if event.tapped:
        yield from ((liar, 0) for liar in moves.breaking(reading, Breach("hand", player, moves.line, "claim")))
    held, coming = reading.in_hand(player), [card & ~EARLY for whose, card in reading.coming if whose == player]
    due = not coming and _draws_next(moves, reading, player)
    again = bool(event.held) and seen in (*held, *coming)
    drawn = reading._replace(coming=(*reading.coming, (player, seen | EARLY if event.held and not again else seen)))
    places = [place for place, card in enumerate(held) if card & seen and not card & WITNESSED]
    new = [reading.with_hand(player, (*held[:at], seen, *held[at + 1 :]))._replace(kept=False) for at in places]
    # A draw is as good as the unseen card in hand, unless it is one that a Chancellor put under the pile.
    if due and (not new or reading.pile <= len(reading.bottom)) and not (again and player in reading.given):
        new.append(drawn)
    yield from ((after, 0) for after in new)
    if again:
        yield _again(reading, player, seen), SHOWN_AGAIN if new else 0
    elif not new and player != reading.loser:
        yield drawn, AHEAD
    elif not new and event.held:
        yield from ((after.holding(player, seen), 0) for after in moves.swapped_hand(reading, player))


def _draws_next(moves: Moves, reading: Reading, player: int) -> bool:
    if reading.phase == Phase.PRINCE and player == reading.victim:
        return True
    if reading.loser != NOBODY:
        reading = reading.idle().without(Out(reading.loser, ""))
    return reading.phase != Phase.DRAWN and not reading.play_is_over and player in reading.on_turn(moves.seated)


def _again(reading: Reading, player: int, seen: int) -> Reading:
    """Once all of a Chancellor's cards have been shown, the one that is shown last is kept."""
    held = list(reading.in_hand(player))
    choosing = reading.phase == Phase.CHANCELLOR and player == reading.last
    if choosing and seen in held and all(card & WITNESSED for card in held):
        held.remove(seen)
        return reading.with_hand(player, (seen, *sorted(held)))._replace(kept=True)
    return reading._replace(given=reading.given - {player})
