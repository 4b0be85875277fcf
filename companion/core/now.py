"""Where a round stands at this moment. Every screen, sentence and prompt reads this, and works none of it out again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from companion.core.events import Event


@dataclass(frozen=True)
class Phrase:
    """A sentence in no language yet: a key of the language files, and what fills its blanks."""

    key: str
    blanks: Mapping[str, Any] = field(default_factory=dict)


class Step(NamedTuple):
    player: int
    does: str
    """`play`, `discard`, `show` or `ask`."""


@dataclass(frozen=True)
class Doubt:
    """A question about one event, which one tap answers."""

    line: int
    question: Phrase
    answers: Mapping[str, Sequence[Event]]
    """For `yes` and `no`, what then stands in place of that event."""
    pressing: bool = True
    """The answer matters now. Otherwise it is only offered, as a later card may give it."""
    player: int | None = None
    """Who may be out, if that is the doubt."""


@dataclass(frozen=True)
class Now:
    out: Sequence[int] = ()
    maybe_out: Sequence[int] = ()
    next: Sequence[Step] = ()
    """All that the rules may expect next. The truth is always among them."""
    doubts: Sequence[Doubt] = ()
    more: Mapping[str, Any] = field(default_factory=dict)
    """What only its game's page reads."""
    may_be_over: bool = False
    instead: Sequence[Step] = ()
    """What a draw may force in place of a play. No screen mentions it, as the turn is that player's all the same."""

    @property
    def turn(self) -> int | None:
        """Whose turn it is, where that is sure."""
        sure = len(self.next) == 1 and self.next[0].does in ("play", "ask") and not self.may_be_over
        return self.next[0].player if sure else None

    def written(self) -> dict[str, Any]:
        steps = [step._asdict() for step in dict.fromkeys((*self.next, *self.instead))]
        return {"out": list(self.out), "maybe_out": list(self.maybe_out), "next": steps}
