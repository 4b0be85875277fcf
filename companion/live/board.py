"""What phones are shown. `board` is the same for all of them and holds nothing from a private check but its verdict."""

from collections.abc import Sequence
from typing import Any

from companion.core.corrections import said
from companion.core.events import Hand
from companion.core.language import Speaker
from companion.core.match import FIRST_LINE, Entry
from companion.core.phases import finished_round, moves
from companion.core.referee import Referee
from companion.core.report import call_report
from companion.core.verdict import Call, Round
from companion.live.session import Session

Json = dict[str, Any]
_RECENT = 300


def shown(entry: Entry, line: int) -> Json:
    event = {"event": "hand", "player": entry.event.player} if isinstance(entry.event, Hand) else entry.event.known()
    return {"id": entry.id, "line": line, "event": event, "picture": entry.picture}


def timeline(entries: Sequence[Entry], first: int = 0) -> list[Json]:
    return [shown(entry, line) for line, entry in enumerate(entries[first:], first + FIRST_LINE)]


def is_public(call: Call, policed: bool) -> bool:
    """A call goes first to the owner of any hand that a camera read, and then to the policeman."""
    return not call.owners and (call.announced or not policed)


def call_on_the_board(call: Call, entries: Sequence[Entry], latest: int, speaker: Speaker) -> Json:
    common = {
        "about": entries[call.line - FIRST_LINE].id,
        "before": entries[call.line - FIRST_LINE - 1].id,
        "doubt": call.doubt,
        "skipped": next((r.blanks.get("other") for r in call.reasons if r.key == "call.turn.early"), None),
        "recent": call.line >= latest,
        "evidence": [shown(entries[line - FIRST_LINE], line) for line in call.evidence],
        "undone": [shown(entries[line - FIRST_LINE], line) for line in call.undone if latest < line],
    }
    # Until the table has confirmed the record, nobody is named.
    return common if call.doubt else call_report(call, speaker) | common


def _hint(call: Call, entries: Sequence[Entry], latest: int) -> Json:
    """A call at a gentle table: its cards, and nobody's name."""
    evidence = [shown(entries[line - FIRST_LINE], line) for line in call.evidence]
    cards = [one for one in evidence if one["event"].keys() & {"card", "family"}]
    for one in cards:
        one["event"] = {name: value for name, value in one["event"].items() if name in ("event", "card", "family")}
    return {"about": entries[call.line - FIRST_LINE].id, "recent": call.line >= latest, "evidence": cards}


def _check(one: Round, entries: Sequence[Entry], latest: int) -> Json | None:
    if (check := one.check) is None or one.end:
        return None
    about = {"id": entries[check.made_at - FIRST_LINE].id, "line": check.line, "recent": check.made_at >= latest}
    return about | {"outcome": check.outcome, "waiting": check.waiting, "on_their_word": check.on_their_word}


def _round(referee: Referee, entries: Sequence[Entry], speaker: Speaker, policed: bool) -> Json:
    number, last = len(referee.rounds), referee.rounds[-1]
    result, latest = referee.result(number - 1), max(last.public_lines, default=0)
    calls = [call for call in last.calls if is_public(call, policed) and not (call.doubt and last.end)]
    overdue = [call for call in last.calls if not last.end and (call.line < latest or call in result.held)]
    explained = number - 2 if number > 1 and not latest else number - 1
    if referee.header.option("gentle"):
        told = [_hint(call, entries, latest) for call in calls if not call.ruling]
    else:
        told = [call_on_the_board(call, entries, latest, speaker) | {"holds": call in result.held} for call in calls]
    return last.view() | {
        "number": number,
        "over": last.end is not None,
        "abandoned": bool(last.end and last.end.abandoned),
        "started": latest > 0,
        "winners": result.winners,
        "last_winners": referee.result(number - 2).winners if number > 1 and not latest else None,
        "why": [speaker.say(one) for one in referee.rounds[explained].explanation(referee.result(explained)).why],
        "calls": told,
        "asked": sorted({player for call in overdue for player in call.owners}),
        "reminders": [speaker.say(phrase) for line, phrase in last.reminders if line >= latest and not last.end],
        "check": _check(last, entries, latest),
    }


def scoreboard(referee: Referee, entries: Sequence[Entry], language: str, policed: bool) -> Json:
    speaker, (scores, winners), goal = Speaker(language, referee.header.players), referee.standing(), referee.goal
    board: Json = referee.header.known() | {"scores": scores, "winners": winners, "goal": goal, "questions": []}
    board |= {"seated": referee.seated, "round": _round(referee, entries, speaker, policed) if referee.rounds else None}
    board["at_goal"] = [player for player in referee.seated if goal and not winners and scores[player] >= goal]
    for index, one in enumerate(referee.rounds):
        if choices := referee.result(index).choices:
            after = entries[one.end_line - FIRST_LINE].id if one.end else None
            board["questions"].append({"round": index + 1, "after": after, "choices": [c.written() for c in choices]})
    return board


def board(session: Session, language: str) -> Json:
    loop, estimator = session.camera, session.estimator
    camera = {"name": loop.name, "status": loop.status, "advice": loop.advice, "pictures": loop.pictures}
    camera["blinded"] = [player for player, place in enumerate(session.seats.places) if loop.is_blind_at(place)]
    state = {
        "revision": session.revision,
        "edits": session.edits,
        "demo": session.demo,
        "problem": session.problem and session.problem.said(language),
        "setup": session.setup.model_dump(exclude={"deck"}) | {"deck": session.deck_name},
        "cards": session.cards,
        "seats": session.seats.places,
        "trial": session.trial,
        "claimed": sorted(session.claims.phones),
        "camera": camera | {"discreet": session.discreet, "ready": loop.frame is not None},
        "match": None,
    }
    if estimator:
        match, speaker = session.match, Speaker(language, session.match.header.players)
        first = max(0, len(match.entries) - _RECENT, *(start - FIRST_LINE for start in match.referee.starts[-1:]))
        state["match"] = scoreboard(match.referee, match.entries, language, session.policed) | {
            "policeman": session.claims.policeman([match.header.players[p] for p in match.referee.seated]),
            "looks": [session.regulars.look(name) for name in match.header.players],
            "can_reveal": finished_round(match.referee) is not None,
            "id": session.match_id,
            "version": match.version,
            "phase": session.phase,
            "moves": sorted(moves(match.referee)),
            "can_undo": session.can_undo,
            "notes": [said(note, speaker) for note in session.notes],
            "paused": session.paused,
            "events": len(match.entries),
            "recent": [one for one in timeline(match.entries, first) if one["event"]["event"] not in ("draw", "hand")],
            "repairs": [{"id": repair.id, "text": speaker.say(repair.phrase)} for repair in estimator.repairs],
            "hint": estimator.hint and speaker.say(estimator.hint),
        }
    return state
