"""A whole match: rounds, scores and the winners."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from companion.core.errors import IllegalEventError
from companion.core.events import (
    IMPLIED,
    UNANNOUNCED,
    Adjust,
    Answer,
    Deal,
    Draw,
    End,
    Event,
    Header,
    Reference,
    players_in,
)
from companion.core.now import Phrase
from companion.core.verdict import Result, Round, Rules

CHECK_LEVELS = ("table", "spot", "full")


class Standing(NamedTuple):
    scores: list[int]
    winners: list[int]
    """Of the match."""


def _starters_after(played: Round) -> tuple[int, ...]:
    if played.in_doubt:
        return ()
    return tuple(played.last_winners if played.is_abandoned else played.result().winners or ())


class Referee:
    """Follows a match's events. The header is line 1, so the first event is line 2."""

    def __init__(self, rules: Rules, header: Header, events: Iterable[Event] = ()) -> None:
        self.rules, self.header = rules, header
        if header.rules not in rules.rule_sets:
            choices = ", ".join(rules.rule_sets)
            raise IllegalEventError("no_rules", game=header.game, name=repr(header.rules), choices=choices)
        if header.option("checks", "table") not in CHECK_LEVELS:
            raise IllegalEventError("option.choice", option="checks", choices=", ".join(CHECK_LEVELS))
        rules.check_header(header)
        self.rounds: list[Round] = []
        self.starts: list[int] = []
        self.seated = tuple(range(len(header.players)))
        self.line = 1
        self._results: dict[int, Result] = {}
        self._adjusted: dict[int, dict[int, int]] = {}
        """By the number of rounds dealt at the time, what the table added to each score."""
        self._standings: list[Standing] = []
        """Before the first round, and after each one, for as far as nothing has changed since."""
        for event in events:
            self.take(event)

    @property
    def running(self) -> Round | None:
        return self.rounds[-1] if self.rounds and self.rounds[-1].end is None else None

    def round_at(self, line: int) -> int:
        return max(0, bisect_right(self.starts, line) - 1)

    def rewound(self, line: int) -> "Referee":
        """A referee that has taken nothing from `line` on. It takes over this one's earlier rounds, so that a change
        costs the same however long the match; this one must then be dropped."""
        kept = bisect_left(self.starts, line) - 1
        for index in reversed(range(kept)):
            # A late answer or ruling has changed that round since.
            kept = index if self.rounds[index].last_line >= self.starts[kept] else kept
        if kept <= 0:
            return Referee(self.rules, self.header)
        earlier = copy(self)
        earlier.rounds, earlier.starts, earlier.line = self.rounds[:kept], self.starts[:kept], self.starts[kept] - 1
        earlier.seated, earlier._standings = self.rounds[kept - 1].seated, self._standings[:kept]
        earlier._results = {index: result for index, result in self._results.items() if index < kept}
        earlier._adjusted = {dealt: by for dealt, by in self._adjusted.items() if dealt <= kept}
        return earlier

    def check_seating(self, seated: tuple[int, ...]) -> None:
        most = self.rules.most_players(self.header.rules)
        if not 2 <= len(set(seated)) == len(seated) <= most:
            game, rules = Phrase(f"game.{self.header.game}"), Phrase(f"rules.{self.header.rules}")
            raise IllegalEventError("player_count", game=game, rules=rules, most=most)

    def checked(self, event: Event) -> Event:
        """The event as it would be followed next, or `IllegalEventError`."""
        allowed = range(len(self.header.players)) if isinstance(event, Deal | Answer | Adjust) else self.seated
        if isinstance(event, Reference) and self.rounds:
            allowed = self.rounds[self.round_at(event.line)].seated
        for player in players_in(event):
            if player not in allowed:
                raise IllegalEventError("no_player", player=player)
        if isinstance(event, Deal) or (not self.rounds and not isinstance(event, Adjust)):
            self.check_seating(event.players if isinstance(event, Deal) and event.players else self.seated)
        return self.rules.checked(self.header, event)

    def needs_deal(self, event: Event) -> bool:
        """After `end`, only a new play can mean a new round: a draw may be the sweep itself."""
        if isinstance(event, Adjust):
            return False
        return not self.rounds or not (self.running or isinstance(event, Answer | End | Draw | Reference))

    def take(self, event: Event) -> None:
        event = self.checked(event)
        self.line += 1
        if isinstance(event, Deal):
            self._deal(event)
        elif isinstance(event, Adjust):
            self._adjust(event)
        else:
            if self.needs_deal(event):
                self._deal(Deal())
            index = len(self.rounds) - 1
            if isinstance(event, Reference):
                index = self.round_at(event.line)
            elif isinstance(event, Answer) and self._may_be_late(index):
                # The next round may have begun before anybody answered.
                index = next((early for early in reversed(range(index)) if self.result(early).choices), index)
            self.rounds[index].take(self.line, event)
            self._changed(index)
            for following in self.rounds[index + 1 : index + 2]:
                following.started_by(_starters_after(self.rounds[index]))

    def _may_be_late(self, index: int) -> bool:
        """Where only the score is kept, every round is nothing but its answer."""
        return bool(self.running) and not (self.header.option("score_only") or self.result(index).choices)

    def _changed(self, index: int) -> None:
        self._results.pop(index, None)
        del self._standings[index + 1 :]

    def _adjust(self, adjust: Adjust) -> None:
        by, so_far = max(adjust.by, -self.standing().scores[adjust.player]), self._adjusted.get(len(self.rounds), {})
        self._adjusted[len(self.rounds)] = so_far | {adjust.player: so_far.get(adjust.player, 0) + by}
        del self._standings[len(self.rounds) :]

    def _deal(self, deal: Deal) -> None:
        if self.rounds:
            last = self.rounds[-1]
            last.next_deal_unannounced = deal.source in (UNANNOUNCED, IMPLIED)
            if last.end is None:
                last.in_doubt |= bool(deal.unsure) and not last.is_settled
                last.take(self.line - 1, End(abandoned=all(isinstance(e, Draw) for _, e in last.played)))
            self._changed(len(self.rounds) - 1)
        self.seated = deal.players or self.seated
        starters = _starters_after(self.rounds[-1]) if self.rounds else ()
        work = self.rounds[-1].work_for_the_next if self.rounds else math.inf
        self.rounds.append(self.rules.deal(self.header, self.seated, starters, work))
        self.starts.append(self.line)

    def result(self, index: int) -> Result:
        if index not in self._results:
            played = self.rounds[index]
            result = played.result()
            if played.in_doubt and not played.answer:
                result = Result(None, result.points if played.scores_as_it_goes else {}, tally=result.tally)
            elif held := played.calls_to_settle(result.winners or (), latest=index == len(self.rounds) - 1):
                result = replace(result, winners=None, points={}, held=held)
            self._results[index] = result
        return self._results[index]

    @property
    def goal(self) -> int | None:
        return self.rules.goal(self.header, len(self.seated))

    def standing(self) -> Standing:
        for dealt in range(len(self._standings), len(self.rounds) + 1):
            self._standings.append(self._standing_after(dealt))
        return self._standings[-1]

    @property
    def rounds_to_win(self) -> int | None:
        """How many it took to reach the goal, if that has been reached."""
        won = self.goal is not None and self.standing().winners
        return next(count for count, standing in enumerate(self._standings) if standing.winners) if won else None

    @property
    def result_may_change(self) -> bool:
        """Whether something that the last move may yet bring would change who wins the round or the match."""
        if not (self.running and (others := self.running.results_to_come())):
            return False
        result, (scores, winners) = self.result(len(self.rounds) - 1), self.standing()
        for other in others:
            then = [score + other.points.get(p, 0) - result.points.get(p, 0) for p, score in enumerate(scores)]
            if other.winners != result.winners or [p for p, s in enumerate(then) if s == max(then) > 0] != winners:
                return True
        return False

    def _standing_after(self, dealt: int) -> Standing:
        everyone, adjusted = range(len(self.header.players)), self._adjusted.get(dealt, {})
        before = self._standings[-1] if dealt else Standing([0] * len(everyone), [])
        result, seated = (self.result(dealt - 1), self.rounds[dealt - 1].seated) if dealt else (Result(None), everyone)
        scores = [max(0, before.scores[p] + result.points.get(p, 0) + adjusted.get(p, 0)) for p in everyone]
        if (goal := self.rules.goal(self.header, len(seated))) is None:
            return Standing(
                scores, [p for p in everyone if result.winners is not None and scores[p] == max(scores) > 0]
            )
        # Nobody wins merely because a newcomer has lowered the goal: that takes a heart, or the table's word.
        scored = [p for p in seated if scores[p] >= goal and (result.points.get(p) or adjusted.get(p, -1) >= 0)]
        return Standing(scores, [p for p in before.winners if scores[p] >= goal or p not in adjusted] or scored)
