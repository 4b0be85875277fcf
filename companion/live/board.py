"""What all phones are shown, in no language yet. It holds nothing from a private check but its verdict."""

import math
from collections.abc import Sequence
from typing import Any

from companion.core.deals import doubt_about_a_deal
from companion.core.events import REVEALED, Card, Draw, Hand, is_a_play
from companion.core.match import FIRST_LINE, Entry
from companion.core.now import Doubt, Phrase
from companion.core.phases import finished_round, moves
from companion.core.referee import Referee
from companion.core.report import call_report
from companion.core.verdict import Call, Result, Round
from companion.live.evening import Evening
from companion.live.hearing import Hearing, is_due
from companion.live.seeing import picture_mode

Json = dict[str, Any]
_RECENT = 300


def shown(entry: Entry, line: int) -> Json:
    return {"id": entry.id, "line": line, "event": entry.public, "picture": entry.picture}


def timeline(entries: Sequence[Entry], first: int = 0) -> list[Json]:
    return [shown(entry, line) for line, entry in enumerate(entries[first:], first + FIRST_LINE)]


def call_on_the_board(hearing: Hearing, index: int, call: Call) -> Json:
    referee, entries = hearing.referee, hearing.entries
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
    return common if call.doubt else call_report(call) | common


def _hint(call: Call, entries: Sequence[Entry], latest: int) -> Json:
    """A call at a gentle table: its cards, and nobody's name."""
    evidence = [shown(entries[line - FIRST_LINE], line) for line in call.evidence]
    cards = [one for one in evidence if one["event"].keys() & {"card", "family"}]
    for one in cards:
        one["event"] = {name: value for name, value in one["event"].items() if name in ("event", "card", "family")}
    return {"about": entries[call.line - FIRST_LINE].id, "recent": call.line >= latest, "evidence": cards}


def _check(hearing: Hearing, one: Round, latest: int) -> Json | None:
    if (check := one.check) is None or one.end:
        return None
    since = check.made_at if check.called else math.inf
    calls = [c for c in one.calls if c.ruling != "take-back" and (c.line >= since or check.line in c.evidence)]
    outcome = check.as_heard([not (call.let_go or hearing.is_the_policemans(one, call)) for call in calls])
    about = {
        "id": hearing.entries[check.made_at - FIRST_LINE].id,
        "line": check.line,
        "recent": check.made_at >= latest,
    }
    return about | {"outcome": outcome, "waiting": list(check.waiting), "on_their_word": check.on_their_word}


def _doubt(doubt: Doubt, pressing: bool, entries: Sequence[Entry]) -> Json:
    about = {"id": entries[doubt.line - FIRST_LINE].id, "line": doubt.line, "player": doubt.player}
    return about | {"text": doubt.question, "answers": list(doubt.answers), "pressing": pressing}


def _now(one: Round, about_a_deal: Doubt | None, entries: Sequence[Entry], pressing: bool) -> Json:
    now = one.now()
    doubts = [_doubt(d, d.pressing or pressing, entries) for d in (about_a_deal, *now.doubts) if d]
    return now.written() | dict(now.more) | {"turn": now.turn, "doubts": doubts, "in_doubt": one.in_doubt}


def _why_the_match(referee: Referee) -> Phrase | None:
    """Where it is not simply the last round's reason."""
    (scores, winners), last = referee.standing(), referee.result(len(referee.rounds) - 1)
    if not winners or scores == last.tally or (referee.goal and winners == last.winners):
        return None
    counted = "hearts" if referee.goal else "families" if referee.rounds[-1].scores_as_it_goes else "rounds"
    others = max((score for player, score in enumerate(scores) if player not in winners), default=0)
    blanks = {"player": winners[0], "higher": scores[winners[0]], "lower": others}
    return Phrase(f"why.match.{counted}" if len(winners) == 1 else "why.match.tie", blanks)


def _round(hearing: Hearing, undecided: bool) -> Json:
    referee, entries = hearing.referee, hearing.entries
    number, last = len(referee.rounds), referee.rounds[-1]
    result, latest = referee.result(number - 1), max(last.public_lines, default=0)
    calls = [
        (index, call)
        for index, played, call in hearing.open_calls()
        if hearing.is_public(played, call) and (not (call.doubt and played.end) or call in referee.result(index).held)
    ]
    unanswered = [call for call in last.calls if not (is_due(call, last) or call.ruling or call.doubt == "deal")]
    asked = [call for call in unanswered if call.line < latest or not hearing.is_the_owners(last, call)]
    abandoned, about_a_deal = last.is_abandoned, doubt_about_a_deal(referee)
    fresh = number > 1 and not any(is_a_play(event) for _, event in last.taken)
    explained, before = number - 1 - fresh, referee.result(number - 2) if number > 1 else Result(None)
    why = referee.rounds[explained].explanation(referee.result(explained)).why
    if reason := _why_the_match(referee):
        why = [reason]
    if referee.header.option("gentle"):
        told = [_hint(call, entries, latest) for _, call in calls if not call.ruling and call.doubt != "deal"]
    else:
        told = [call_on_the_board(hearing, index, call) for index, call in calls]
    reminders = [] if last.end or last.in_doubt else [phrase for line, phrase in last.reminders if line >= latest]
    return last.view() | {
        # The desk cannot go on until a doubt is answered.
        "now": _now(last, about_a_deal, entries, pressing=undecided or hearing.policeman is not None),
        "number": number,
        "over": last.end is not None,
        "abandoned": abandoned,
        "starters": [] if before.held else [player for player in last.last_winners if player in last.seated],
        "started": latest > 0,
        "winners": None if undecided else result.winners,
        "last_winners": before.winners if fresh and not referee.rounds[-2].is_abandoned else None,
        "why": [] if undecided or abandoned or about_a_deal else list(why),
        "dealt_out": any(not isinstance(event, Draw) for _, event in last.taken),
        "calls": told,
        "asked": sorted({player for call in asked for player in call.owners}),
        "reminders": reminders,
        "check": _check(hearing, last, latest),
    }


