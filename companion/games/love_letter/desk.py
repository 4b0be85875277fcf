"""What somebody who has seen certain hands knows of them now, and the one thing to ask them next."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from companion.core.events import Card
from companion.games.love_letter.editions import Edition
from companion.games.love_letter.reading import WITNESSED, Phase, Reading

Json = dict[str, Any]


def _named(edition: Edition, hidden: Sequence[int]) -> str | None:
    """The card, if it was seen and is the same one in every reading."""
    return next((card for card, bit in edition.bit.items() if set(hidden) == {bit | WITNESSED}), None)


def _in_hand(reading: Reading, player: int) -> list[int]:
    drawn = reading.drawn if player == reading.last else ()
    coming = [card for whose, card in reading.coming if whose == player]
    return [card for card in (reading.hands[player], *drawn, *coming) if card]


def known_hands(edition: Edition, readings: Sequence[Reading], seated: Sequence[int]) -> dict[int, list[str | None]]:
    """None stands for a card that is not known."""
    hands = {}
    for player in seated:
        held = [cards for reading in readings if (cards := _in_hand(reading, player))]
        held = held[:1] if len({tuple(sorted(cards)) for cards in held}) == 1 else held  # Whichever was drawn.
        hands[player] = [_named(edition, same_place) for same_place in zip(*held, strict=False)]
    return hands


def must_play_the_countess(hand: Sequence[str | None]) -> bool:
    return len(hand) == 2 and "countess" in hand and bool({"king", "prince"} & set(hand))


def on_turn(readings: Sequence[Reading], seated: tuple[int, ...]) -> set[int]:
    return {p for r in readings if r.phase < Phase.PRINCE and not r.play_is_over for p in r.on_turn(seated)}


def victim(readings: Sequence[Reading]) -> int | None:
    """Who must lay their card before anybody plays on."""
    owing = {r.victim if r.phase >= Phase.PRINCE else next((p for p in r.out if r.hands[p]), None) for r in readings}
    return owing.pop() if len(owing) == 1 else None


def next_step(hands: Mapping[int, Sequence[str | None]], readings: Sequence[Reading], turn: Sequence[int]) -> Json:
    """`turn` is who may play next, the likeliest first."""
    still_in = [player for player in hands if all(player in reading.still_in for reading in readings)]
    over = all(reading.play_is_over for reading in readings)
    if (loser := victim(readings)) is not None:
        return {"kind": "lays", "player": loser, "may_deny": all(r.phase > Phase.PRINCE for r in readings)}
    if unknown := [player for player in still_in if hands[player][:1] == [None]]:
        return {"kind": "holds", "player": unknown[0]}
    if over or not turn:
        return next(({"kind": "lays", "player": player} for player in still_in if hands[player]), {"kind": "waits"})
    drew = [player for player in turn if len(hands[player]) > 1]
    return {"kind": "plays", "player": drew[0]} if drew else {"kind": "drew", "player": turn[0], "others": turn[1:]}


def possible(unseen: Mapping[str, int], hands: Mapping[int, Sequence[str | None]]) -> list[str]:
    return list(Counter(unseen) - Counter(card for hand in hands.values() for card in hand if card))


def open_to(readings: Sequence[Reading], player: int) -> list[int]:
    """Whom this player may choose."""
    return sorted({p for r in readings for p in r.still_in if p not in r.protected and p != player})


def aim(card: Card, before: Sequence[Reading], hands_are_shown: bool) -> Json | None:
    """What is yet to be told of a play, where it matters: a Guard's always, and where hands go or are compared."""
    targets = open_to(before, card.player) if card.target is None else [card.target]
    if card.card == "guard" and targets and card.guess is None:
        return {"targets": targets, "guess": True}
    matters = hands_are_shown and card.card in ("king", "baron") and len(targets) > 1
    return {"targets": targets, "guess": False} if matters else None
