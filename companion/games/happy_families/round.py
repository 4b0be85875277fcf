"""A round of Happy Families: families laid, asks told, calls and the winner."""

import math
from collections.abc import Collection, Sequence
from typing import Self

from companion.core.errors import IllegalEventError, RefusalError
from companion.core.events import (
    Answer,
    Ask,
    Challenge,
    Event,
    Family,
    Gap,
    Hand,
    Header,
    PileEmpty,
    Ruling,
    counts_for_nothing,
)
from companion.core.now import Doubt, Now, Phrase, Step
from companion.core.verdict import Call, Ending, Explanation, Result, Round, Strain
from companion.games.happy_families.deal import MOST_WORK, Blame, Budget
from companion.games.happy_families.hands import Hands
from companion.games.happy_families.options import Deal, deal_of
from companion.games.happy_families.turns import Turns
from companion.games.happy_families.view import FamilyNow, FamilyView

_RULE_ORDER = ("turn", "family", "ask", "denial")
_WORK_TO_FOLLOW, _WORK_PER_EVENT = 100, 2000
_A_ROUND = 60.0
"""Seconds after the pile ran out in which no new round can have got as far as a family."""


def family_of(card: str) -> str:
    return card.partition("/")[0]


class FamilyRound(Round):
    def __init__(self, header: Header, seated: Sequence[int], last_winners: Sequence[int], work: float) -> None:
        super().__init__(header, seated, last_winners)
        self.families, self.members = header.families or 7, header.members or 6
        self._deal, self._refill = (
            deal_of(header, self.families * self.members, len(seated)),
            header.option("refill", 1),
        )
        self._names: dict[str, list[str]] = {}
        self._budget = Budget(int(min(work, MOST_WORK)))
        self.follow_again()

    @property
    def work_for_the_next(self) -> int:
        return max(0, self._budget.work) + _WORK_PER_EVENT * self.length

    def dealt_again(self) -> Self:
        return type(self)(self.header, self.seated, self.last_winners, MOST_WORK)

    def follow_again(self) -> None:
        self.down: dict[str, tuple[int, Family]] = {}
        self._hands = self._new_hands(self._deal)
        self._turns = Turns(self.seated, self._deal, self._refill, self.header.option("next") == "asked")
        self._to_the_last = self.header.rules == "last-family" or self._hands.pile == 0
        self._told = self._played_on = False
        self._missed: tuple[int, Ask, int] | None = None
        self._last_draw: tuple[int, Event] | None = None
        """The event that emptied the pile, until it is known whether that card completed a family."""
        self._emptied_at = 0.0
        self._last_ask: tuple[int, Ask] | None = None
        calls, reminders = list(self.calls), list(self.reminders)
        for line, event in self.played:
            self.follow(line, event)
        self.calls, self.reminders = calls, reminders

    def forget(self) -> None:
        if self._budget.work >= 0:  # After that, no hand is judged anyway.
            self.follow_again()

    def _new_hands(self, deal: Deal | None) -> Hands:
        return Hands(self.seated, self.families, self.members, deal, self._budget)

    def _family_number(self, family: str) -> int:
        if family not in self._names and len(self._names) == self.families:
            raise IllegalEventError("extra_family", name=repr(family), most=self.families)
        self._names.setdefault(family, [])
        return list(self._names).index(family) * self.members

    def _number(self, card: str) -> int:
        first, names = self._family_number(family_of(card)), self._names[family_of(card)]
        if card not in names:
            if len(names) == self.members:
                raise IllegalEventError("extra_member", name=repr(card), most=self.members)
            names.append(card)
        return first + names.index(card)

    def follow(self, line: int, event: Event) -> None:
        self._hands.line, had_a_pile = line, not self.pile_is_empty
        calls = len(self.calls)
        self._budget.work -= _WORK_TO_FOLLOW
        self._follow(line, event)
        if self._budget.work < 0:
            del self.calls[calls:]
        if isinstance(event, Ask | Family) or (isinstance(event, PileEmpty) and event.settled):
            self._last_draw = None
            self._played_on |= getattr(event, "opens", None) is False
        if had_a_pile and self.pile_is_empty:
            self._emptied_at = event.t or 0
            self._last_draw = None if isinstance(event, PileEmpty) and event.settled else (line, event)

    def _follow(self, line: int, event: Event) -> None:
        if isinstance(event, Ask):
            self._ask(line, event)
            self._last_ask = line, event
        elif isinstance(event, Family):
            self._lay(line, event)
        elif isinstance(event, Hand):
            self._show(line, event)
        elif isinstance(event, PileEmpty):
            if self._told and self._turns.pile:
                self._lose_track()
            self._turns.pile = 0
        elif isinstance(event, Gap | Ruling):
            self._lose_track()
            if isinstance(event, Ruling) and event.player is not None:
                self._turns.out.add(event.player)

    def _lose_track(self) -> None:
        self._turns.lose_track()
        self._forget_hands()

    def _forget_hands(self) -> None:
        self._hands, self._missed, line = self._new_hands(None), None, self._hands.line
        for family, (at, laid) in self.down.items():
            self._hands.line = at
            self._hands.put_down(laid.player, self._family_number(family))
        self._hands.line = line

    def _ask(self, line: int, ask: Ask) -> None:
        card, hands = self._number(ask.card), self._hands
        self._told, self._played_on = True, self._turns.pile == 0
        if self._missed and self._turns.was_lucky(ask.player):
            at, missed, place = self._missed
            hands.drew(missed.player, place, self._number(missed.card), True, Blame("ask", missed.player, at))
            if hands.explanations() != []:
                # The draw cannot have been lucky after all, so the turn had passed.
                self._turns.pass_on()
                self._forget_hands()
                hands = self._hands
        self._missed = None
        if not self._turns.may_ask(ask.player):
            earlier = self._last_ask[:1] if self._last_ask else ()
            reason = Phrase("call.turn.ask", {"player": ask.player})
            self.calls.append(Call("turn", [ask.player], line, [reason], [*earlier, line], line, self._doubt()))
        pile_ran_out = self._turns.pile == 0
        self._turns.asked(ask)
        if not pile_ran_out:
            hands.refill(ask.player, self._refill)
        word = Blame("ask", ask.player, line)
        hands.asks_for(ask.player, card, word)
        if ask.given:
            self._judge(
                line
            )  # First, since a card that could not be handed over would hide what was wrong with the ask.
            if self._hands.counted:
                self._hands.refill(ask.target, self._refill)
            self._hands.hands_over(ask.target, ask.player, card)
        else:
            hands.holds(ask.target, card, False, Blame("denial", ask.target, line))
            place = 0 if pile_ran_out else hands.draw(ask.player)
            if ask.lucky is None:
                self._missed = line, ask, place
            else:
                hands.drew(ask.player, place, card, ask.lucky, word)
        self._judge(line)

    def _lay(self, line: int, laid: Family) -> None:
        first = self._family_number(laid.family)
        seen = {self._number(card) for card in laid.cards or () if family_of(card) == laid.family}
        strangers = [card for card in laid.cards or () if family_of(card) != laid.family]
        blanks, evidence = {"player": laid.player, "family": laid.family}, [line]
        doubt = "camera" if laid.source == "camera" and line > self.confirmed_to else None
        if laid.family in self.down:
            reason, evidence = Phrase("call.family.down", blanks), [self.down[laid.family][0], line]
        elif strangers:
            reason = Phrase("call.family.stranger", {**blanks, "card": strangers[0]})
        elif len(seen) < len(laid.cards or ()):
            reason = Phrase("call.family.twice", blanks)
        else:
            word = Blame("family", laid.player, line)
            if self._told and self._refill >= self.members and not self.pile_is_empty:  # It may have been drawn whole.
                self._hands.refill(laid.player, self._refill)
                self._turns.refill(laid.player)
            for card in self._hands.family(first):
                self._hands.holds(laid.player, card, True, None if card in seen else word)
            if self._judge(line) != "family":
                self._remind_if_late(line, laid)
                if self._missed and family_of(self._missed[1].card) == laid.family:
                    self._missed = None
                self._hands.put_down(laid.player, first)
                self._turns.laid(laid.player, self.members)
                self.down[laid.family] = line, laid
            return
        self.calls.append(Call("family", [laid.player], line, [reason], evidence, line, doubt))

    def _remind_if_late(self, line: int, laid: Family) -> None:
        if self._turns.counted and self._last_ask and self._last_ask[1].player != laid.player:
            self.reminders.append((line, Phrase("reminder.late", {"player": laid.player})))

    def _show(self, line: int, hand: Hand) -> None:
        cards = {self._number(card) for card in hand.cards}
        if cards and self._turns.may_ask(hand.player) and not self.pile_is_empty:
            self._hands.refill(hand.player, self._refill)
        whole = not self._hands.counted or len(cards) == self._hands.sizes[hand.player] + self._hands.leeway
        self._hands.shows(hand.player, cards, whole, Blame("claim", hand.player, line) if hand.tapped else None)
        self._judge(line)

    def is_whole(self, hand: Hand) -> bool:
        size = self._hands.sizes[hand.player]
        sizes = {size, size + self._hands.leeway, min(self._refill, self._hands.pile) if size == 0 else size}
        return not self._hands.counted or len(set(hand.cards)) in sizes

    def check_slip(self, hand: Hand, insisted: bool, lines: Collection[int]) -> None:
        if any(family_of(card) in self.down for card in hand.cards):
            raise RefusalError("hand.copies")
        if insisted or not self._told:
            return
        own = self.seen_with(lines)
        whole, size = own.is_whole(hand), own._hands.sizes[hand.player]
        own.take(self.last_line + 1, hand)
        # Part of a hand is enough if it shows a lie.
        if not (whole or any(call.line > self.last_line for call in own.calls)):
            raise RefusalError("hand.count", count=size)

    def holding(self) -> set[int]:
        return set(self.seated) - self._turns.out

    @property
    def is_settled(self) -> bool:
        return len(self.down) == self.families

    @property
    def may_have_ended(self) -> bool:
        return self.could_be_over() or self.answer is not None

    def ending(self, before: Event | None = None) -> Ending | None:
        soon = isinstance(before, Family | PileEmpty) and (before.t or 0) - self._emptied_at < _A_ROUND
        return Ending() if self.is_settled or (self.result().winners is not None and not soon) else None

    def strain(self, event: Event) -> int | None:
        if counts_for_nothing(event):
            return 0
        cards = (event.card,) if isinstance(event, Ask) else event.cards if isinstance(event, Hand) else ()
        families = [event.family] if isinstance(event, Family) else map(family_of, cards)
        return Strain.BREACH if any(family in self.down for family in families) else None

    def check_repeat(self, event: Event) -> None:
        if not (isinstance(event, Family) and event.family in self.down):
            return
        same_player = self.down[event.family][1].player == event.player
        if self.is_settled:
            # The next family is the next round's, unless it is the very last one again.
            if same_player and event.family == next(reversed(self.down)):
                raise RefusalError("family_down.over")
        elif self.ending():
            raise RefusalError("family_down.over")
        elif not event.cards:
            raise RefusalError("family_down")

    def _judge(self, line: int) -> str | None:
        """Make the call that the facts now prove, if any, and return its rule."""
        blames = self._hands.explanations()
        if blames == [] or self._budget.work < 0:
            return None
        if blames is None or not self._told:
            self._forget_hands()  # No lie explains it, so something went untold.
            return None
        # A family lies face up for all to see: it is doubted only if nothing else explains the events.
        spoken = [blame for blame in blames if blame.rule in ("ask", "denial")]
        blames = spoken + [blame for blame in blames if blame.rule == "claim"] if spoken else blames
        blames = [blame for blame in blames if blame.rule != "family" or blame.line == line] or blames
        proof = self._hands.proof()
        self._hands.forgive(blames)
        ranked = sorted(blames, key=lambda b: ((*_RULE_ORDER, "claim").index(b.rule), -b.line))
        first_of: dict[int, Blame] = {}
        for blame in ranked:
            first_of.setdefault(blame.player, blame)
        events = dict(self.played)
        reasons = [self._reason(blame, events[blame.line]) for blame in first_of.values()]
        rule = ranked[0].rule if ranked[0].rule in _RULE_ORDER else "denial"
        evidence = sorted(
            {line, *(blame.line for blame in first_of.values()), *(proof if self._budget.work > 0 else ())}
        )
        # Of the words that may be the lie, the latest: no more is taken back than must be.
        fault = max(blame.line for blame in first_of.values())
        self.calls.append(Call(rule, sorted(first_of), line, reasons, evidence, line, self._doubt(), fault))
        return rule

    @staticmethod
    def _reason(blame: Blame, event: Event) -> Phrase:
        if isinstance(event, Ask):
            return Phrase(f"call.{blame.rule}", {"player": blame.player, "other": event.player, "card": event.card})
        if isinstance(event, Family):
            return Phrase("call.family.unheld", {"player": blame.player, "family": event.family})
        return Phrase("call.hand.claim", {"player": blame.player})

    def _doubt(self) -> str | None:
        return "asks" if self.rests_on("phone", (Ask,)) else "camera" if self.rests_on("camera", (Family,)) else None

    def must_show(self, challenge: Challenge) -> list[int]:
        ask = dict(self.played).get(challenge.line)
        return [ask.target if challenge.target is None else challenge.target] if isinstance(ask, Ask) else []

    @property
    def pile_is_empty(self) -> bool:
        return self._turns.pile == 0

    def tally(self) -> list[int]:
        return [sum(laid.player == p for _, laid in self.down.values()) for p in range(len(self.header.players))]

    @property
    def scores_as_it_goes(self) -> bool:
        return not (self.header.option("score") == "rounds" or self.header.option("score_only"))

    def result(self) -> Result:
        return self._result(self.tally(), self.families - len(self.down))

    def results_to_come(self) -> list[Result]:
        if not self._last_draw or self._to_the_last or self.end or self.answer or len(self.down) == self.families:
            return []
        drawn, tally, left = self._last_draw[1], self.tally(), self.families - len(self.down) - 1
        may_lay = isinstance(drawn, Ask) and self._turns.holds_at_least(drawn.player, self.members)
        players = [drawn.player] * may_lay if isinstance(drawn, Ask) else self.holding()
        return [self._result([count + (p == player) for p, count in enumerate(tally)], left) for player in players]

    def _result(self, tally: list[int], left: int) -> Result:
        if self.is_abandoned:
            return Result([], tally=tally)
        counts = {player: tally[player] for player in self.seated if player not in self._turns.out}
        best = max(counts.values(), default=0)
        winners: list[int] | None = [player for player, count in counts.items() if count == best > 0]
        in_reach = [player for player, count in counts.items() if count + left >= best]
        choices: list[Answer] = []
        if self.answer:
            winners = sorted(set(self.answer.winners))
        elif left and self.end and (self._to_the_last or self.header.option("score_only")) and len(in_reach) > 1:
            winners, choices = None, [Answer(winners=(player,)) for player in in_reach]
        elif left and not self.end and (self._to_the_last or not self.pile_is_empty or self._played_on):
            winners = None
        return Result(winners, counts if self.scores_as_it_goes else dict.fromkeys(winners or (), 1), choices, tally)

    def explanation(self, result: Result) -> Explanation:
        winners, tally = result.winners or [], self.tally()
        others = max((tally[p] for p in self.seated if p not in winners and p not in self._turns.out), default=0)
        why = [Phrase("why.ruling", {"player": player}) for player in sorted(self._turns.out)]
        outs = len(why)
        if winners and not self.answer:
            blanks = {"player": winners[0], "higher": tally[winners[0]], "lower": others}
            why.append(Phrase("why.families" if len(winners) == 1 else "why.families.tie", blanks))
        return Explanation(why, decisive=why[outs:])

    def known_hands(self, lines: Collection[int], before: float = math.inf) -> dict[int, list[str]]:
        holders: dict[str, int] = {}
        for line, event in (one for one in self.played if one[0] < before):
            if isinstance(event, Hand) and line in lines:
                holders |= dict.fromkeys(event.cards, event.player)
            elif isinstance(event, Ask) and (event.given or event.lucky):
                holders[event.card] = event.player
            elif isinstance(event, Gap):
                holders = {}
        down = {family for family, (line, _) in self.down.items() if line < before}
        return {p: sorted(c for c in holders if holders[c] == p and family_of(c) not in down) for p in self.seated}

    def could_be_over(self) -> bool:
        return len(self.down) == self.families or (self.pile_is_empty and not self._to_the_last)

    def now(self, lines: Collection[int] = ()) -> Now:
        over, doubts = bool(self.end) or self.result().winners is not None, []
        known = self._told and not self.in_doubt
        askers = self._turns.next() if known else [player for player in self.seated if player in self.holding()]
        if self._last_draw and self.results_to_come():
            line, drawn = self._last_draw
            settled = PileEmpty(t=drawn.t, source="phone", settled=True)
            events = (drawn, settled) if isinstance(drawn, Ask) else (drawn.model_copy(update={"settled": True}),)
            doubts.append(Doubt(line, Phrase("doubt.last_card"), {"no": events}, pressing=False))
        more: FamilyNow = {
            "over": over and not self.in_doubt,
            "pile": self._turns.pile if known else None,
            "may_be_asked": sorted(self.holding()),
            "must_draw": [player for player in askers if known and self._turns.must_draw(player)],
            "lucky": self._turns.unsure if known else None,
        }
        expected = [] if more["over"] else [Step(player, "ask") for player in askers]
        return Now(sorted(self._turns.out), (), expected, doubts, more)

    def view(self) -> FamilyView:
        told = [line for line, event in self.played if isinstance(event, Ask | PileEmpty)]
        return {
            "down": {
                family: {
                    "player": laid.player,
                    "checked": len(laid.cards or ()) == self.members,
                    "seen": laid.source == "camera",
                    "line": line,
                }
                for family, (line, laid) in self.down.items()
            },
            "standing": [*told, *(line for line, _ in self.down.values())],
            "dealt": self._deal.each if self._deal.pile else None,
            "pile_empty": self.pile_is_empty,
            "provisional": self.pile_is_empty and not self.end and len(self.down) < self.families,
            "challengeable": self._last_ask[:1] if self._last_ask else [],
            "to_show": [],
            "first_draw": False,
        }
