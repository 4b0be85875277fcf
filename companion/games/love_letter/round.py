"""A round of Love Letter: its calls, its winner and what the table may know."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from companion.core.errors import RefusalError
from companion.core.events import Answer, Aside, Card, Challenge, Draw, Event, Gap, Hand, Header
from companion.core.verdict import Call, Explanation, Phrase, Result, Round
from companion.games.love_letter import desk, hands, reasons
from companion.games.love_letter.editions import edition_of
from companion.games.love_letter.reading import NOBODY, WITNESSED, Breach, Phase, Reading
from companion.games.love_letter.readings import Readings

_RULE_ORDER = ("count", "countess", "turn", "target", "guess", "guard", "baron", "hand")
_Outcome = tuple[tuple[int, ...], int | None]
"""The winners, and who gets the Spy's heart."""


class LetterRound(Round):
    def __init__(self, header: Header, seated: Sequence[int], last_winners: Sequence[int]) -> None:
        super().__init__(header, seated, last_winners)
        self.edition = edition_of(header)
        self._called: dict[int, set[Breach]] = {}
        """By its line, each breach that would explain a call."""
        self.follow_again()

    def _dealt(self) -> Readings:
        return Readings(self.edition, len(self.header.players), self.seated)

    def _readings(self, seeing: Collection[int], before: float = math.inf) -> tuple[Readings, set[Breach]]:
        """The round followed from its start with the hands at those lines, and every breach that it proved."""
        readings, breaches = self._dealt(), set[Breach]()
        for line, event in self.as_told():
            if line < before and (line in seeing or not isinstance(event, Hand)):
                breaches |= readings.follow(line, event)
        return readings, breaches

    def _knowing(self, lines: Collection[int], before: float = math.inf) -> list[Reading]:
        everything = before == math.inf and self.hands.keys() <= set(lines)
        return (self._all if everything else self._readings(lines, before)[0]).believable()

    def as_told(self) -> list[tuple[int, Event]]:
        """What was played, with what challenges have since said of it."""
        told: dict[int, dict[str, Any]] = {}
        for at, event in self.played:
            if isinstance(event, Challenge):
                told.setdefault(event.line, {}).update(event.model_dump(include={"target", "guess"}, exclude_none=True))
                for line, _ in self._answer_to(event.line, at) if event.out is not None else ():
                    told.setdefault(line, {})["role"] = "discard" if event.out else "play"
        early = self._overtaken()
        events = [(at, event) for at, event in self.played if at not in early]
        return [(at, e.model_copy(update=told[at]) if at in told and isinstance(e, Card) else e) for at, e in events]

    def _overtaken(self) -> dict[int, int]:
        """Challenges that a card followed at once, with its line. Its player may only have been slow to go out."""
        events = [(at, event) for at, event in self.played if not isinstance(event, Draw)]
        pairs = [
            (at, then) for (at, e), (then, f) in pairwise(events) if isinstance(e, Challenge) and isinstance(f, Card)
        ]
        return {at: then for at, then in pairs if at not in self._called}

    def _answer_to(self, line: int, before: float = math.inf) -> list[tuple[int, Card]]:
        """The next card, if there is one."""
        return [(at, card) for at, card in self.cards if line < at < before][:1]

    def follow_again(self) -> None:
        self._all, self._breaches = self._readings(self.hands)
        self._public: Readings | None = None
        self._wary: Readings | None = None
        self._told = self._cards_as_told()

    def _cards_as_told(self) -> list[Card]:
        return [event for _, event in self.as_told() if isinstance(event, Card)]

    @property
    def public(self) -> Readings:
        """The readings of somebody who has seen no private check."""
        if not self.hands:
            return self._all
        self._public = self._public or self._readings(())[0]
        return self._public

    def public_before(self, line: int) -> Readings:
        return self._readings((), before=line)[0]

    def follow(self, line: int, event: Event) -> None:
        self._told += [event] if isinstance(event, Card) else []
        retold = isinstance(event, Challenge) and self._cards_as_told() != self._told
        if retold or (self.check and self._overtaken().get(self.check.made_at) == line):
            known = {(breach.rule, breach.player, breach.line) for breach in self._breaches}
            self.follow_again()
            breaches = {b for b in self._breaches if (b.rule, b.player, b.line) not in known}
        else:
            breaches = self._all.follow(line, event)
            self._breaches |= breaches
            for readings in () if isinstance(event, Hand) else filter(None, (self._public, self._wary)):
                readings.follow(line, event)
        if breaches:
            self._called[line] = breaches
            self.calls.append(replace(self._call(line, breaches), owners=self._owners(breaches)))
        elif self.check and self.check.called and not self.check.waiting:
            self.weigh_again(self.calls[-1])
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

    @property
    def _owners_in_doubt(self) -> bool:
        return any(card.unsure for _, card in self.cards)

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

    def _owners(self, breaches: set[Breach]) -> list[int]:
        """The players without whose camera's readings these breaches would not be proved."""
        shown, owners = self.hands, []
        for player in sorted({hand.player for hand in shown.values() if hand.source == "camera"}):
            others = [line for line, hand in shown.items() if (hand.player, hand.source) != (player, "camera")]
            owners += [] if breaches & self._readings(others)[1] else [player]
        return owners

    def _reason(self, breach: Breach) -> Phrase:
        blanks: dict[str, Any] = {k: p for k, p in (("player", breach.player), ("other", breach.other)) if p != NOBODY}
        if breach.detail in self.edition.copies:
            blanks |= {"card": breach.detail, "copies": self.edition.copies[breach.detail]}
            return Phrase(f"call.{breach.rule}", blanks)
        detail = breach.detail or ("hidden" if breach.rule == "count" else "")
        return Phrase(f"call.{breach.rule}.{detail}".rstrip("."), blanks)

    def weigh_again(self, call: Call) -> None:
        alive = {breach for reading in self._all.possible for breach in reading.breaches} & self._called[call.line]
        if call.ruling or not alive or not self.check or call.line < self.check.made_at:
            return
        # Once all have answered they are taken at their word, until a card shows one of them up.
        worded = {breach for breach in alive if breach.detail != "claim" or self.check.waiting} or alive
        narrowed = self._call(call.line, worded)
        call.rule, call.players, call.reasons, call.rewind = (
            narrowed.rule,
            narrowed.players,
            narrowed.reasons,
            narrowed.rewind,
        )
        call.on_their_word = sorted({breach.player for breach in alive} - set(call.players))

    def holding(self) -> set[int]:
        return {p for reading in self.public.believable() for p in reading.still_in if reading.hands[p]}

    def hands_changed_by(self, event: Event) -> Collection[int]:
        return (event.player,) if isinstance(event, Card) else ()

    def completed(self, challenge: Challenge) -> Challenge:
        """Whoever doubts a Baron after its target has laid a card, with no draw seen, doubts that they lost."""
        play, laid = dict(self.cards).get(challenge.line), self._answer_to(challenge.line)
        if challenge.out is not None or not (play and play.card == "baron" and laid):
            return challenge
        drew = any(isinstance(event, Draw) and challenge.line < at < laid[0][0] for at, event in self.played)
        target = play.target if challenge.target is None else challenge.target
        return challenge.model_copy(update={"out": True}) if laid[0][1].player == target and not drew else challenge

    def must_show(self, challenge: Challenge) -> list[int]:
        play = dict(self.as_told()).get(challenge.line)
        if not isinstance(play, Card):
            return []
        # After a King, the card that its player kept is in the target's hand.
        holders: list[int | None] = [play.player] * (play.card in ("prince", "baron"))
        holders += [play.target] * (play.card != "prince")
        owing = self.holding() - set(+hands.cards_seen(self.as_told(), self.seated))
        return [p for p in dict.fromkeys(play.player if p is None else p for p in holders) if p in owing]

    def check_slip(self, hand: Hand, insisted: bool) -> None:
        sizes = hands.sizes(self._all.possible, hand.player, self.seated)
        if len(hand.cards) not in sizes:
            raise RefusalError({0: "hand.none", 1: "hand.one"}.get(max(sizes), "hand.size"), count=max(sizes))
        if any(count > self.unseen[card] for card, count in Counter(hand.cards).items()):
            raise RefusalError("hand.copies")
        own = [line for line, earlier in self.hands.items() if earlier.player == hand.player]
        breaches = self._readings(own)[0].follow(self.last_line + 1, hand.model_copy(update={"tapped": None}))
        if not insisted and breaches and all(b.rule == "hand" and b.player == hand.player for b in breaches):
            raise RefusalError("hand.unlike")

    def next_deal(self, event: Event) -> list[int] | None:
        if isinstance(event, Hand):
            return None if self.check and event.player in self.check.waiting else []
        if not isinstance(event, Card):
            return [] if isinstance(event, Aside) else None
        if event.role in ("discard", "show") or self._all.then(event):
            return None
        # The winner starts, so that their first card looks as if they were showing the old one.
        for line, last in self.cards[-1:]:
            spare = last.role is None and last.player != event.player and line > max(self.public_lines[:-1], default=0)
            if spare and all(reading.finished for reading in self.public_before(line).believable()):
                opened = self._dealt().then(last)
                return [line] if opened and opened.then(event) else []
        return []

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
        # A card that went unseen, or whose owner is in doubt, leaves the sums open.
        open_sum = self.edition.ties != "all" and (self._owners_in_doubt or any(p in level for _, p in self._gaps))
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

    def _shown_readings(self) -> list[Reading]:
        """A draw that was seen counts. One that was not may have been missed, and must not put anybody out."""
        if self.end:
            return self.public.believable(finished=True) or self.public.believable()
        if self._wary is None:
            self._wary = Readings(self.edition, len(self.header.players), self.seated, missed_draw=0)
            for line, event in self.as_told():
                if not isinstance(event, Hand):
                    self._wary.follow(line, event)
        return self._wary.believable()

    def view(self) -> dict[str, Any]:
        readings = self._shown_readings()
        at_rest = [reading for reading in readings if reading.phase < Phase.PRINCE]
        turn = {p for r in at_rest if not r.play_is_over and not self.end for p in r.on_turn(self.seated)}
        if not self.cards:
            turn = turn & set(self.last_winners) or turn
        out = [{player for player in self.seated if player in reading.out} for reading in readings]
        laid = [(at, e.player, getattr(e, "card", None)) for at, e in self.played if isinstance(e, Card | Gap)]
        on_turn, seen = min(turn) if len(turn) == 1 else None, hands.cards_seen(self.as_told(), self.seated)
        holding = {p for r in readings if not r.play_is_over for p in r.still_in}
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
            "aside": [{"card": event.card, "line": at} for at, event in self.played if isinstance(event, Aside)],
            "pile": min(reading.pile for reading in readings),
            "lays": desk.victim(readings),
            "may_be_over": self.could_be_over(),
            "unseen": self.unseen,
            "challengeable": hands.challengeable(self.cards),
            "to_show": sorted(p for p in holding if seen[p] < 1 + (p == on_turn)),
            "first_draw": not laid and on_turn is None and set(seen.values()) == {1},
            "aim": self._aim(),
            "verdict": self._verdict(),
        }

    @property
    def unseen(self) -> dict[str, int]:
        face_up = Counter(event.card for _, event in self.played if isinstance(event, Card | Aside))
        return {card: max(0, copies - face_up[card]) for card, copies in self.edition.copies.items()}

    def _last_play(self) -> tuple[int, Card] | None:
        told = [(line, event) for line, event in self.as_told() if isinstance(event, Card)]
        return told[-1] if told and not self.end and told[-1][1].role in (None, "play") else None

    def _aim(self) -> dict[str, Any] | None:
        if not (last := self._last_play()) or last[1].card not in ("guard", "king", "baron"):
            return None
        # It may only have been laid on going out, or for a Prince.
        before = self.public_before(last[0])
        if not before.then(last[1].model_copy(update={"role": "play"})):
            return None
        asked = desk.aim(last[1], before.believable(), bool(self.hands))
        return asked and asked | {"line": last[0]}

    def _verdict(self) -> dict[str, Any] | None:
        """Whether the Guard that has just been played hit, where the referee had seen the card."""
        if not (last := self._last_play()) or last[0] not in self.guesses() or (target := last[1].target) is None:
            return None
        held = self.known_hands(self.hands, before=last[0]).get(target, ())[:1]
        if not held or held[0] is None or target not in desk.open_to(self._knowing((), last[0]), last[1].player):
            return None
        return {"line": last[0], "target": target, "guess": last[1].guess, "hit": held[0] == last[1].guess}

    def guesses(self) -> dict[int, Card]:
        return {line: e for line, e in self.as_told() if isinstance(e, Card) and e.card == "guard" and e.guess}

    def explanation(self, result: Result) -> Explanation:
        won = tuple(result.winners or ())
        finished = [r for r in self.public.believable(finished=True) if won in dict(self._outcomes(r))]
        # An answer, a misdeal or a heart that waits may not be what the cards say.
        explained = bool(finished) and result.winners is not None and not (self.end and self.end.abandoned)
        readings = finished if explained else self.public.believable(finished=True) if self.end else []
        ended = explained or bool(result.choices)
        return reasons.explain(
            self.edition,
            readings or self.public.believable(),
            self._told,
            bool(self._gaps) or self._owners_in_doubt,
            ended,
        )

    def known_hands(self, lines: Collection[int], before: float = math.inf) -> dict[int, list[str | None]]:
        return desk.known_hands(self.edition, self._knowing(lines, before), self.seated)

    def _turn(self, readings: Sequence[Reading]) -> list[int]:
        """Who may play next, the likeliest first."""
        may = desk.on_turn(readings, self.seated)
        return sorted((p for p in self.seated if p in may), key=lambda player: player not in self.last_winners)

    def desk(self, lines: Collection[int]) -> dict[str, Any]:
        readings = self._knowing(lines)
        held = desk.known_hands(self.edition, readings, self.seated)
        step = desk.next_step(held, readings, self._turn(readings))
        dealt = step["kind"] == "holds" and not self.cards
        return {"hands": held, "step": step | {"dealt": dealt}, "possible": desk.possible(self.unseen, held)}

    def warning(self, player: int, lines: Collection[int]) -> Phrase | None:
        readings = self._knowing(lines)
        if player == desk.victim(readings) and all(reading.phase == Phase.GUARD for reading in readings):
            return Phrase("warning.guard")
        choosing = any(reading.phase == Phase.CHANCELLOR for reading in readings)
        held = desk.known_hands(self.edition, readings, self.seated)[player]
        return Phrase("warning.countess") if desk.must_play_the_countess(held) and not choosing else None

    def owes_a_card(self, player: int) -> bool:
        readings = self._all.believable()
        held, turn = self.known_hands(self.hands).get(player, []), self._turn(readings)
        if any(player in reading.out for reading in readings) or all(reading.play_is_over for reading in readings):
            return False
        to_draw = turn[:1] == [player] and (len(turn) == 1 or player in self.last_winners) and len(held) < 2
        return None in held or (to_draw and all(reading.phase < Phase.PRINCE for reading in readings))

    def passed(self, player: int, card: str) -> Hand | None:
        readings, held = self._all.believable(), self.known_hands(self.hands).get(player, [])
        if not held or all(player in reading.out or reading.play_is_over for reading in readings):
            return None
        turn, seen = self._turn(readings), all(reading.hands[player] & WITNESSED for reading in readings)
        to_draw = player in turn and (bool(self.cards) or player in self.last_winners)
        if (len(held) > 2 and None not in held) or (seen and held == [None] and not to_draw):
            return Hand(player=player, cards=(card,))  # Which one they kept, or were given.
        twin = to_draw and held == [card] and self.unseen[card] > 1
        return (
            None if card in held and None not in held and not twin else Hand(player=player, cards=(card,), drawn=True)
        )
