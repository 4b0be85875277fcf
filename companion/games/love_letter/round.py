"""A round of Love Letter: it follows the readings, and answers every question about the round from them."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Self

from companion.core.errors import RefusalError
from companion.core.events import Answer, Aside, Card, Challenge, Draw, Event, Gap, Hand, Header, counts_for_nothing
from companion.core.now import Now, Phrase
from companion.core.verdict import Call, Ending, Explanation, Result, Round, Strain
from companion.games.love_letter import calls, challenges, desk, hands, hole_cards, now, reasons
from companion.games.love_letter.editions import Effect, edition_of
from companion.games.love_letter.knowledge import Knowledge
from companion.games.love_letter.outcomes import Outcome, open_outcomes, outcomes, played_out
from companion.games.love_letter.reading import Breach, Phase, Reading
from companion.games.love_letter.readings import FAR_FETCHED, MOST_WORK, Memo, Readings
from companion.games.love_letter.view import LetterDesk, LetterView, kind_shown

_WORK_PER_EVENT = 100
_KEPT = Effect.COUNTESS, Effect.MINISTER


class LetterRound(Round):
    def __init__(
        self, header: Header, seated: Sequence[int], last_winners: Sequence[int], work: float, memo: Memo
    ) -> None:
        super().__init__(header, seated, last_winners)
        self.edition, self._memo = edition_of(header), memo
        self._called: dict[int, set[Breach]] = {}
        """By its line, each breach that would explain a call."""
        self._known = Knowledge(self.edition, len(header.players), self.seated, int(min(work, MOST_WORK)), memo)
        self._proofs = calls.Proofs(self._known)
        self._nows: dict[object, Now] = {}

    @property
    def cards(self) -> list[tuple[int, Card]]:
        return self._known.cards

    @property
    def work_for_the_next(self) -> int:
        return max(0, self._known.all.work) + _WORK_PER_EVENT * self.length

    def dealt_again(self) -> Self:
        return type(self)(self.header, self.seated, self.last_winners, MOST_WORK, self._memo)

    def follow_again(self) -> None:
        self._nows = {}
        self._known.retell(challenges.as_told(self.played, self._called))

    def follow(self, line: int, event: Event) -> None:
        self._nows = {}
        if self._retells(line, event):
            earlier = {(breach.rule, breach.player, breach.line) for breach in self._known.breaches}
            self.follow_again()
            breaches = {b for b in self._known.breaches if (b.rule, b.player, b.line) not in earlier}
        else:
            breaches = self._known.follow(line, event)
        if breaches:
            self._called[line] = breaches
            self.calls.append(self._call(line, breaches))
        elif self.check and self.check.called and not (self.check.waiting or isinstance(event, Draw)):
            self.weigh_again(self.calls[-1])
        # The draws may have settled a round in which this card, if it opens no other, shows that play went on.
        self.in_doubt |= bool(self.openers) and self.openers[-1][0] == line and not self.is_settled
        if isinstance(event, Card):
            if len(self.cards) == 1 and not self._gaps and self._starts_out_of_turn(event):
                self.reminders.append((line, Phrase("reminder.starter", {"player": self._starters[0]})))
            names_itself = event.card == event.guess and self.edition.effect[event.card] == Effect.GUARD
            if names_itself and self.edition.naming_a_guard == "reminder":
                self.reminders.append((line, Phrase("reminder.guess")))

    def _retells(self, line: int, event: Event) -> bool:
        """Whether this event changes what was told of earlier ones."""
        if isinstance(event, Challenge):
            return [one for one in challenges.as_told(self.played, self._called) if one[0] < line] != self._known.told
        check = self.check if isinstance(event, Card) else None
        return bool(check and challenges.overtaken(self.played, self._called).get(check.made_at) == line)

    @property
    def _starters(self) -> list[int]:
        return [player for player in self.last_winners if player in self.seated]

    def _starts_out_of_turn(self, card: Card) -> bool:
        return bool(self._starters) and card.player not in self._starters

    @property
    def _gaps(self) -> list[tuple[int, int | None]]:
        return [(line, event.player) for line, event in self._known.told if isinstance(event, Gap)]

    def _call(self, line: int, breaches: set[Breach]) -> Call:
        call, shown = calls.call_for(self.edition, line, breaches, self.cards), self.hands
        call.doubt = "camera" if self.rests_on("camera", (Card, Aside)) else None
        call.owners = self._proofs.owners(breaches)
        behind = self._proofs.hands() or [at for at, hand in shown.items() if hand.player in call.owners]
        call.evidence, call.waits = sorted({*call.evidence, *behind}), any(shown[at].held for at in behind)
        # A table that was told of the hit has heard the lie for itself.
        denied = {breach.line for breach in breaches if breach.rule == "guard"}
        guards = [(at, card) for at, card in self.played if at in denied and isinstance(card, Card) and card.guess]
        call.announced = any(self._known.hit(at, guard) for at, guard in guards)
        return call

    def weigh_again(self, call: Call) -> None:
        alive = {breach for reading in self._known.all.possible for breach in reading.breaches} & self._called[
            call.line
        ]
        if call.ruling or not alive or not self.check or call.line < self.check.made_at:
            return
        # Once all have answered they are taken at their word, until a card shows one of them up.
        worded = {breach for breach in alive if breach.detail != "claim" or self.check.waiting} or alive
        narrowed = calls.call_for(self.edition, call.line, worded, self.cards)
        call.rule, call.players = narrowed.rule, narrowed.players
        call.reasons, call.rewind = narrowed.reasons, narrowed.rewind
        call.on_their_word = sorted({breach.player for breach in alive} - set(call.players))

    @property
    def public(self) -> Readings:
        """The readings of somebody who has seen no private check."""
        return self._known.seeing(())

    def public_before(self, line: int) -> Readings:
        """Here missed draws count against a reading, as the camera needs them to."""
        return self._known.afresh((), before=line)[0]

    def _readings(self, lines: Collection[int] = ()) -> list[Reading]:
        return self._known.believed(lines, ended=self.end is not None and not self._unshown)

    @property
    def _unshown(self) -> list[Reading]:
        """Those that lack only the showdown. A table that taps its cards in may well leave that out."""
        tapped = bool(self.cards) and self.cards[-1][1].source == "phone"
        return [r for r in self._known.all.believable() if r.play_is_over and not r.finished] if tapped else []

    def now(self, lines: Collection[int] = ()) -> Now:
        if self.in_doubt:
            return now.anything(self.seated)
        if (key := (frozenset(lines), self.end is None, self.answer is None)) not in self._nows:
            readings, over = self._readings(lines), bool(self.end or self.answer)
            last = max((line for line, _ in (*self.cards[-1:], *self._gaps)), default=0)
            expected = (
                [] if over else now.steps(self.edition, readings, self.seated, () if last else self._starters, last)
            )
            laid = [] if over or not self.cards or self.cards[-1][0] < last else self.cards
            found = now.now_of(self.edition, readings, expected, self.seated, laid, bool(self.hands))
            if self._is_contested and not self.answer:
                found = replace(found, out=(), maybe_out=sorted({*found.out, *found.maybe_out}))
            self._nows[key] = replace(
                found, more={**found.more, "verdict": None if self.end else self._known.verdict()}
            )
        return self._nows[key]

    @property
    def _is_contested(self) -> bool:
        return any(card.contested for _, card in self.cards)

    @property
    def _is_finished(self) -> bool:
        return all(reading.finished for reading in self._readings())

    @property
    def is_settled(self) -> bool:
        return self._is_finished and len(self._outcomes(self._readings())) == 1

    def could_be_over(self) -> bool:
        return bool(self.public.believable(finished=True))

    def _outcomes(self, readings: Sequence[Reading], unlaid: Sequence[Card] = ()) -> set[Outcome]:
        cards = [card for _, card in self.cards]
        open_sums = self.seated if any(card.unsure for card in cards) else [p for _, p in self._gaps if p is not None]
        return outcomes(self.edition, (r for r in readings if r.finished), [*cards, *unlaid], open_sums)

    def _played_out(self) -> tuple[list[Reading], list[Card]]:
        """For a table that has not laid its last cards."""
        return played_out(self.edition, self._known.all, self.seated) if self.hands else ([], [])

    def ending(self, before: Event | None = None) -> Ending | None:
        if self.answer:
            return Ending(self.answer.winners)
        if self._is_owed(before):
            return None
        finished, unlaid = [r for r in self._readings() if r.finished], list[Card]()
        if not finished:
            finished, unlaid = self._played_out()
        winners = [won for won, _ in self._outcomes(finished, unlaid)]
        winners += [tuple(reading.still_in) for reading in self._unshown if not unlaid]
        starters = tuple(sorted({player for won in winners for player in won})) if all(winners) else ()
        if not finished and winners:
            return Ending(starters, slip=Strain.UNSHOWN)
        # A loser who does not lay their card may as well be denying it.
        denied = any(card.role == "discard" for card in unlaid)
        return Ending(starters, Strain.BREACH if denied else Strain.UNLAID if unlaid else 0) if winners else None

    def _is_owed(self, event: Event | None) -> bool:
        return isinstance(event, Hand) and self.check is not None and event.player in self.check.waiting

    def strain(self, event: Event) -> int:
        if isinstance(event, Answer):
            # Whoever says who won means a round that was played to its end, and that those players could win.
            ending = self.ending()
            return 0 if ending and set(event.winners) <= set(ending.starters or self.seated) else Strain.UNFINISHED
        if isinstance(event, Aside | Hand) and self.cards and not self._is_owed(event) and self._is_finished:
            return Strain.BREACH
        if not isinstance(event, Card | Hand | Aside) or counts_for_nothing(event):
            return 0
        if not (after := self._known.all.then(event, line=self.last_line + 1)):
            return self._strain_of_showing(event) if isinstance(event, Card) else Strain.BREACH
        if after.cost // FAR_FETCHED > self._known.all.cost // FAR_FETCHED or (isinstance(event, Aside) and self.cards):
            return Strain.FAR_FETCHED
        first = isinstance(event, Card) and not self.cards and self._starts_out_of_turn(event)
        return Strain.WRONG_STARTER if first else 0

    def _strain_of_showing(self, card: Card) -> int:
        """The last one in may turn up a card that gives them away."""
        holds = self.is_settled and all(r.still_in == [card.player] and r.hands[card.player] for r in self._readings())
        if not holds or card.role or card.target is not None:
            return Strain.BREACH
        shown = card.model_copy(update={"role": "show"})
        rules = {breach.rule for breach in self._known.all.copy().follow(self.last_line + 1, shown)}
        if self._disputed(card.player) or ("countess" in rules and self.edition.effect[card.card] in _KEPT):
            return 0
        return Strain.SHOWN_UP if rules & {"guard", "baron"} else Strain.BREACH

    def _disputed(self, player: int) -> bool:
        """Whether they may still hold a card for which they overruled the camera."""
        said = [hand.cards[0] for hand in self.hands.values() if hand.disputed and hand.player == player]
        return any(r.hands[player] & self.edition.bit[card] for card in said for r in self._known.all.believable())

    def result(self) -> Result:
        if self.is_abandoned:
            return Result([])
        found = self._outcomes(self._known.all.believable(finished=True) if self.end else self._readings())
        if self.end:
            found = found | open_outcomes(self._unshown) if found else self._outcomes(*self._played_out())
        if self.answer:
            winners = tuple(sorted(set(self.answer.winners)))
            spies = {spy for won, spy in found if won == winners}
            found = {(winners, spies.pop() if len(spies) == 1 and self.answer.spy is None else self.answer.spy)}
        elif not (self.end or self._is_finished):
            return Result(None)
        to_show = [] if self.answer else sorted({p for won, _ in found for p in won if self._disputed(p)})
        contested = self._is_contested and not self.answer
        if len(found) == 1 and not (to_show or contested):
            [(winners, spy)] = found
            return Result(list(winners), Counter([*winners, *([] if spy is None else [spy])]))
        found = found or open_outcomes(self._known.all.believable())
        choices = [Answer(winners=winners, spy=spy) for winners, spy in sorted(found, key=str)]
        return Result(None, choices=choices or [Answer(winners=())], to_show=to_show)

    def explanation(self, result: Result) -> Explanation:
        if self.in_doubt or self._is_contested:
            return Explanation((), {"reason": None, "outs": []})
        won, readings = tuple(result.winners or ()), self._readings()
        finished = [reading for reading in readings if won in dict(self._outcomes([reading]))]
        # An answer, a misdeal or a heart that waits may not be what the cards say.
        explained = bool(finished) and result.winners is not None and not (self.is_abandoned or self._unshown)
        cards = [card for _, card in self.cards]
        unseen = bool(self._gaps) or any(card.unsure for card in cards)
        ended = explained or bool(result.choices)
        told_spy = self.answer.spy if self.answer else None
        return reasons.explain(self.edition, finished if explained else readings, cards, unseen, ended, told_spy)

    def _cards_seen(self) -> Counter[int]:
        return hands.cards_seen(self.edition, self._known.told, self.seated)

    def view(self) -> LetterView:
        laid = [(at, e.player, getattr(e, "card", None)) for at, e in self.played if isinstance(e, Card | Gap)]
        moment, seen, readings = self.now(), self._cards_seen(), self._readings()
        holding = {p for r in readings if not r.play_is_over for p in r.still_in} - {*moment.out, *moment.maybe_out}
        lost = {out.line for r in readings for out in r.outs if out.card}
        gone = [{out.player: out.line for out in r.outs} for r in readings]
        lost |= {at for at, card in self.cards if all(since.get(card.player, math.inf) <= at for since in gone)}
        return {
            "piles": [
                [{"card": card, "line": at} for at, player, card in laid if player == p]
                for p in range(len(self.header.players))
            ],
            "aside": [{"card": event.card, "line": at} for at, event in self.played if isinstance(event, Aside)],
            "kinds": [kind_shown(kind) for kind in self.edition.kinds],
            "unseen": self.unseen,
            "challengeable": challenges.challengeable(self.edition, self.cards, lost),
            "to_show": sorted(p for p in holding if seen[p] < 1 + (p == moment.turn)),
            "first_draw": not laid and moment.turn is None and set(seen.values()) == {1},
        }

    @property
    def unseen(self) -> dict[str, int]:
        face_up = Counter(event.card for _, event in self.played if isinstance(event, Card | Aside))
        return {card: max(0, copies - face_up[card]) for card, copies in self.edition.copies.items()}

    def holding(self) -> set[int]:
        return {p for reading in self._readings() for p in reading.still_in if reading.hands[p]}

    def hands_changed_by(self, event: Event) -> Collection[int]:
        return (event.player,) if isinstance(event, Card) else ()

    def completed(self, challenge: Challenge) -> Challenge:
        return challenges.completed(self.edition, self.played, challenge)

    def must_show(self, challenge: Challenge) -> list[int]:
        gone = {player for reading in self._readings() for player in reading.out}
        owing = self.holding() - gone - set(+self._cards_seen())
        holders = challenges.holders(self.edition, self._known.told, challenge.line)
        return [player for player in holders if player in owing]

    def may_be_over(self, lines: Collection[int]) -> bool:
        own = self._known.seeing(lines)
        finished = self.answer is not None or any(reading.finished for reading in self._readings(lines))
        return finished or bool(lines and played_out(self.edition, own, self.seated)[0])

    def check_slip(self, hand: Hand, insisted: bool, lines: Collection[int]) -> None:
        possible = self._known.seeing(lines).possible if insisted else self._readings(lines)
        sizes = hands.sizes(possible, hand.player, self.seated)
        if len(hand.cards) == 2 and 2 not in sizes and any(r.phase >= Phase.PRINCE for r in possible):
            raise RefusalError("hand.early")
        if len(hand.cards) not in sizes:
            raise RefusalError({0: "hand.none", 1: "hand.one"}.get(max(sizes), "hand.size"), count=max(sizes))
        if any(count > self.unseen[card] for card, count in Counter(hand.cards).items()):
            raise RefusalError("hand.copies")
        own = self._known.seeing([line for line in lines if self._known.hands[line].player == hand.player])
        breaches = own.copy().follow(self.last_line + 1, hand.model_copy(update={"tapped": None}))
        if not insisted and breaches and all(b.rule == "hand" and b.player == hand.player for b in breaches):
            raise RefusalError("hand.unlike")

    def known_hands(self, lines: Collection[int], before: float = math.inf) -> dict[int, list[str | None]]:
        readings = self._readings(lines) if before > self.last_line else self._known.seeing(lines, before).believable()
        return hands.known(self.edition, readings, self.seated)

    def desk(self, lines: Collection[int]) -> LetterDesk:
        held = self.known_hands(() if self.in_doubt else lines)
        ruled = bool(self.cards) and self.cards[-1][0] < self.public_lines[-1]
        step = desk.next_step(self.edition, self.now(lines), held, bool(self.cards), ruled)
        return {
            "hands": held,
            "step": desk.WAITS if self.in_doubt else step,
            "possible": desk.possible(self.unseen, held),
        }

    def warning(self, player: int, lines: Collection[int]) -> Phrase | None:
        named = self.edition.effect.get(self.now().more["played"]) == Effect.GUARD and self.cards[-1][1].guess
        if named and all(
            reading.loser == player for reading in self._known.seeing(lines).possible if reading.laid_as == "play"
        ):
            return Phrase("warning.guard")
        held = self.known_hands(lines)[player] if not self.in_doubt else ()
        key = "warning.minister" if self.edition.has_a_minister else "warning.countess"
        return Phrase(key) if hands.clashes(self.edition, held) else None

    def owes(self, player: int, lines: Collection[int]) -> str | None:
        moment = self.now(lines)
        draws = moment.turn == player and (bool(self.cards) or player in self._starters)
        if any(player in reading.out for reading in self._readings()):
            return None
        return hole_cards.owed(self._known, moment, player, lines, draws)

    def passed(self, player: int, card: str, lines: Collection[int]) -> Hand | None:
        hand, may_be_over = Hand(player=player, cards=(card,), held=True), self.may_be_over(lines)
        in_play = may_be_over or player not in self.now().out
        return hand if in_play and hole_cards.is_news(self._known, hand, lines, may_be_over) else None