def scoreboard(hearing: Hearing, live: bool = False) -> Json:
    """A `live` table hears of no winner whom the last card may yet overtake."""
    referee, entries = hearing.referee, hearing.entries
    (scores, winners), goal = referee.standing(), referee.goal
    if undecided := live and referee.result_may_change:
        pending, winners = referee.result(len(referee.rounds) - 1).points, []
        scores = [s - (0 if referee.rounds[-1].scores_as_it_goes else pending.get(p, 0)) for p, s in enumerate(scores)]
    board: Json = referee.header.known() | {"scores": scores, "winners": winners, "goal": goal, "questions": []}
    board["round"] = _round(hearing, undecided) if referee.rounds else None
    board["seated"] = referee.seated
    board["at_goal"] = [player for player in referee.seated if goal and not winners and scores[player] >= goal]
    for index, played in enumerate(referee.rounds):
        if (result := referee.result(index)).choices:
            after = entries[played.end_line - FIRST_LINE].id if played.end else None
            choices = [choice.written() for choice in result.choices]
            lines = [line for line, event in played.played if isinstance(event, Card) and event.contested]
            why = {"to_show": result.to_show, "contested": [shown(entries[line - FIRST_LINE], line) for line in lines]}
            board["questions"].append({"round": index + 1, "after": after, "choices": choices} | why)
    return board


def outline(hearing: Hearing) -> list[Json]:
    """Each round's lines, outcome and calls, for the timeline and the recap."""
    referee, rounds = hearing.referee, []
    for index, one in enumerate(referee.rounds):
        result, start = referee.result(index), referee.starts[index]
        calls = [] if referee.header.option("gentle") else one.calls
        about = {"start": start, "line": max(one.last_line, start), "seated": one.seated}
        told = {call.line: call.charge for call in calls if call.confirmed and hearing.is_public(one, call)}
        rounds.append(about | {"winners": result.winners, "points": result.points, "calls": told})
    return rounds


def _policeman(evening: Evening) -> Json | None:
    """Who it is, and whether they are also playing."""
    claims, players = evening.claims, evening.players
    if claims.policeman is None:
        return None
    may_be = evening.people.get(claims.sat_as.get(claims.policeman, "")), evening.people.named(claims.policeman_name)
    playing = [
        person.name for person in may_be if person in [players[p] for p in evening.match.referee.seated] and person
    ]
    return {"name": playing[0] if playing else claims.policeman_name, "playing": bool(playing)}


def _match(evening: Evening, hearing: Hearing) -> Json:
    match, estimator = evening.match, evening.estimator
    assert estimator
    first = max(0, len(match.entries) - _RECENT, *(start - FIRST_LINE for start in match.referee.starts[-1:]))
    finished = finished_round(match.referee)
    taken = [] if finished is None else match.referee.rounds[finished].taken
    return scoreboard(hearing, live=True) | {
        "players": evening.names,
        "policeman": _policeman(evening),
        "looks": [person.look for person in evening.players],
        "can_reveal": finished is not None,
        "revealed": sorted({e.player for _, e in taken if isinstance(e, Hand) and REVEALED in e.marks}),
        "id": evening.current,
        "version": match.version,
        "phase": evening.phase,
        "moves": sorted(moves(match.referee)),
        "can_undo": match.can_undo or evening.rematched is not None,
        "notes": evening.notes,
        "paused": evening.paused,
        "events": len(match.entries),
        "recent": [one for one in timeline(match.entries, first) if one["event"]["event"] not in ("draw", "hand")],
        "repairs": [{"id": repair.id, "text": repair.phrase} for repair in estimator.repairs],
        "hint": estimator.hint,
    }


def board(evening: Evening, hearing: Hearing | None) -> Json:
    loop, places, folder = evening.camera, list(evening.seats.places), evening.deck_folder
    camera = {"name": loop.name, "status": loop.status, "advice": loop.advice, "pictures": loop.pictures}
    camera["blinded"] = [player for player, place in enumerate(places) if loop.is_blind_at(place)]
    return {
        "edits": evening.edits,
        "demo": evening.demo,
        "problem": evening.problem,
        # Never the deck's whole path: phones have no business with this computer's folders.
        "setup": evening.setup.model_dump() | {"deck": folder and folder.name},
        "cards": evening.cards,
        "seats": places,
        "trial": evening.trial,
        "history": evening.history,
        "claimed": sorted(evening.roles),
        "camera": camera | {"picture": picture_mode(evening), "ready": loop.frame is not None},
        "match": hearing and _match(evening, hearing),
    }
