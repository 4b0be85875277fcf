"""What the readings say of this moment: who is out, which card comes next, and what is worth asking."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from companion.core.events import Card
from companion.core.now import Doubt, Now, Phrase, Step
from companion.games.love_letter import editions, hands
from companion.games.love_letter.editions import Edition, Effect
from companion.games.love_letter.reading import NOBODY, Phase, Reading
from companion.games.love_letter.view import Aim, LetterNow

Laid = Sequence[tuple[int, Card]]
_DOES = ("play", "discard", "show")


def _steps(
    edition: Edition, reading: Reading, seated: tuple[int, ...], starters: Sequence[int], last_line: int
) -> list[Step]:
    if reading.phase >= Phase.PRINCE:
        return [Step(reading.victim, "discard")]
    if leaving := [out.player for out in reading.outs if reading.hands[out.player] and out.line >= last_line]:
        return [Step(player, "discard") for player in leaving]
    if reading.play_is_over:
        return [] if reading.finished else [Step(p, "show") for p in reading.still_in if reading.shown[p] < 0]
    players = reading.on_turn(seated)
    if reading.last == NOBODY:
        players = [player for player, _ in reading.coming] or [p for p in players if p in starters] or players
    return [Step(player, "discard" if _is_undone(edition, reading, player) else "play") for player in players]


def _is_undone(edition: Edition, reading: Reading, player: int) -> bool:
    """By the Minister, whichever cards they have been left to hold."""
    held = hands.held(reading, player) if edition.has_a_minister else []
    each = [[bit for bit in edition.bit.values() if card & bit] for card in held]
    return len(each) == 2 and all(edition.may_clash(first, second) for first, second in product(*each))


def _at_risk(edition: Edition, readings: Sequence[Reading], player: int) -> bool:
    """Whether the card that they draw may put them out by the Minister."""
    each = ([*hands.held(reading, player), edition.any_card, 0][:2] for reading in readings)
    return edition.has_a_minister and any(edition.may_clash(*held) for held in each)


def steps(
    edition: Edition, readings: Sequence[Reading], seated: tuple[int, ...], starters: Sequence[int], last_line: int
) -> list[Step]:
    """`last_line` is that of the last card. A player who went out before it, and kept their card, holds nobody up."""
    found = {step for reading in readings for step in _steps(edition, reading, seated, starters, last_line)}
    return sorted(found, key=lambda step: (_DOES.index(step.does), seated.index(step.player)))


def _open_to(reading: Reading, card: Card) -> list[int]:
    return [player for player in reading.still_in if player not in reading.protected and player != card.player]


def _target(edition: Edition, readings: Sequence[Reading], line: int, card: Card) -> int | None:
    """Of a play: the one who was told, or the only one who could be chosen."""
    if card.target is not None or any(out.line > line for reading in readings for out in reading.outs):
        return card.target
    if edition.effect[card.card] == Effect.PRINCE:
        targets = {reading.victim for reading in readings}
    else:
        is_aimed = edition.aim[card.card] != editions.Aim.NOBODY
        targets = {p for reading in readings for p in _open_to(reading, card) or [NOBODY] if is_aimed}
    return targets.pop() if len(targets) == 1 and NOBODY not in targets else None


def _aim(edition: Edition, readings: Sequence[Reading], line: int, card: Card, hands_are_shown: bool) -> Aim | None:
    """What is yet to be told of a play, where it matters: a Guard's always, and where hands go or are compared."""
    targets = sorted({p for r in readings for p in _open_to(r, card)}) if card.target is None else [card.target]
    if edition.effect[card.card] == Effect.GUARD and targets and card.guess is None:
        return {"line": line, "targets": targets, "guess": True}
    matters = hands_are_shown and edition.effect[card.card] in (Effect.KING, Effect.BARON) and len(targets) > 1
    return {"line": line, "targets": targets, "guess": False} if matters else None


