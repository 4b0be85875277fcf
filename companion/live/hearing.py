"""Who hears of a call. A phone hears first only of one that follows from the hands that it showed itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from companion.core.events import Hand
from companion.core.match import FIRST_LINE, Entry
from companion.core.referee import Referee
from companion.core.verdict import Call, Round


def is_due(call: Call, played: Round) -> bool:
    """A call goes first to the owner of any hand that a camera read. They have until the round is over to answer."""
    return not call.owners or bool(played.end) or played.is_settled


def _gist(call: Call) -> tuple[object, ...]:
    return call.line, call.charge, call.evidence, call.owners


@lru_cache(maxsize=64)
def _calls_with(played: Round, last_line: int, lines: frozenset[int]) -> list[Call]:
    """`last_line` says how far the round had got."""
    return played.seen_with(lines).calls


@dataclass(frozen=True)
class Hearing:
    referee: Referee
    entries: Sequence[Entry]
    policeman: str | None = None
    brought_out: frozenset[str] = frozenset()
    """The ids of the entries whose calls the table has heard only with the last play, or since."""

    @property
    def latest(self) -> int:
        """The line of the round's last public event."""
        return max(self.referee.rounds[-1].public_lines, default=0)

    def is_news(self, call: Call) -> bool:
        return call.line >= self.latest or self.entries[call.line - FIRST_LINE].id in self.brought_out

    def shown_by(self, phone: str | None, played: Round) -> dict[int, Hand]:
        """By their lines, also those that no longer count."""
        hands = ((line, event) for line, event in played.taken if isinstance(event, Hand))
        return {line: hand for line, hand in hands if self.entries[line - FIRST_LINE].phone == phone}

    def is_known_to(self, phone: str | None, played: Round, call: Call) -> bool:
        """Whether the very same call would be made with no other phone's hands."""
        lines = frozenset(self.shown_by(phone, played))
        if all(line in lines for line, event in played.taken if isinstance(event, Hand)):
            return True
        calls = _calls_with(played, played.last_line, lines)
        return _gist(call) in map(_gist, calls)

    def is_the_policemans(self, played: Round, call: Call) -> bool:
        """Whether they hear it before the table does."""
        return self.policeman is not None and not call.announced and self.is_known_to(self.policeman, played, call)

    def is_public(self, played: Round, call: Call) -> bool:
        return not call.let_go and is_due(call, played) and not self.is_the_policemans(played, call)

    def is_the_owners(self, played: Round, call: Call) -> bool:
        """Whether one phone's own cards prove it, so that the table need not yet know of the question."""
        phones = {self.entries[line - FIRST_LINE].phone for line in call.evidence} - {None}
        return len(phones) == 1 and self.is_known_to(phones.pop(), played, call)

    def open_calls(self) -> list[tuple[int, Round, Call]]:
        """Those of the latest round, and any earlier one for which a heart waits, with their rounds and indexes."""
        rounds = self.referee.rounds
        return [
            (index, played, call)
            for index, played in enumerate(rounds)
            if played.calls
            for call in (played.calls if played is rounds[-1] else self.referee.result(index).held)
        ]

    def to_rule_on(self) -> list[tuple[int, Round, Call]]:
        return [
            (index, played, call)
            for index, played, call in self.open_calls()
            if is_due(call, played) and not call.ruling and call.doubt != "deal"
            if not played.end or call in self.referee.result(index).held
        ]

    @property
    def waits_for_the_policeman(self) -> bool:
        return bool(self.policeman and self.to_rule_on())
