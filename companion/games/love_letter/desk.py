"""The one thing to ask the policeman next."""

from collections import Counter
from collections.abc import Mapping, Sequence

from companion.core.now import Now
from companion.games.love_letter.editions import Edition, Effect
from companion.games.love_letter.view import DeskStep

Hands = Mapping[int, Sequence[str | None]]
WAITS: DeskStep = {"kind": "waits", "players": []}
"""For the next card, or for the answer to the table's question."""


def next_step(edition: Edition, now: Now, hands: Hands, started: bool, ruled: bool) -> DeskStep:
    """`players` are those of whom it may be true. Where there are several, the tap says which.

    Once the last card has been `ruled` on, nobody can deny having lost.
    """
    players, does = list(dict.fromkeys(step.player for step in now.next)), {step.does for step in now.next}
    if now.more["aim"]:
        return {"kind": "aim", "players": [], "aim": now.more["aim"]}
    if now.doubts or not does:
        return WAITS
    if does == {"discard"}:
        beaten = edition.effect.get(now.more["played"]) in (Effect.GUARD, Effect.BARON)
        # Whoever has laid one card for the Minister may claim that it was a play.
        denies = (
            (beaten or now.more["halfway"] is not None)
            and len(hands[players[0]]) < 2
            and len(players) == 1
            and not ruled
        )
        return {"kind": "lays", "players": players, "may_deny": denies}
    if unknown := [player for player, hand in hands.items() if player not in now.out and hand[:1] == [None]]:
        return {"kind": "holds", "players": unknown[:1], "dealt": not started}
    if does == {"play", "discard"}:
        # Whoever played a Prince has been put out. Its victim may yet lay a card, but most tables play on.
        players = [step.player for step in now.next if step.does == "play"]
    elif len(does) > 1:
        return WAITS
    if does == {"show"}:
        return {"kind": "shows", "players": players}
    if drew := [player for player in players if len(hands[player]) > 1]:
        return {"kind": "plays", "players": drew[:1]}
    others = [] if started else [player for player in hands if player not in players]
    return {"kind": "drew", "players": players, "others": others}


def possible(unseen: Mapping[str, int], hands: Hands) -> list[str]:
    return list(Counter(unseen) - Counter(card for hand in hands.values() for card in hand if card))
