"""Why a round went as it did. Only what every reading agrees on is said."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from companion.core.events import Card
from companion.core.now import Phrase
from companion.core.verdict import Explanation
from companion.games.love_letter.editions import Edition
from companion.games.love_letter.reading import NOBODY, Out, Reading

_T = TypeVar("_T")


def _agreed(values: Iterable[_T]) -> _T | None:
    different = set(values)
    return different.pop() if len(different) == 1 else None


def _outs(readings: Sequence[Reading]) -> list[tuple[int, Out | None, str | None]]:
    """Who is out in every reading, with how, and the cause alone where only that is agreed."""
    hows = [{out.player: out for out in reading.outs} for reading in readings]
    players = [player for player in hows[0] if all(player in how for how in hows)]
    return [(p, _agreed(how[p] for how in hows), _agreed(how[p].cause for how in hows)) for p in players]


def _went_out(player: int, out: Out | None, cause: str | None) -> Phrase:
    if out is None or out.other in (NOBODY, player):
        return Phrase(f"why.{cause}" if cause else "why.out", {"player": player})
    return Phrase(f"why.{cause}.by", {"player": player, "other": out.other, "card": out.card})


def _ending(edition: Edition, reading: Reading, piles: Mapping[int, int], open_sums: bool) -> tuple[str, Phrase] | None:
    still_in = reading.still_in
    if len(still_in) < 2:
        return ("last-in", Phrase("why.last-in", {"player": still_in[0]})) if still_in else None
    best = max(reading.shown[player] for player in still_in)
    level = sorted((player for player in still_in if reading.shown[player] == best), key=lambda p: -piles[p])
    blanks = {"player": level[0], "card": next(kind.name for kind in edition.kinds if kind.value == best)}
    if len(level) == 1:
        return "highest-card", Phrase("why.highest-card", blanks)
    if edition.ties == "all":
        return "tie", Phrase("why.tie.hands", blanks)
    if open_sums:
        return None
    reason = "pile-sum" if piles[level[0]] > piles[level[1]] else "tie"
    return reason, Phrase(f"why.{reason}", blanks | {"higher": piles[level[0]], "lower": piles[level[1]]})


def explain(
    edition: Edition,
    readings: Sequence[Reading],
    cards: Sequence[Card],
    unseen_cards: bool,
    ended: bool,
    spy: int | None,
) -> Explanation:
    """`spy` is who has the Spy's heart by the table's word."""
    piles = {p: sum(edition.value[c.card] for c in cards if c.player == p) for p in range(len(readings[0].hands))}
    outs = _outs(readings)
    endings = [
        _ending(edition, reading, piles, unseen_cards) if ended and reading.finished else None for reading in readings
    ]
    why = [_went_out(*out) for out in outs]
    decided_from = len(why)
    if endings[0] and all(ending == endings[0] for ending in endings):
        decided_from -= endings[0][0] == "last-in"
        why.append(endings[0][1])
        spies = _agreed(tuple(p for p in reading.still_in if p in reading.spies) for reading in readings) or ()
        spy = spies[0] if len(spies) == 1 and spy is None else spy
    why += [] if spy is None else [Phrase("why.spy", {"player": spy})]
    reason = _agreed(ending and ending[0] for ending in endings)
    fields = {"reason": reason, "outs": [{"player": p, "cause": cause} for p, _, cause in outs]}
    return Explanation(why, fields, why[max(0, decided_from) :])
