"""Where a match and its round stand, and what may happen next. The camera, the routes and the pages all go by this."""

from enum import StrEnum

from companion.core.referee import Referee


class Phase(StrEnum):
    """Of the round."""

    DEALING = "dealing"
    PLAYING = "playing"
    DECIDED = "decided"
    GATHERING = "gathering"
    """Only the camera can tell this one."""


class MatchPhase(StrEnum):
    ON = "on"
    LED = "led"
    """Won, unless the table deals again: so ends a game with no score to reach."""
    WON = "won"


class Move(StrEnum):
    END = "end"
    REDEAL = "redeal"
    RESEAT = "reseat"
    NEXT_ROUND = "next_round"
    REMATCH = "rematch"


_ROUND_MOVES = {
    Phase.DEALING: {Move.RESEAT},
    Phase.PLAYING: {Move.END, Move.REDEAL},
    Phase.DECIDED: {Move.END, Move.RESEAT},
}
_MATCH_MOVES = {MatchPhase.ON: set(), MatchPhase.LED: {Move.NEXT_ROUND, Move.REMATCH}, MatchPhase.WON: {Move.REMATCH}}


def phase_of(referee: Referee) -> Phase:
    if not (referee.running and referee.running.public_lines):
        return Phase.DEALING
    result = referee.result(len(referee.rounds) - 1)
    settled = referee.running.is_settled and not referee.running.in_doubt
    return Phase.DECIDED if result.winners is not None or result.held or settled else Phase.PLAYING


def match_phase_of(referee: Referee) -> MatchPhase:
    if not referee.standing()[1]:
        return MatchPhase.ON
    return MatchPhase.LED if referee.goal is None else MatchPhase.WON


def moves(referee: Referee) -> set[Move]:
    phase = phase_of(referee)
    # Hands that were shown for a misdeal must be forgotten too.
    misdealt = phase is Phase.DEALING and referee.running and referee.running.length
    allowed = _ROUND_MOVES[phase] | _MATCH_MOVES[match_phase_of(referee)] | ({Move.REDEAL} if misdealt else set())
    # With no score to reach, a round that nobody won is followed by another too.
    played = referee.goal is None and finished_round(referee) == len(referee.rounds) - 1
    return allowed | ({Move.NEXT_ROUND} if played else set())


def finished_round(referee: Referee) -> int | None:
    """The round that the table has just played, until the first card of the next."""
    latest = [
        index for index, one in enumerate(referee.rounds) if index >= len(referee.rounds) - 2 and one.public_lines
    ]
    return latest[-1] if latest and (referee.rounds[latest[-1]].end or phase_of(referee) is Phase.DECIDED) else None
