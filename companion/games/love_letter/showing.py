"""One card shown to the referee. It says "I hold this", and the readings work out how it came there."""

from collections.abc import Collection, Iterator, Sequence

from companion.core.events import Card, Hand
from companion.games.love_letter.editions import Edition, Effect
from companion.games.love_letter.moves import Moves
from companion.games.love_letter.reading import (
    AHEAD_OF_THE_RECORD,
    EARLY,
    NOBODY,
    SOON,
    WITNESSED,
    Breach,
    Out,
    Phase,
    Reading,
)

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
    held, coming = (
        reading.in_hand(player),
        [card & ~AHEAD_OF_THE_RECORD for whose, card in reading.coming if whose == player],
    )
    due = not coming and _draws_next(moves, reading, player)
    again = bool(event.held) and seen in (*held, *coming)
    card = seen | EARLY if event.held and not again else seen
    drawn = reading._replace(coming=(*reading.coming, (player, card)))
    places = [place for place, hidden in enumerate(held) if hidden & seen and not hidden & WITNESSED]
    new = [reading.with_hand(player, (*held[:at], seen, *held[at + 1 :]))._replace(kept=False) for at in places]
    # A draw is as good as the unseen card in hand, unless a Chancellor put it under or a Baron has compared the other.
    alike = new and reading.pile > len(reading.bottom) and (reading.phase, reading.rival) != (Phase.BARON, player)
    if due and not alike and not (again and player in reading.given):
        new.append(drawn)
    yield from ((after, 0) for after in new)
    # On their turn it makes no odds whether a card was held or drawn. Whoever has drawn first is the one to start.
    on_turn = due and reading.phase != Phase.PRINCE and not (reading.last == NOBODY and reading.coming)
    if event.held and (new or again) and (drawn in new or not on_turn):
        yield from ((after, AHEAD) for after in _too_soon(moves, reading, player, card, drawn in new))
    if again:
        yield _again(reading, player, seen), SHOWN_AGAIN if new else 0
    elif not new and player != reading.loser:
        yield drawn, AHEAD
    elif not new and event.held:
        yield from ((after.holding(player, seen), 0) for after in moves.swapped_hand(reading, player))


def _too_soon(moves: Moves, reading: Reading, player: int, card: int, due: bool) -> Iterator[Reading]:
    """The card fits the hand as recorded, but may have come with a play that is about to be entered."""
    edition, soon = moves.edition, [(whose, other) for whose, other in reading.coming if other & SOON]
    for whose, other in soon:
        # To suppose that of two players at once would leave no hand sure, unless one shows the other's card.
        swap = card & ~EARLY == reading.hands[whose] or other & ~AHEAD_OF_THE_RECORD == reading.hands[player]
        if other == card | SOON if whose == player else not swap:
            return
    # Were these in doubt, nobody could be caught with the Countess, and no card kept after a Chancellor be known.
    seen = reading.hands[player] if reading.hands[player] & WITNESSED else 0
    telling = card & edition.bits(Effect.CHANCELLOR) or edition.may_clash(card, seen)
    if not due:
        yield reading._replace(coming=(*reading.coming, (player, card | SOON)))
    elif reading.phase != Phase.PRINCE and not telling:
        # Then the draw itself was not shown.
        yield reading._replace(coming=(*reading.coming, (player, moves.edition.any_card), (player, card | SOON)))


def caught_up(moves: Moves, reading: Reading) -> Iterator[Reading]:
    """After a card: the reading, unless it has one that was shown too soon for this card to explain."""
    if (player := next((whose for whose, card in reading.coming if card & SOON), None)) is None:
        yield reading
    elif (reading.hands[player] & WITNESSED or reading.phase == Phase.PRINCE) and _draws_next(moves, reading, player):
        yield reading._replace(coming=tuple((whose, card & ~SOON) for whose, card in reading.coming))


def overtaking(edition: Edition, passers: Sequence[int], card: Card, drew: bool) -> Iterator[int]:
    """Each place among the passes just before this card from which they may really have come after it.

    Only where two players' passes suggest so: its own player showed what they `drew`, or what a King brought. Were one
    player's enough, no card that had just been passed could be judged.
    """
    for start in range(len(passers)):
        own, others = card.player in passers[start:], set(passers[start:]) - {card.player}
        if others and (edition.effect[card.card] == Effect.KING if own else drew):
            yield start


def owes_a_card(reading: Reading, passers: Collection[int], on_turn: int) -> bool:
    """Whether any of them has one that they have not passed."""
    drawn = {whose for whose, _ in reading.coming}
    return any(not reading.hands[p] & WITNESSED or (p == on_turn and p not in drawn) for p in passers)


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
