"""Who wins a finished reading, and who gets the Spy's heart."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from companion.core.events import Card
from companion.games.love_letter import hands, now
from companion.games.love_letter.editions import Edition
from companion.games.love_letter.reading import Reading
from companion.games.love_letter.readings import Readings

Outcome = tuple[tuple[int, ...], int | None]


def _spy(reading: Reading) -> int | None:
    spies = [player for player in reading.still_in if player in reading.spies]
    return spies[0] if len(spies) == 1 else None


def outcomes(
    edition: Edition, readings: Iterable[Reading], cards: Sequence[Card], open_sums: Collection[int]
) -> set[Outcome]:
    """`open_sums` are the players whose piles may hold other cards than the record has."""
    piles, found = Counter[int](), set[Outcome]()
    for card in cards if edition.ties != "all" else ():
        piles[card.player] += edition.value[card.card]
    for reading in readings:
        still_in = reading.still_in
        best = max(((reading.shown[player], piles[player]) for player in still_in), default=(0, 0))
        winners = tuple(player for player in still_in if (reading.shown[player], piles[player]) == best)
        spy = _spy(reading)
        found.add((() if len(winners) > 1 and edition.ties == "pile-then-nobody" else winners, spy))
        level = [player for player in still_in if reading.shown[player] == best[0]]
        if edition.ties != "all" and any(player in open_sums for player in level):
            found |= {((player,), spy) for player in level}
    return found


def played_out(edition: Edition, readings: Readings, seated: tuple[int, ...]) -> tuple[list[Reading], list[Card]]:
    """Where all that is left is to lay cards that the referee has seen: the finished readings, and those cards."""
    cards: list[Card] = []
    while not all(reading.finished for reading in readings.believable()):
        expected = now.steps(edition, readings.believable(), seated, (), readings.line + 1)
        if len({step.does for step in expected}) != 1 or (expected[0].does != "show" and len(expected) > 1):
            return [], []
        player, does = expected[0]
        held = hands.known(edition, readings.believable(), seated)[player][:1]
        if does == "play" or not (held and held[0]):
            return [], []
        cards.append(Card.model_validate({"player": player, "card": held[0], "as": does}))
        if not (after := readings.then(cards[-1])):
            return [], []
        readings = after
    return readings.believable(), cards


def open_outcomes(readings: Iterable[Reading]) -> set[Outcome]:
    """Of a round that was ended before the cards decided it. Anybody who is in may have won."""
    found = set[Outcome]()
    for reading in readings:
        spy = _spy(reading)
        found |= {((player,), spy) for player in reading.still_in}
        # In plays that nobody entered, whoever laid the Spy may have gone out.
        found |= {((player,), None) for player in reading.still_in if player != spy and not reading.play_is_over}
    return found
