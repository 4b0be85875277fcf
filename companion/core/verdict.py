"""What a referee says, and the interface that every game's referee has."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, ClassVar, NamedTuple, Self

from typing_extensions import TypedDict

from companion.core.checks import Check
from companion.core.events import (
    LET_GO,
    Answer,
    Challenge,
    Confirm,
    Draw,
    End,
    Event,
    Hand,
    Header,
    Opener,
    Ruling,
    counts_for_nothing,
    is_a_step,
)
from companion.core.now import Now, Phrase

LIVE_SOURCES = ("camera", "phone", "desk")


class Strain:
    """How hard it is to believe something of a round, when accounts with and without a new deal are compared."""

    WRONG_STARTER = 1
    LATE_HAND = 1
    """A hand was shown for it after its last card, and just before those of the next deal."""
    UNLAID = 2
    """It ended with cards unlaid that the referee had seen."""
    UNSHOWN = 2
    """The table compared its last cards, and nobody entered them."""
    FAR_FETCHED = 3
    UNFINISHED = 4
    SHOWN_UP = 5
    """Its winner turned up a card that proves a lie."""
    CUT_SHORT = 8
    BREACH = 9


class Ending(NamedTuple):
    starters: tuple[int, ...] = ()
    """Who may then start the next round. Anybody, if it is empty."""
    strain: int = 0
    slip: int = 0
    """More strain, of the kind that an honest but careless table causes."""


@dataclass(frozen=True)
class Charge:
    """What a call says, in no language yet."""

    reasons: tuple[Phrase, ...]
    on_their_word: tuple[int, ...]


@dataclass
class Call:
    rule: str
    players: list[int]
    line: int
    reasons: list[Phrase]
    """One for each way that the events can be explained."""
    evidence: list[int]
    """The lines that prove it."""
    rewind: int
    """The first line that taking it back undoes."""
    doubt: str | None = None
    """What the table has yet to confirm: `camera` (its readings), `asks` (that none is missing) or `deal` (that there
    was none)."""
    fault: int | None = None
    """The line of the lie, where that is earlier than `rewind`."""
    waits: bool = False
    """It rests on a card that was passed over a phone. Playing on in silence does not settle such a call."""
    ruling: str | None = None
    undone: list[int] = field(default_factory=list)
    """The lines that taking it back did undo."""
    on_their_word: list[int] = field(default_factory=list)
    """Who is cleared only by the cards that they named."""
    settled_at: list[int] = field(default_factory=list)
    """The lines of the confirmations and the ruling that speak of it."""
    owners: list[int] = field(default_factory=list)
    """Who has yet to agree with what a camera read of their hand. Until they have, only they hear of it."""
    announced: bool = False
    """The table knows of it anyway or has confirmed it, or the policeman has blown the whistle."""
    let_go: bool = False
    """The policeman has ruled that play goes on, and the table never hears of it."""

    @property
    def confirmed(self) -> bool:
        return self.doubt is None and not self.owners

    @property
    def charge(self) -> Charge:
        return Charge(tuple(self.reasons), tuple(self.on_their_word))


@dataclass(frozen=True)
class Explanation:
    why: Sequence[Phrase] = ()
    fields: Mapping[str, Any] = field(default_factory=dict)
    """The same for programs."""
    decisive: Sequence[Phrase] = ()
    """The part that says how it was won."""


@dataclass(frozen=True)
class Result:
    winners: list[int] | None
    points: Mapping[int, int] = field(default_factory=dict)
    choices: Sequence[Answer] = ()
    """The likely answers, where the table must be asked who won."""
    tally: list[int] | None = None
    held: Sequence[Call] = ()
    """The calls on which the table must rule before the winner is named."""
    to_show: Sequence[int] = ()
    """Winners who overruled the camera about the card that they hold, and have not shown it."""


class View(TypedDict):
    """What lies on the table, for every phone. Each game adds its cards."""

    challengeable: Sequence[int]
    to_show: Sequence[int]
    first_draw: bool


class Round(ABC):
    """One deal, followed event by event. This holds what is the same in every game."""

    def __init__(self, header: Header, seated: Sequence[int], last_winners: Sequence[int]) -> None:
        self.header, self.seated, self.last_winners = header, tuple(seated), last_winners
        self.calls: list[Call] = []
        self.reminders: list[tuple[int, Phrase]] = []
        self.played: list[tuple[int, Event]] = []
        """The game's own events with their lines, less those taken back."""
        self.taken: list[tuple[int, Event]] = []
        """Every event, as it came."""
        self._forget_at: dict[int, list[int]] = {}
        """By the round's length at the time, the lines of the hands that count no further."""
        self.end: End | None = None
        self.end_line = 0
        self.answer: Answer | None = None
        self.answer_line = 0
        self.check: Check | None = None
        self.in_doubt = False
        """It may begin or end at another card, so nothing is said of it."""
        self.next_deal_unannounced = False
        self.openers: list[tuple[int, Event]] = []
        """The events that may each be the first of a deal."""
        self.confirmed_to = 0
        self.last_line = 0
        self.length = 0
        """How many of the game's own events it has taken, draws apart."""
        self.standing_rulings = 0
        """How many it has taken that need no call."""

    @property
    def hands(self) -> dict[int, Hand]:
        """Those that were shown and still count, by their lines."""
        return {line: event for line, event in self.played if isinstance(event, Hand)}

    @property
    def is_abandoned(self) -> bool:
        return bool(self.end and self.end.abandoned)

    @property
    def public_lines(self) -> list[int]:
        return [line for line, event in self.played if not isinstance(event, Draw | Hand)]

    def seen_with(self, lines: Collection[int], remembered: bool = False) -> Self:
        """The round for somebody who has seen only the hands at these lines. If `remembered`, none is forgotten."""
        again = self.dealt_again()
        for line, event in self.taken:
            if isinstance(event, Hand) and (remembered or line not in lines):
                again.take(line, event.model_copy(update={"counts_for": None if line in lines else 0}))
            else:
                again.take(line, event)
        return again

    def take(self, line: int, event: Event) -> None:
        self.last_line = line
        self.taken.append((line, event))
        if isinstance(event, End):
            self.end, self.end_line = event, line
        elif isinstance(event, Answer):
            self.answer, self.answer_line = event, line
        elif isinstance(event, Confirm | Ruling):
            self._settle(line, event)
        else:
            if isinstance(event, Opener) and event.opens:
                self.in_doubt = self.in_doubt or not self.is_settled
                self.openers.append((line, event))
            self._play(line, event)
        if self.check and isinstance(event, End | Ruling):
            self.check.lapse()

    def _play(self, line: int, event: Event) -> None:
        self.length += is_a_step(event)
        if isinstance(event, Hand) and event.counts_for:
            self._forget_at.setdefault(self.length + event.counts_for - 1, []).append(line)
        counts = not counts_for_nothing(event)
        whole = counts and isinstance(event, Hand) and self.is_whole(event)
        if counts:
            self.played.append((line, event))
            self.follow(line, event)
        self._move_check(line, event, whole)
        for call in (call for call in self.calls[-1:] if call.line == line):
            if LET_GO in event.marks:
                call.let_go, call.ruling, call.doubt = True, "play-on", None
            elif self.openers:
                call.doubt = "deal"
        if spent := self._forget_at.pop(self.length, None):
            self.played = [(at, kept) for at, kept in self.played if at not in spent]
            self.forget()

    def started_by(self, last_winners: Sequence[int]) -> None:
        """The round before may be decided only after this one has been dealt."""
        if last_winners != self.last_winners:
            self.last_winners = last_winners
            self.follow_again()

    def forget(self) -> None:
        """Some hands have been taken out of `played`."""
        self.follow_again()

    def _move_check(self, line: int, event: Event, whole: bool) -> None:
        if isinstance(event, Challenge):
            self.check = Check(event.line, line, self.must_show(event), patience=len(self.seated))
        elif not (self.check and self.check.waiting) or isinstance(event, Draw):
            return
        elif isinstance(event, Hand):
            self.check.shown(event.player, bool(event.tapped), whole)
        else:
            self.check.played_on(self.holding(), self.hands_changed_by(event))
        for call in self.calls[-1:]:
            if call.line >= self.check.made_at:
                self.weigh_again(call)
                self.check.call_made(call.players)

    def _settle(self, line: int, event: Confirm | Ruling) -> None:
        # A correction can take away the call that this spoke of; it then has nothing to act on.
        calls = [call for call in self.calls if call.line == event.line and call.ruling is None]
        if isinstance(event, Confirm) and event.player is not None:
            for call in calls:
                call.owners = [player for player in call.owners if player != event.player]
            return
        for call in calls:
            call.announced |= isinstance(event, Confirm) or event.choice != "play-on"
            call.doubt, self.confirmed_to = None, max(self.confirmed_to, call.line)
            call.ruling = event.choice if isinstance(event, Ruling) else None
            call.settled_at.append(line)
        if isinstance(event, Ruling) and event.stands:
            self.standing_rulings += 1
            calls = calls or [Call("", [], event.line, [], [], rewind=event.line)]
        if not calls or isinstance(event, Confirm):
            return
        if event.choice == "take-back":
            rewind = min((event.from_fault and call.fault) or call.rewind for call in calls)
            rewind = event.line if event.stands else rewind
            calls[0].undone = [at for at, kept in self.played if at >= rewind and not isinstance(kept, Draw | Hand)]
            self.played = [(at, kept) for at, kept in self.played if at < rewind]
            self.check = None
            for call in self.calls:
                if call.line >= rewind and call.ruling is None:
                    call.doubt, call.ruling = None, "take-back"
            self.follow_again()
        elif event.choice == "out":
            for player in calls[0].players[:1] if event.player is None else [event.player]:
                sent_off = event.model_copy(update={"player": player})
                self.played.append((line, sent_off))
                self.follow(line, sent_off)

    def rests_on(self, source: str, kinds: tuple[type[Event], ...]) -> bool:
        """Whether an event of these kinds came from that source and has not been confirmed."""
        since = takewhile(lambda played: played[0] > self.confirmed_to, reversed(self.played))
        return any(event.source == source and isinstance(event, kinds) for _, event in since)

    def calls_to_settle(self, winners: Collection[int], latest: bool) -> list[Call]:
        """The open calls on a winner, at a live table that has not played on since. A showdown is one card each."""
        if self.header.option("gentle") or not (winners and self.calls):
            return []
        since, events = [0, *self.public_lines][-len(self.seated) - 1 :][0], dict(self.played)

        def is_fresh(call: Call) -> bool:
            live = getattr(events.get(call.line), "source", None) in LIVE_SOURCES
            unsettled = call.confirmed or call.doubt == "deal" or not self.end
            # A table that announces the next deal with no ruling has played on.
            return live and unsettled and call.line >= since and (latest or self.next_deal_unannounced)

        on_winners = [call for call in self.calls if not call.ruling and set(call.players) & set(winners)]
        return [call for call in on_winners if call.waits or is_fresh(call)]

    def unanswered_result(self) -> Result:
        answer, self.answer = self.answer, None
        result, self.answer = self.result(), answer
        return result

    @abstractmethod
    def dealt_again(self) -> Self:
        """A round at the same table that has taken nothing yet."""

    @abstractmethod
    def follow(self, line: int, event: Event) -> None:
        """Take in one of the game's own events, or a ruling that puts a player out, and add any call."""

    @abstractmethod
    def follow_again(self) -> None:
        """Start over from `played`, making no calls."""

    @abstractmethod
    def must_show(self, challenge: Challenge) -> list[int]:
        """Whose hands settle this challenge."""

    @abstractmethod
    def holding(self) -> Collection[int]:
        """Who may still hold a card, as far as the table knows."""

    def hands_changed_by(self, event: Event) -> Collection[int]:
        """Whose hands can no longer settle a challenge that was made before this event."""
        return ()

    def is_whole(self, hand: Hand) -> bool:
        return True

    def weigh_again(self, call: Call) -> None:
        """Bring a call up to date with the hands that its check has brought."""
        return

    def completed(self, challenge: Challenge) -> Challenge:
        """With what a live table means by it, where it does not say."""
        return challenge

    @abstractmethod
    def check_slip(self, hand: Hand, insisted: bool, lines: Collection[int]) -> None:
        """Raise `RefusalError` for what looks like a slip of the finger to somebody who has seen those hands."""

    def may_be_over(self, lines: Collection[int]) -> bool:
        """Whether the table could deal again now, for all that somebody knows who has seen those hands."""
        return self.ending() is not None

    def check_repeat(self, event: Event) -> None:
        """Raise `RefusalError` for a play that looks like one entered twice."""
        return

    @abstractmethod
    def now(self, lines: Collection[int] = ()) -> Now:
        """For somebody who has seen the hands at these lines. It gives no other hand away."""

    @property
    @abstractmethod
    def is_settled(self) -> bool:
        """It is over, and only one way."""

    @property
    def may_have_ended(self) -> bool:
        """False where it is plain that it could never yet have been over, which saves looking for a deal."""
        return True

    @abstractmethod
    def ending(self, before: Event | None = None) -> Ending | None:
        """None unless the table could deal again now, `before` that event."""

    @abstractmethod
    def strain(self, event: Event) -> int | None:
        """Of this event's belonging here. None where only following it can tell."""

    @abstractmethod
    def result(self) -> Result:
        """Who won."""

    @property
    @abstractmethod
    def work_for_the_next(self) -> int:
        """What it has left, and a little for each event. So no record takes longer than its length allows."""

    @property
    def scores_as_it_goes(self) -> bool:
        return False

    def results_to_come(self) -> list[Result]:
        """What the result would be after each thing that the last move may yet bring."""
        return []

    @abstractmethod
    def could_be_over(self) -> bool: ...

    @abstractmethod
    def view(self) -> View: ...

    @abstractmethod
    def explanation(self, result: Result) -> Explanation:
        """Why it has gone as it has. It names no card that was not laid."""

    @abstractmethod
    def known_hands(self, lines: Collection[int], before: float = math.inf) -> Mapping[int, Sequence[str | None]]:
        """What somebody knows who has seen the hands at these lines and no others."""

    def desk(self, lines: Collection[int]) -> Mapping[str, Any]:
        """What the policeman is shown, having seen those hands."""
        return {"hands": self.known_hands(lines)}

    def warning(self, player: int, lines: Collection[int]) -> Phrase | None:
        """What to whisper about this player to somebody who has seen those hands."""
        return None

    def owes(self, player: int, lines: Collection[int]) -> str | None:
        """Which card they should pass over the phone that showed those hands."""
        return None

    def passed(self, player: int, card: str, lines: Collection[int]) -> Hand | None:
        """What to record when they pass this card over that phone. None if it is no news."""
        return None


class Rules(ABC):
    """A game's rules: what may be in its records, how a round goes, and how rounds make a match.

    Each match has its own, so that nothing worked out for one shows in how long another takes.
    """

    rule_sets: ClassVar[tuple[str, ...]]
    longest_round: ClassVar[int]
    """In events, draws apart: several times what a real round takes."""

    @abstractmethod
    def most_players(self, rule_set: str) -> int: ...

    @abstractmethod
    def check_header(self, header: Header) -> None:
        """Raise `IllegalEventError` for an option that makes no sense."""

    @abstractmethod
    def checked(self, header: Header, event: Event) -> Event:
        """The event with its cards under their usual names, or `IllegalEventError`."""

    @abstractmethod
    def deal(self, header: Header, seated: Sequence[int], last_winners: Sequence[int], work: float = math.inf) -> Round:
        """It may search for no longer than `work`, as its game counts that."""

    @abstractmethod
    def goal(self, header: Header, seated: int) -> int | None:
        """The score that wins the match, or None where the leader wins after any round."""
