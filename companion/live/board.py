"""What phones are shown. `board` is the same for all of them and holds nothing from a private check but its verdict."""

from collections.abc import Sequence
from typing import Any

from companion.core.events import Challenge, Draw, Hand
from companion.core.language import Speaker
from companion.core.match import FIRST_LINE, Entry
from companion.core.referee import Referee
from companion.core.report import call_report
from companion.core.verdict import Call, Phrase
from companion.live.session import POLICEMAN, Session

Json = dict[str, Any]
_RECENT = 300


def shown(entry: Entry, line: int) -> Json:
    event = {"event": "hand", "player": entry.event.player} if isinstance(entry.event, Hand) else entry.event.written()
    return {"id": entry.id, "line": line, "event": event, "picture": entry.picture}


def timeline(entries: Sequence[Entry], first: int = 0) -> list[Json]:
    return [shown(entry, line) for line, entry in enumerate(entries[first:], first + FIRST_LINE)]


def _call(call: Call, entries: Sequence[Entry], latest: int, speaker: Speaker) -> Json:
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


def scoreboard(referee: Referee, entries: Sequence[Entry], language: str) -> Json:
    speaker, (scores, winners) = Speaker(language, referee.header.players), referee.standing()
    board: Json = referee.header.written() | {"scores": scores, "winners": winners, "goal": referee.goal}
    board |= {"seated": referee.seated, "round": None, "questions": []}
    for index, one in enumerate(referee.rounds):
        if choices := referee.result(index).choices:
            after = entries[one.end_line - FIRST_LINE].id if one.end else None
            board["questions"].append({"round": index + 1, "after": after, "choices": [c.written() for c in choices]})
    if referee.rounds:
        last, result = referee.rounds[-1], referee.result(len(referee.rounds) - 1)
        latest = max((line for line, event in last.played if not isinstance(event, Draw | Hand)), default=0)
        challenged = max((line for line, event in last.played if isinstance(event, Challenge)), default=0)
        board["round"] = last.view() | {
            "number": len(referee.rounds),
            "over": last.end is not None,
            "abandoned": bool(last.end and last.end.abandoned),
            "started": latest > 0,
            "winners": result.winners,
            "calls": [_call(call, entries, latest, speaker) for call in last.calls if not (call.doubt and last.end)],
            "reminders": [speaker.say(phrase) for line, phrase in last.reminders if line >= latest and not last.end],
            "check": last.check and not last.end and vars(last.check) | {"recent": challenged >= latest},
        }
    return board


def board(session: Session, language: str) -> Json:
    loop, estimator = session.camera, session.estimator
    camera = {"name": loop.name, "status": loop.status, "advice": loop.advice, "pictures": loop.pictures}
    state = {
        "revision": session.revision,
        "edits": session.edits,
        "demo": session.demo,
        "problem": session.problem,
        "setup": session.setup.model_dump(exclude={"deck"}) | {"deck": session.deck_name},
        "cards": session.cards,
        "seats": session.seats.places,
        "trial": session.trial,
        "claimed": sorted(session.claims),
        "camera": camera | {"discreet": session.in_play and not session.demo, "ready": loop.frame is not None},
        "match": None,
    }
    if estimator:
        match, speaker = session.match, Speaker(language, session.match.header.players)
        first = max(0, len(match.entries) - _RECENT, *(start - FIRST_LINE for start in match.referee.starts[-1:]))
        state["match"] = scoreboard(match.referee, match.entries, language) | {
            "id": session.match_id,
            "version": match.version,
            "phase": estimator.phase,
            "paused": session.paused,
            "events": len(match.entries),
            "recent": [one for one in timeline(match.entries, first) if one["event"]["event"] not in ("draw", "hand")],
            "repairs": [{"id": repair.id, "text": speaker.say(repair.phrase)} for repair in estimator.repairs],
            "hint": estimator.hint and speaker.say(estimator.hint),
        }
    return state


def private(session: Session, phone: str, language: str) -> Json:
    """This phone's part, and the hands that it has itself shown to the referee in this round."""
    role = next((role for role, holder in session.claims.items() if holder == phone), None)
    hands: dict[int, Json] = {}
    if session.in_play and (running := session.match.referee.running):
        for line, event in running.played:
            if (
                isinstance(event, Hand)
                and session.match.at_line(line).phone == phone
                and role in (POLICEMAN, str(event.player))
            ):
                warning: Phrase | None = running.warning(line, event)
                hands[event.player] = {"cards": event.cards, "warning": warning and Speaker(language).say(warning)}
    return {"role": role, "hands": hands}