def _doubts(readings: Sequence[Reading], laid: Laid, pressing: bool, hands_are_shown: bool) -> Iterator[Doubt]:
    """Each card that was lost with in some readings. If its player is out in all, it matters only for the count."""
    losses = [{out.line: out.cause for out in r.outs if out.cause in ("guard", "baron")} for r in readings]
    disputed = [(line, card) for line, card in laid if len({line in lost for lost in losses}) > 1]
    may_be_in = [(line, card) for line, card in disputed if any(card.player not in r.out for r in readings)]
    # Where hands are shown, it also matters whether there is another card to draw.
    count_matters = len({(r.finished, hands_are_shown and r.play_is_over) for r in readings}) > 1
    for line, card in may_be_in or (disputed if count_matters else ()):
        cause = next(lost[line] for lost in losses if line in lost)
        said: dict[str, dict[str, Any]] = {"yes": {"role": "discard", "stayed_in": False}, "no": {"stayed_in": True}}
        answers = {answer: (card.model_copy(update=fields),) for answer, fields in said.items()}
        yield Doubt(
            line, Phrase(f"doubt.{cause}", {"player": card.player, "card": card.card}), answers, pressing, card.player
        )
        pressing = False  # One question at a time.


def _shown_or_out(readings: Sequence[Reading], line: int, card: Card) -> Iterator[Doubt]:
    """On the last turn, the Minister's two cards can as well be a play and the card that is shown after it."""
    undone = [any(out[:2] == (card.player, "minister") for out in reading.outs) for reading in readings]
    if any(undone) and {r.laid_as for r, is_out in zip(readings, undone, strict=True) if not is_out} == {"show"}:
        roles = {"yes": "discard", "no": "show"}
        answers = {answer: (card.model_copy(update={"role": role}),) for answer, role in roles.items()}
        yield Doubt(line, Phrase("doubt.minister", {"player": card.player}), answers, player=card.player)


def now_of(
    edition: Edition,
    readings: Sequence[Reading],
    expected: Sequence[Step],
    seated: Sequence[int],
    laid: Laid,
    hands_are_shown: bool,
) -> Now:
    """`laid` is empty once no card can be asked about."""
    gone = [{p for p in seated if p in reading.out or p == reading.loser} for reading in readings]
    out, maybe, roles = set.intersection(*gone), set.union(*gone), {reading.laid_as for reading in readings}
    piles = {reading.pile + len(reading.drawn) * (reading.phase == Phase.CHANCELLOR) for reading in readings}
    as_played = [reading for reading in readings if reading.laid_as == "play" and reading.last not in reading.out]
    aim = _aim(edition, as_played, *laid[-1], hands_are_shown) if laid and as_played else None
    surely_aimed = aim and roles == {"play"} and all(_open_to(reading, laid[-1][1]) for reading in readings)
    may_be_over = any(reading.play_is_over for reading in readings)
    laid_as = next(iter(roles)) if laid and len(roles) == 1 else None
    more: LetterNow = {
        "protected": sorted(frozenset.intersection(*(reading.protected for reading in readings))),
        "pile": piles.pop() if len(piles) == 1 else None,
        "laid_as": laid_as,
        "played": laid[-1][1].card if laid_as == "play" else None,
        "target": _target(edition, readings, *laid[-1]) if laid_as == "play" else None,
        "redrew": laid[-1][1].player if laid_as == "discard" and laid[-1][1].player not in maybe else None,
        "halfway": next((reading.victim for reading in readings if reading.phase == Phase.MINISTER), None),
        "aim": aim if surely_aimed else None,
        "verdict": None,
    }
    pressing = may_be_over or bool(hands_are_shown and aim and not surely_aimed)
    doubts = list(_doubts(readings, laid, pressing, hands_are_shown))
    doubts = doubts or (list(_shown_or_out(readings, *laid[-1])) if laid else [])
    instead = [Step(p, "discard") for p, does in expected if does == "play" and _at_risk(edition, readings, p)]
    return Now(sorted(out), sorted(maybe - out), expected, doubts, more, may_be_over, instead)


def anything(seated: Sequence[int]) -> Now:
    """While it is in doubt which round the cards belong to."""
    more: dict[str, Any] = dict.fromkeys(LetterNow.__annotations__) | {"protected": []}
    return Now((), sorted(seated), [Step(player, does) for does in _DOES for player in seated], (), more)
