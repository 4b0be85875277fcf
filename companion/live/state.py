"""The shape of what pages are sent. Their `state.d.ts` is generated from it: see `companion/web/schema.py`."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NotRequired

from pydantic import GetPydanticSchema, WithJsonSchema
from typing_extensions import TypeAliasType, TypedDict

from companion.core.errors import RefusalError
from companion.core.events import EVENT
from companion.core.language import Text
from companion.core.now import Phrase
from companion.core.people import Look
from companion.core.verdict import Charge


def _any_event() -> dict[str, Any]:
    """One shape with the fields of every kind, since pages read them without first asking which kind it is."""
    kinds = EVENT.json_schema()["$defs"].values()
    fields = {name: field for kind in kinds for name, field in kind["properties"].items()}
    # A field with no value is left out, and so is never null.
    plain = {name: field.get("anyOf", [field])[0] for name, field in fields.items() if " " not in name}
    types = {name: {key: field[key] for key in ("type", "items") if key in field} for name, field in plain.items()}
    return {"type": "object", "properties": types, "required": ["event"]}


_IN_WORDS = GetPydanticSchema(lambda _, handler: handler(str))
Said = Annotated[Phrase | Charge | Text, _IN_WORDS]
"""A sentence, which is put into each phone's language as it is sent."""
Play = TypeAliasType("Play", Annotated[dict[str, Any], WithJsonSchema(_any_event())])
Options = Mapping[str, Any]


class Shown(TypedDict):
    """An entry of the record."""

    id: str
    line: int
    event: Play
    picture: str | None


class Call(TypedDict):
    """While it has a `doubt`, the table is sent nothing that names anybody."""

    about: str
    before: str
    doubt: str | None
    unanswered: Sequence[int]
    skipped: int | None
    round: int
    over: bool
    holds: bool
    recent: bool
    evidence: Sequence[Shown]
    undone: Sequence[Shown]
    rule: NotRequired[str]
    players: NotRequired[Sequence[int]]
    text: NotRequired[Said]
    confirmed: NotRequired[bool]
    ruling: NotRequired[str | None]


class Slip(TypedDict):
    """A call at a gentle table: its cards, what to do, and nobody's name."""

    about: str
    text: Said
    evidence: Sequence[Shown]
    taken_back: bool


class Check(TypedDict):
    id: str
    line: int
    recent: bool
    outcome: str
    waiting: Sequence[int]
    on_their_word: Sequence[int]


class Doubt(TypedDict):
    id: str
    line: int
    player: int | None
    text: Said
    answers: Sequence[str]
    pressing: bool


class Step(TypedDict):
    player: int
    does: str


class Now(TypedDict):
    """Each game adds fields of its own."""

    out: Sequence[int]
    maybe_out: Sequence[int]
    next: Sequence[Step]
    turn: int | None
    doubts: Sequence[Doubt]
    in_doubt: bool


class Round(TypedDict):
    """Each game adds its view of the table."""

    now: Now
    number: int
    over: bool
    abandoned: bool
    starters: Sequence[int]
    started: bool
    winners: Sequence[int] | None
    last_winners: Sequence[int] | None
    why: Sequence[Said]
    decisive: Sequence[Said]
    dealt_out: bool
    calls: Sequence[Call]
    slips: Sequence[Slip]
    asked: Sequence[int]
    reminders: Sequence[Said]
    check: Check | None


class Choice(TypedDict):
    winners: Sequence[int]
    spy: int | None


class Question(TypedDict):
    round: int
    after: str | None
    choices: Sequence[Choice]
    to_show: Sequence[int]
    contested: Sequence[Shown]


class Scoreboard(TypedDict):
    """A match, live or replayed."""

    game: str
    rules: str
    options: Options
    members: int | None
    players: Sequence[str]
    looks: Sequence[Look]
    seated: Sequence[int]
    scores: Sequence[int]
    winners: Sequence[int]
    goal: int | None
    at_goal: Sequence[int]
    round: Round | None
    questions: Sequence[Question]


class Policeman(TypedDict):
    name: str
    playing: bool


class Repair(TypedDict):
    id: str
    text: Said


class Match(Scoreboard):
    id: int
    version: str
    policeman: Policeman | None
    can_reveal: bool
    revealed: Sequence[int]
    phase: str
    moves: Sequence[str]
    can_undo: bool
    notes: Sequence[Said]
    paused: bool
    events: int
    recent: Sequence[Shown]
    repairs: Sequence[Repair]
    hint: Said | None


class Choices(TypedDict):
    """Those of the set-up."""

    game: str
    rules: str
    players: list[str]
    deck: str | None
    seats: Sequence[Sequence[float]]
    options: Options


class Camera(TypedDict):
    name: str
    status: str
    advice: Sequence[str]
    pictures: int
    blinded: Sequence[int]
    picture: str
    ready: bool


class Board(TypedDict):
    """What every phone is sent."""

    edits: str
    demo: bool
    problem: Annotated[RefusalError | Text, _IN_WORDS] | None
    setup: Choices
    cards: Sequence[str]
    naming: str
    has_a_box: bool
    shelf_version: str
    seats: Sequence[Sequence[float]]
    trial: int | None
    history: int
    claimed: Sequence[str]
    has_voice: bool
    camera: Camera
    match: Match | None


class Held(TypedDict):
    cards: Sequence[str]
    passed: bool
    warning: Said | None


class Desk(TypedDict):
    """Each game may add fields of its own."""

    hands: Mapping[int, Sequence[str | None]]


class PassedCard(TypedDict):
    id: str
    card: str


class OwnersQuestion(TypedDict):
    about: str
    readings: Sequence[PassedCard]


class Me(TypedDict):
    """What one phone is sent and no other."""

    role: str | None
    hands: Mapping[int, Held]
    desk: NotRequired[Desk]
    calls: NotRequired[Sequence[Call]]
    let_go: NotRequired[str | None]
    owes: NotRequired[str | None]
    asked: NotRequired[OwnersQuestion | None]


class State(Board):
    revision: int
    me: Me
    speaks: bool


class Reason(TypedDict):
    key: str
    text: Said


class Story(TypedDict):
    """A round's lines, outcome and calls, for the timeline and the recap."""

    start: int
    line: int
    seated: Sequence[int]
    winners: Sequence[int] | None
    points: Mapping[int, int]
    calls: Mapping[int, Said]
    why: NotRequired[Sequence[Reason]]
