"""What phones are shown. `board` is the same for all of them and holds nothing from a private check but its verdict."""

from collections.abc import Sequence
from typing import Any

from companion.core.corrections import said
from companion.core.deals import doubt_about_a_deal
from companion.core.events import Hand
from companion.core.language import Speaker
from companion.core.match import FIRST_LINE, Entry
from companion.core.now import Doubt, Phrase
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


def is_due(call: Call, played: Round) -> bool:
    """A call goes first to the owner of any hand that a camera read. They have until the round is over to answer."""
    return not call.owners or bool(played.end) or played.is_settled


def is_public(call: Call, played: Round, policed: bool) -> bool:
    """After its owners, it goes to the policeman."""
    return is_due(call, played) and (call.announced or not policed)


def open_calls(referee: Referee) -> list[tuple[int, Call]]:
    """Those of the latest round, and any earlier one for which a heart waits, each with the index of its round."""
    *earlier, last = range(len(referee.rounds))
    return [(i, call) for i in earlier for call in referee.result(i).held] + [
        (last, c) for c in referee.rounds[last].calls
    ]


def call_on_the_board(referee: Referee, index: int, call: Call, entries: Sequence[Entry], speaker: Speaker) -> Json:
    latest = max(referee.rounds[-1].public_lines, default=0)
    common = {
        "about": entries[call.line - FIRST_LINE].id,
        "before": entries[call.line - FIRST_LINE - 1].id,
        "doubt": call.doubt,
        "unanswered": call.owners,
        "skipped": next((r.blanks.get("other") for r in call.reasons if r.key == "call.turn.early"), None),
        "round": index + 1,
        "over": referee.rounds[index].end is not None,
        "holds": call in referee.result(index).held,
        "recent": call.line >= latest or call.waits,
        "evidence": [shown(entries[line - FIRST_LINE], line) for line in call.evidence],
        "undone": [shown(entries[line - FIRST_LINE], line) for line in call.undone if latest < call.settled_at[-1]],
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


def _doubt(doubt: Doubt, pressing: bool, entries: Sequence[Entry], speaker: Speaker) -> Json:
    about = {"id": entries[doubt.line - FIRST_LINE].id, "line": doubt.line, "player": doubt.player}
    return about | {"text": speaker.say(doubt.question), "answers": list(doubt.answers), "pressing": pressing}


def _now(referee: Referee, entries: Sequence[Entry], speaker: Speaker, undecided: bool) -> Json:
    now, about_a_deal = referee.rounds[-1].now(), doubt_about_a_deal(referee)
    doubts = [_doubt(d, d.pressing or undecided, entries, speaker) for d in (about_a_deal, *now.doubts) if d]
    return (
        now.written() | dict(now.more) | {"turn": now.turn, "doubts": doubts, "in_doubt": referee.rounds[-1].in_doubt}
    )


def _why_the_match(referee: Referee) -> Phrase | None:
    """Where it is not simply the last round's reason."""
    (scores, winners), last = referee.standing(), referee.result(len(referee.rounds) - 1)
    if not winners or scores == last.tally or (referee.goal and winners == last.winners):
        return None
    counted = "hearts" if referee.goal else "families" if referee.rounds[-1].scores_as_it_goes else "rounds"
    others = max((score for player, score in enumerate(scores) if player not in winners), default=0)
    blanks = {"player": winners[0], "higher": scores[winners[0]], "lower": others}
    return Phrase(f"why.match.{counted}" if len(winners) == 1 else "why.match.tie", blanks)


def _round(referee: Referee, entries: Sequence[Entry], speaker: Speaker, policed: bool, undecided: bool) -> Json:
    number, last = len(referee.rounds), referee.rounds[-1]
    result, latest = referee.result(number - 1), max(last.public_lines, default=0)
    calls = [
        (index, call)
        for index, call in open_calls(referee)
        if is_public(call, referee.rounds[index], policed)
        and (not (call.doubt and referee.rounds[index].end) or call in referee.result(index).held)
    ]
    overdue = [call for call in last.calls if call.line < latest and not (call.ruling or call.doubt == "deal")]
    explained = number - 2 if number > 1 and not latest else number - 1
    why = referee.rounds[explained].explanation(referee.result(explained)).why
    if reason := _why_the_match(referee):
        why = [reason]
    if referee.header.option("gentle"):
        told = [_hint(call, entries, latest) for _, call in calls if not call.ruling and call.doubt != "deal"]
    else:
        told = [call_on_the_board(referee, index, call, entries, speaker) for index, call in calls]
    reminders = [] if last.end or last.in_doubt else [phrase for line, phrase in last.reminders if line >= latest]
    return last.view() | {
        "now": _now(referee, entries, speaker, undecided),
        "number": number,
        "over": last.end is not None,
        "abandoned": bool(last.end and last.end.abandoned),
        "started": latest > 0,
        "winners": None if undecided else result.winners,
        "last_winners": referee.result(number - 2).winners if number > 1 and not latest else None,
        "why": [] if undecided else [speaker.say(phrase) for phrase in why],
        "calls": told,
        "asked": sorted({player for call in overdue if not is_due(call, last) for player in call.owners}),
        "reminders": [speaker.say(phrase) for phrase in reminders],
        "check": _check(last, entries, latest),
    }


def scoreboard(referee: Referee, entries: Sequence[Entry], language: str, policed: bool, live: bool = False) -> Json:
    """A `live` table hears of no winner whom the last card may yet overtake."""
    speaker, (scores, winners), goal = Speaker(language, referee.header.players), referee.standing(), referee.goal
    if undecided := live and referee.result_may_change:
        pending, winners = referee.result(len(referee.rounds) - 1).points, []
        scores = [s - (0 if referee.rounds[-1].scores_as_it_goes else pending.get(p, 0)) for p, s in enumerate(scores)]
    board: Json = referee.header.known() | {"scores": scores, "winners": winners, "goal": goal, "questions": []}
    board["round"] = _round(referee, entries, speaker, policed, undecided) if referee.rounds else None
    board["seated"] = referee.seated
    board["at_goal"] = [player for player in referee.seated if goal and not winners and scores[player] >= goal]
    for index, played in enumerate(referee.rounds):
        if (result := referee.result(index)).choices:
            after = entries[played.end_line - FIRST_LINE].id if played.end else None
            choices = [choice.written() for choice in result.choices]
            board["questions"].append(
                {"round": index + 1, "after": after, "choices": choices, "to_show": result.to_show}
            )
    return board


def board(session: Session, language: str) -> Json:
    loop, estimator = session.camera, session.estimator
    camera = {"name": loop.name, "status": loop.status, "advice": loop.advice, "pictures": loop.pictures}
    camera["blinded"] = [player for player, place in enumerate(session.seats.places) if loop.is_blind_at(place)]
    losses = " ".join(map(Speaker(language).say, session.losses))
    state: Json = {
        "revision": session.revision,
        "edits": session.edits,
        "demo": session.demo,
        "problem": session.problem.said(language) if session.problem else losses or None,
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
        state["match"] = scoreboard(match.referee, match.entries, language, session.policed, live=True) | {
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
        if session.guesses.are_closed(match) and (state["match"]["round"]["now"]["aim"] or {}).get("guess"):
            state["match"]["round"]["now"]["aim"] = None
    return state
