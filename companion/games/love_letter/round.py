"""A round of Love Letter: its calls, its winner and what the table may know."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from companion.core.events import Answer, Aside, Card, Challenge, Draw, Event, Gap, Hand, Header
from companion.core.verdict import Call, Phrase, Result, Round
from companion.games.love_letter.editions import edition_of
from companion.games.love_letter.reading import NOBODY, Breach, Phase, Reading
from companion.games.love_letter.readings import Readings

_RULE_ORDER = ("count", "turn", "target", "guess", "countess", "guard", "baron", "hand")
_CHALLENGEABLE = ("king", "prince", "guard", "baron")
_Outcome = tuple[tuple[int, ...], int | None]
"""The winners, and who gets the Spy's heart."""


class LetterRound(Round):
    def __init__(self, header: Header, seated: Sequence[int], last_winners: Sequence[int]) -> None:
        super().__init__(header, seated, last_winners)
        self.edition = edition_of(header)
        self.follow_again()

    def _readings(self, private: bool, before: float = math.inf) -> tuple[Readings, set[Breach]]:
        """The round followed from its start, and what its last event proved."""
        readings, breaches = Readings(self.edition, len(self.header.players), self.seated), set[Breach]()
        told = {e.line: e.model_dump(include={"target", "guess"}) for _, e in self.played if isinstance(e, Challenge)}
        for line, event in self.played:
            if isinstance(event, Card) and line in told:
                event = event.model_copy(update={key: value for key, value in told[line].items() if value is not None})
            if line < before and (private or not isinstance(event, Hand)):
                breaches |= readings.follow(line, event)
        return readings, breaches

    def follow_again(self) -> None:
        self._all, self._breaches = self._readings(private=True)
        self._public: Readings | None = None

    @property
    def public(self) -> Readings:
        """The readings of somebody who has seen no private check."""
        if not any(isinstance(event, Hand) for _, event in self.played):
            return self._all
        self._public = self._public or self._readings(private=False)[0]
        return self._public

    def public_before(self, line: int) -> Readings:
        return self._readings(private=False, before=line)[0]

    def follow(self, line: int, event: Event) -> None:
        if isinstance(event, Challenge):
            known = {(breach.rule, breach.player, breach.line) for breach in self._breaches}
            self.follow_again()
            breaches = {b for b in self._breaches if (b.rule, b.player, b.line) not in known}
        else:
            breaches = self._all.follow(line, event)
            self._breaches |= breaches
            if self._public and not isinstance(event, Hand):
                self._public.follow(line, event)
        if breaches:
            self.calls.append(self._call(line, breaches))
        if isinstance(event, Card):
            starters = [player for player in self.last_winners if player in self.seated]
            if len(self.cards) == 1 and not self._gaps and starters and event.player not in starters:
                self.reminders.append((line, Phrase("reminder.starter", {"player": starters[0]})))
            if event.card == event.guess == "guard" and self.edition.naming_a_guard == "reminder":
                self.reminders.append((line, Phrase("reminder.guess")))

    @property
    def cards(self) -> list[tuple[int, Card]]:
        return [(line, event) for line, event in self.played if isinstance(event, Card)]

    @property
    def _gaps(self) -> list[tuple[int, int | None]]:
        return [(line, event.player) for line, event in self.played if isinstance(event, Gap)]

    def _call(self, line: int, breaches: set[Breach]) -> Call:
        ranked = sorted(breaches, key=lambda breach: (_RULE_ORDER.index(breach.rule), -breach.line, breach))
        first_of: dict[int, Breach] = {}
        for breach in ranked:
            first_of.setdefault(breach.player, breach)
        evidence = {line, *(breach.line for breach in first_of.values())}
        for breach in first_of.values():
            before = [(at, card) for at, card in self.cards if at < breach.line]
            if breach.rule == "count":
                evidence |= {at for at, card in before if card.card == breach.detail}
            elif breach.rule == "turn":
                evidence |= {at for at, _ in before[-1:]}
            elif breach.rule == "target":
                evidence |= set([at for at, card in before if card.player == breach.other][-1:])
            elif breach.rule == "baron" and breach.detail == "loser":
                evidence |= set([at for at, _ in self.cards if at > breach.line][:1])
        # After a lie to a Guard or a Baron the play itself stands; the answer to it is what is taken back.
        rewind = min(line, max(b.line + (b.rule in ("guard", "baron")) for b in first_of.values()))
        doubt = "camera" if self.rests_on("camera", (Card, Aside)) else None
        reasons = [self._reason(breach) for breach in first_of.values()]
        return Call(ranked[0].rule, sorted(set(first_of) - {NOBODY}), line, reasons, sorted(evidence), rewind, doubt)

    def _reason(self, breach: Breach) -> Phrase:
        blanks: dict[str, Any] = {k: p for k, p in (("player", breach.player), ("other", breach.other)) if p != NOBODY}
        if breach.detail in self.edition.copies:
            blanks |= {"card": breach.detail, "copies": self.edition.copies[breach.detail]}
            return Phrase(f"call.{breach.rule}", blanks)
        detail = breach.detail or ("hidden" if breach.rule == "count" else "")
        return Phrase(f"call.{breach.rule}.{detail}".rstrip("."), blanks)

    def must_show(self, challenge: Challenge) -> list[int]:
        play = dict(self.cards).get(challenge.line)
        if play is None:
            return []
        target = play.target if challenge.target is None else challenge.target
        # After a King, the card that its player kept is in the target's hand.
        holders = (
            [play.player] if play.card == "prince" else [play.player, target] if play.card == "baron" else [target]
        )
        holding = {p for reading in self.public.believable() for p in reading.still_in if reading.hands[p]}
        return [p for p in dict.fromkeys(play.player if p is None else p for p in holders) if p in holding]

    def _outcomes(self, reading: Reading) -> set[_Outcome]:
        still_in = reading.still_in
        spies = [player for player in still_in if player in reading.spies]
        piles = Counter[int]()
        if self.edition.ties != "all":
            for _, card in self.cards:
                piles[card.player] += self.edition.value[card.card]
        best = max(((reading.shown[player], piles[player]) for player in still_in), default=None)
        winners = tuple(player for player in still_in if (reading.shown[player], piles[player]) == best)
        if len(winners) > 1 and self.edition.ties == "pile-then-nobody":
            winners = ()
        spy, level = (
            spies[0] if len(spies) == 1 else None,
            [p for p in still_in if best and reading.shown[p] == best[0]],
        )
        # An unseen card leaves its pile's sum open.
        open_sum = self.edition.ties != "all" and any(player in level for _, player in self._gaps)
        return {(winners, spy), *(((player,), spy) for player in level if open_sum)}

    def result(self) -> Result:
        if self.end and self.end.abandoned:
            return Result([])
        readings = self._all.believable(finished=True) if self.end else self.public.believable()
        outcomes = {outcome for reading in readings if reading.finished for outcome in self._outcomes(reading)}
        if self.answer:
            winners = tuple(sorted(set(self.answer.winners)))
            spies = {spy for won, spy in outcomes if won == winners}
            outcomes = {(winners, spies.pop() if len(spies) == 1 and self.answer.spy is None else self.answer.spy)}
        elif not self.end and not all(reading.finished for reading in readings):
            return Result(None)
        if len(outcomes) == 1:
            [(winners, spy)] = outcomes
            return Result(list(winners), Counter([*winners, *([] if spy is None else [spy])]))
        if not outcomes:
            outcomes = {((player,), None) for reading in self._all.believable() for player in reading.still_in}
        choices = [Answer(winners=winners, spy=spy) for winners, spy in sorted(outcomes, key=str)]
        return Result(None, choices=choices or [Answer(winners=())])

    def could_be_over(self) -> bool:
        return bool(self.public.believable(finished=True))

    def view(self) -> dict[str, Any]:
        readings = self.public.believable(finished=self.end is not None, slack=0) or self.public.believable()
        at_rest = [reading for reading in readings if reading.phase < Phase.PRINCE]
        turn = {p for r in at_rest if not r.play_is_over and not self.end for p in r.on_turn(self.seated)}
        if not self.cards:
            turn = turn & set(self.last_winners) or turn
        out = [{player for player in self.seated if player in reading.out} for reading in readings]
        face_up = Counter(event.card for _, event in self.played if isinstance(event, Card | Aside))
        laid = [(at, e.player, getattr(e, "card", None)) for at, e in self.played if isinstance(e, Card | Gap)]
        on_turn = min(turn) if len(turn) == 1 else None
        return {
            "turn": on_turn,
            "out": sorted(set.intersection(*out)),
            "maybe_out": sorted(set.union(*out) - set.intersection(*out)),
            "protected": sorted(frozenset.intersection(*(reading.protected for reading in readings))),
            "showdown": not self.end and all(r.play_is_over and not r.finished for r in readings),
            "piles": [
                [{"card": card, "line": at} for at, player, card in laid if player == p]
                for p in range(len(self.header.players))
            ],
            "aside": [event.card for _, event in self.played if isinstance(event, Aside)],
            "unseen": {card: max(0, copies - face_up[card]) for card, copies in self.edition.copies.items()},
            "challengeable": [line for line, card in self.cards[-3:] if card.card in _CHALLENGEABLE][-1:],
            "to_show": self._to_show(readings, on_turn),
        }

    def _to_show(self, readings: list[Reading], on_turn: int | None) -> list[int]:
        """Who holds a card that the policeman has not seen."""
        checked, drew = set[int](), False
        for _, event in self.played:
            if isinstance(event, Hand):
                checked.add(event.player)
                drew |= event.player == on_turn and len(event.cards) == 2
            elif isinstance(event, Card):
                drew = False
                if event.card == "chancellor" or event.role == "discard" or self._follows_a_prince(event):
                    checked.discard(event.player)
        holding = {p for r in readings if not r.play_is_over for p in r.still_in}
        return sorted(p for p in holding if p not in checked or (p == on_turn and not drew))

    def _follows_a_prince(self, event: Card) -> bool:
        cards = [card for _, card in self.cards]
        return any(a.card == "prince" and b is event for a, b in pairwise(cards))

    def warning(self, line: int, hand: Hand) -> Phrase | None:
        since = [event for at, event in self.played if at > line and not isinstance(event, Draw | Hand)]
        cards = [event for event in since if isinstance(event, Card)]
        if not cards and len(hand.cards) == 2 and "countess" in hand.cards and {"king", "prince"} & set(hand.cards):
            chancellor = [
                card for _, card in self.cards[-1:] if (card.player, card.card) == (hand.player, "chancellor")
            ]
            return None if chancellor else Phrase("warning.countess")
        held = Counter(hand.cards) - Counter(card.card for card in cards if card.player == hand.player)
        if cards and held.total() == 1 and all(card.card not in ("king", "prince", "chancellor") for card in cards):
            last = cards[-1]
            if last.card == "guard" and last.target == hand.player and last.guess in held:
                return Phrase("warning.guard")
        return None
