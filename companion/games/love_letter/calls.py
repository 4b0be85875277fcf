"""From the breaches that would explain a round to the call that the table hears."""

from collections.abc import Collection, Sequence
from typing import Any

from companion.core.events import Card, Event, Hand
from companion.core.now import Phrase
from companion.core.verdict import Call
from companion.games.love_letter.editions import Edition
from companion.games.love_letter.reading import NOBODY, Breach
from companion.games.love_letter.readings import Readings

_RULE_ORDER = ("count", "countess", "turn", "target", "guess", "guard", "baron", "hand")


def call_for(edition: Edition, line: int, breaches: Collection[Breach], cards: Sequence[tuple[int, Card]]) -> Call:
    ranked = sorted(breaches, key=lambda breach: (_RULE_ORDER.index(breach.rule), -breach.line, breach))
    first_of: dict[int, Breach] = {}
    for breach in ranked:
        first_of.setdefault(breach.player, breach)
    evidence = {line, *(at for breach in first_of.values() for at in _evidence(breach, cards))}
    # After a lie to a Guard or a Baron the play itself stands; the answer to it is what is taken back.
    rewind = min(line, max(b.line + (b.rule in ("guard", "baron")) for b in first_of.values()))
    reasons = [_reason(edition, breach) for breach in first_of.values()]
    return Call(ranked[0].rule, sorted(set(first_of) - {NOBODY}), line, reasons, sorted(evidence), rewind)


def _evidence(breach: Breach, cards: Sequence[tuple[int, Card]]) -> list[int]:
    before = [(at, card) for at, card in cards if at < breach.line]
    lines = []
    if breach.rule == "count":
        lines = [at for at, card in before if card.card == breach.detail]
    elif breach.rule == "turn":
        lines = [at for at, _ in before[-1:]]
    elif breach.rule == "target":
        lines = [at for at, card in before if card.player == breach.other][-1:]
    elif breach.rule == "baron" and breach.detail == "loser":
        lines = [at for at, _ in cards if at > breach.line][:1]
    return [breach.line, *lines]


def _reason(edition: Edition, breach: Breach) -> Phrase:
    blanks: dict[str, Any] = {k: p for k, p in (("player", breach.player), ("other", breach.other)) if p != NOBODY}
    if breach.detail in edition.copies:
        return Phrase(f"call.{breach.rule}", blanks | {"card": breach.detail, "copies": edition.copies[breach.detail]})
    detail = breach.detail or ("hidden" if breach.rule == "count" else "")
    return Phrase(f"call.{breach.rule}.{detail}".rstrip("."), blanks)


def hands_behind(dealt: Readings, told: Sequence[tuple[int, Event]]) -> tuple[list[int], int]:
    """The lines of the hands that prove a breach, none of which can be spared, and the work that is left."""
    hands, spared = [line for line, event in told if isinstance(event, Hand)], set[int]()

    def is_legal(without: Collection[int]) -> bool:
        readings = dealt.copy()
        legal = all(readings.allows(line, event) for line, event in told if line not in without)
        dealt.work = readings.work
        return legal

    def spare(lines: list[int]) -> None:
        if not is_legal({*spared, *lines}):
            spared.update(lines)
        elif len(lines) > 1 and dealt.work > 0:
            spare(lines[len(lines) // 2 :])
            spare(lines[: len(lines) // 2])

    if hands:
        spare(hands)
    return [line for line in hands if line not in spared], dealt.work
