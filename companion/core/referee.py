"""A whole match: rounds, scores and the winners."""

from collections.abc import Iterable

from companion.core.errors import IllegalEventError
from companion.core.events import Answer, Deal, Draw, End, Event, Header, Reference, players_in
from companion.core.verdict import Result, Round, Rules

CHECK_LEVELS = ("table", "spot", "full")


class Referee:
    """Follows a match's events. The header is line 1, so the first event is line 2."""

    def __init__(self, rules: Rules, header: Header, events: Iterable[Event] = ()) -> None:
        self.rules, self.header = rules, header
        if header.rules not in rules.rule_sets:
            known = ", ".join(rules.rule_sets)
            raise IllegalEventError(f"{header.game} has no rules called {header.rules!r}; choose from {known}")
        if header.option("checks", "table") not in CHECK_LEVELS:
            raise IllegalEventError(f"the option 'checks' must be one of {', '.join(CHECK_LEVELS)}")
        rules.check_header(header)
        self.rounds: list[Round] = []
        self.starts: list[int] = []
        self.seated = tuple(range(len(header.players)))
        self.line = 1
        self._results: dict[int, Result] = {}
        for event in events:
            self.take(event)

    @property
    def running(self) -> Round | None:
        return self.rounds[-1] if self.rounds and self.rounds[-1].end is None else None

    def check_seating(self, seated: tuple[int, ...]) -> None:
        most = self.rules.most_players(self.header.rules)
        if not 2 <= len(set(seated)) == len(seated) <= most:
            raise IllegalEventError(f"{self.header.game} ({self.header.rules}) is for 2 to {most} different players")

    def checked(self, event: Event) -> Event:
        """The event as it would be followed next, or `IllegalEventError`."""
        allowed = range(len(self.header.players)) if isinstance(event, Deal | Answer) else self.seated
        for player in players_in(event):
            if player not in allowed:
                raise IllegalEventError(f"player {player} is not at the table; players are counted from 0")
        if isinstance(event, Deal) or not self.rounds:
            self.check_seating(event.players if isinstance(event, Deal) and event.players else self.seated)
        return self.rules.checked(self.header, event)

    def needs_deal(self, event: Event) -> bool:
        """After `end`, only a new play can mean a new round: a draw may be the sweep itself."""
        return not self.rounds or not (self.running or isinstance(event, Answer | End | Draw | Reference))

    def take(self, event: Event) -> None:
        event = self.checked(event)
        self.line += 1
        if isinstance(event, Deal):
            self._deal(event)
            return
        if self.needs_deal(event):
            self._deal(Deal())
        index = len(self.rounds) - 1
        if isinstance(event, Reference):
            index = max([0, *(i for i, start in enumerate(self.starts) if start <= event.line)])
        elif isinstance(event, Answer) and self.running and not self.result(index).choices:
            # The next round may have begun before anybody answered.
            index = max((earlier for earlier in range(index) if self.result(earlier).choices), default=index)
        self.rounds[index].take(self.line, event)
        self._results.pop(index, None)

    def _deal(self, deal: Deal) -> None:
        last = len(self.rounds) - 1
        if running := self.running:
            running.take(self.line - 1, End(abandoned=all(isinstance(e, Draw) for _, e in running.played)))
            self._results.pop(last, None)
        self.seated = deal.players or self.seated
        winners = self.result(last).winners if self.rounds else None
        self.rounds.append(self.rules.deal(self.header, self.seated, winners or ()))
        self.starts.append(self.line)

    def result(self, index: int) -> Result:
        if index not in self._results:
            self._results[index] = self.rounds[index].result()
        return self._results[index]

    @property
    def goal(self) -> int | None:
        return self.rules.goal(self.header, len(self.seated))

    def standing(self) -> tuple[list[int], list[int]]:
        """The scores, and who has won the match."""
        scores, winners = [0] * len(self.header.players), list[int]()
        for index, one in enumerate(self.rounds):
            result, goal = self.result(index), self.rules.goal(self.header, len(one.seated))
            for player, points in result.points.items():
                scores[player] += points
            if goal is not None:
                winners = winners or [player for player in one.seated if scores[player] >= goal]
            else:
                over = result.winners is not None
                winners = [player for player, score in enumerate(scores) if over and score == max(scores) > 0]
        return scores, winners
