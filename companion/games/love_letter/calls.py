"""From the breaches that would explain a round to the call that the table hears."""

from collections.abc import Collection, Sequence
from typing import Any

from companion.core.events import Card
from companion.core.now import Phrase
from companion.core.verdict import Call
from companion.games.love_letter.editions import Edition
from companion.games.love_letter.knowledge import Knowledge
from companion.games.love_letter.reading import NOBODY, Breach

_RULE_ORDER = ("count", "countess", "turn", "target", "guess", "guard", "baron", "hand")


def call_for(edition: Edition, line: int, breaches: Collection[Breach], cards: Sequence[tuple[int, Card]]) -> Call:
    ranked = sorted(breaches, key=lambda breach: (_RULE_ORDER.index(breach.rule), -breach.line, breach))
    first_of: dict[int, Breach] = {}
    for breach in ranked:
        first_of.setdefault(breach.player, breach)
    evidence = {line, *(at for breach in first_of.values() for at in _evidence(edition, breach, cards))}
    # After a lie to a Guard or a Baron the play itself stands; the answer to it is what is taken back.
    rewind = min(line, max(b.line + (b.rule in ("guard", "baron")) for b in first_of.values()))
    reasons = [_reason(edition, breach) for breach in first_of.values()]
    return Call(ranked[0].rule, sorted(set(first_of) - {NOBODY}), line, reasons, sorted(evidence), rewind)


def _evidence(edition: Edition, breach: Breach, cards: Sequence[tuple[int, Card]]) -> list[int]:
    before = [(at, card) for at, card in cards if at < breach.line]
    lines = []
    if breach.rule == "count":
        lines = [at for at, card in before if card.card == breach.detail]
    elif breach.rule == "countess":
        later = [(at, card.card) for at, card in cards if at > breach.line and card.player == breach.player]
        lines = [at for at, name in later if edition.bit[name] & edition.barred_by[breach.detail]][:1]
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
        rule = "minister" if breach.rule == "countess" and edition.has_a_minister else breach.rule
        return Phrase(f"call.{rule}", blanks | {"card": breach.detail, "copies": edition.copies[breach.detail]})
    detail = breach.detail or ("hidden" if breach.rule == "count" else "")
    return Phrase(f"call.{breach.rule}.{detail}".rstrip("."), blanks)


class Proofs:
    """Finds the hands that a call rests on. Once its work is spent, it holds that a call rests on all of them."""

    def __init__(self, known: Knowledge) -> None:
        self._known, self._work = known, known.all.work // 2

    def owners(self, breaches: set[Breach]) -> list[int]:
        """The players without whose passed cards these breaches would not be proved."""
        shown, owners = self._known.hands, []
        for player in sorted({hand.player for hand in shown.values() if hand.is_open_to_dispute}):
            others = [line for line, hand in shown.items() if hand.player != player or not hand.is_open_to_dispute]
            without, proved = self._known.afresh(others, self._work)
            self._work = without.work
            owners += [] if breaches & proved else [player]
        return owners

    def hands(self) -> list[int]:
        """The lines of the hands that make the round illegal, none of which can be spared."""
        spared = set[int]()

        def spare(lines: list[int]) -> None:
            if not self._is_legal_without({*spared, *lines}):
                spared.update(lines)
            elif len(lines) > 1 and self._work > 0:
                spare(lines[len(lines) // 2 :])
                spare(lines[: len(lines) // 2])

        if self._known.hands:
            spare(list(self._known.hands))
        return [line for line in self._known.hands if line not in spared]

    def _is_legal_without(self, lines: Collection[int]) -> bool:
        readings = self._known.dealt(self._work)
        legal = all(readings.allows(line, event) for line, event in self._known.told if line not in lines)
        self._work = readings.work
        return legal
