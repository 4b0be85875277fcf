"""What all phones are shown, in no language yet. It holds nothing from a private check but its verdict."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, cast

from companion.core.deals import doubt_about_a_deal
from companion.core.events import REVEALED, Card, Draw, Hand, is_a_play
from companion.core.match import FIRST_LINE, Entry
from companion.core.now import Doubt, Phrase
from companion.core.people import Person
from companion.core.phases import finished_round, moves
from companion.core.referee import Referee
from companion.core.verdict import Call, Explanation, Result, Round
from companion.live import state
from companion.live.evening import Evening
from companion.live.hearing import Hearing, is_due
from companion.live.seeing import picture_mode

Shape = TypeVar("Shape", bound=Mapping[str, Any])
_RECENT = 300
_SLIPS = {"call.family.stranger": "stranger", "call.minister": "minister"}
"""Reasons that have another hint than their rule's."""


def _with(common: Shape, of_its_game: Mapping[str, Any]) -> Shape:
    return cast(Shape, {**of_its_game, **common})


def shown(entries: Sequence[Entry], line: int) -> state.Shown:
    entry = entries[line - FIRST_LINE]
    return {"id": entry.id, "line": line, "event": entry.public, "picture": entry.picture}


def timeline(entries: Sequence[Entry], first: int = 0) -> list[state.Shown]:
    return [shown(entries, index + FIRST_LINE) for index in range(first, len(entries))]


def _just_undone(call: Call, hearing: Hearing) -> Sequence[int]:
    return call.undone if call.undone and hearing.latest < call.settled_at[-1] else ()


def call_on_the_board(hearing: Hearing, index: int, call: Call, named: bool) -> state.Call:
    referee, entries = hearing.referee, hearing.entries
    told: state.Call = {
        "about": entries[call.line - FIRST_LINE].id,
        "before": entries[call.line - FIRST_LINE - 1].id,
        "doubt": call.doubt,
        "unanswered": call.owners,
        "skipped": next((r.blanks.get("other") for r in call.reasons if r.key == "call.turn.early"), None),
        "round": index + 1,
        "over": referee.rounds[index].end is not None,
        "holds": call in referee.result(index).held,
        "recent": hearing.is_news(call) or call.waits,
        "evidence": [shown(entries, line) for line in call.evidence],
        "undone": [shown(entries, line) for line in _just_undone(call, hearing)],
    }
    if named:
        told["rule"], told["players"], told["text"] = call.rule, call.players, call.charge
        told["confirmed"], told["ruling"] = call.confirmed, call.ruling
    return told


def _slip(hearing: Hearing, call: Call) -> state.Slip | None:
    """Until the table has played on."""
    undone, entries = _just_undone(call, hearing), hearing.entries
    if not undone and (call.ruling or call.doubt == "deal" or not hearing.is_news(call)):
        return None
    evidence = [shown(entries, line) for line in undone or call.evidence]
    # A card that was refused has not moved, and so does not go back.
    refused = [one for one in evidence if undone and one["event"].get("given") is False]
    cards = [one for one in evidence if one["event"].keys() & {"card", "family"} and one not in refused]
    for one in cards:
        one["event"] = {key: one["event"][key] for key in ("event", "card", "family", "cards") if key in one["event"]}
    # Several asks for one card are one picture.
    cards = list({one["event"]["card"] if one["event"]["event"] == "ask" else one["id"]: one for one in cards}.values())
    reason = call.reasons[0]
    kind = _SLIPS.get(reason.key, call.rule)
    if undone:
        kind = "undone.asks" if refused else "undone"
    text = Phrase(f"slip.{kind}", {name: value for name, value in reason.blanks.items() if name in ("card", "family")})
    return {"about": entries[call.line - FIRST_LINE].id, "text": text, "evidence": cards, "taken_back": bool(undone)}


def _check(hearing: Hearing, one: Round, latest: int) -> state.Check | None:
    if (check := one.check) is None or one.end:
        return None
    since = check.made_at if check.called else math.inf
    calls = [c for c in one.calls if c.ruling != "take-back" and (c.line >= since or check.line in c.evidence)]
    return {
        "id": hearing.entries[check.made_at - FIRST_LINE].id,
        "line": check.line,
        "recent": check.made_at >= latest,
        "outcome": check.as_heard([not (call.let_go or hearing.is_the_policemans(one, call)) for call in calls]),
        "waiting": list(check.waiting),
        "on_their_word": check.on_their_word,
    }


def _doubt(doubt: Doubt, pressing: bool, entries: Sequence[Entry]) -> state.Doubt:
    return {
        "id": entries[doubt.line - FIRST_LINE].id,
        "line": doubt.line,
        "player": doubt.player,
        "text": doubt.question,
        "answers": list(doubt.answers),
        "pressing": pressing,
    }


def _now(one: Round, about_a_deal: Doubt | None, entries: Sequence[Entry], pressing: bool) -> state.Now:
    now = one.now()
    common: state.Now = {
        "out": list(now.out),
        "maybe_out": list(now.maybe_out),
        "next": [{"player": step.player, "does": step.does} for step in now.next],
        "turn": now.turn,
        "doubts": [_doubt(d, d.pressing or pressing, entries) for d in (about_a_deal, *now.doubts) if d],
        "in_doubt": one.in_doubt,
    }
    return _with(common, now.more)


def _why_the_match(referee: Referee) -> Phrase | None:
    """Where it is not simply the last round's reason."""
    (scores, winners), last = referee.standing(), referee.result(len(referee.rounds) - 1)
    if not winners or scores == last.tally or (referee.goal and winners == last.winners):
        return None
    counted = "hearts" if referee.goal else "families" if referee.rounds[-1].scores_as_it_goes else "rounds"
    others = max((score for player, score in enumerate(scores) if player not in winners), default=0)
    blanks = {"player": winners[0], "higher": scores[winners[0]], "lower": others}
    return Phrase(f"why.match.{counted}" if len(winners) == 1 else "why.match.tie", blanks)


def _round(hearing: Hearing, undecided: bool, unexplained: int | None) -> state.Round:
    referee, entries = hearing.referee, hearing.entries
    number, last, gentle = len(referee.rounds), referee.rounds[-1], referee.header.option("gentle")
    result, latest = referee.result(number - 1), hearing.latest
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
    explanation = referee.rounds[explained].explanation(referee.result(explained))
    if reason := _why_the_match(referee):
        explanation = Explanation([reason], decisive=[reason])
    if undecided or abandoned or about_a_deal:
        explanation = Explanation()
    if unexplained is not None and result.winners is None and not fresh:
        explanation = Explanation([why for why in explanation.why if why.blanks.get("player") != unexplained])
    common: state.Round = {
        # The desk cannot go on until a doubt is answered.
        "now": _now(last, about_a_deal, entries, pressing=undecided or hearing.policeman is not None),
        "number": number,
        "over": last.end is not None,
        "abandoned": abandoned,
        "starters": [] if before.held else [player for player in last.last_winners if player in last.seated],
        "started": latest > 0,
        "winners": None if undecided else result.winners,
        "last_winners": before.winners if fresh and not referee.rounds[-2].is_abandoned else None,
        "why": list(explanation.why),
        "decisive": list(explanation.decisive),
        "dealt_out": any(not isinstance(event, Draw) for _, event in last.taken),
        # Until the table has confirmed the record, nobody is named.
        "calls": [call_on_the_board(hearing, at, call, named=not call.doubt) for at, call in calls if not gentle],
        "slips": [slip for _, call in calls[-1:] if gentle and not last.end and (slip := _slip(hearing, call))],
        "asked": sorted({player for call in asked for player in call.owners}),
        "reminders": [said for line, said in last.reminders if line >= latest and not (last.end or last.in_doubt)],
        "check": _check(hearing, last, latest),
    }
    return _with(common, last.view())


def _question(hearing: Hearing, index: int) -> state.Question:
    played, result, entries = hearing.referee.rounds[index], hearing.referee.result(index), hearing.entries
    return {
        "round": index + 1,
        "after": entries[played.end_line - FIRST_LINE].id if played.end else None,
        "choices": [{"winners": list(choice.winners), "spy": choice.spy} for choice in result.choices],
        "to_show": result.to_show,
        "contested": [shown(entries, at) for at, card in played.played if isinstance(card, Card) and card.contested],
    }


def scoreboard(
    hearing: Hearing, names: Sequence[str], people: Sequence[Person], live: bool = False, unexplained: int | None = None
) -> state.Scoreboard:
    """A `live` table hears of no winner whom the last card may yet overtake."""
    referee, header = hearing.referee, hearing.referee.header
    (scores, winners), goal = referee.standing(), referee.goal
    if undecided := live and referee.result_may_change:
        pending, winners = referee.result(len(referee.rounds) - 1).points, []
        scores = [s - (0 if referee.rounds[-1].scores_as_it_goes else pending.get(p, 0)) for p, s in enumerate(scores)]
    return {
        "game": header.game,
        "rules": header.rules,
        "options": header.options or {},
        "members": header.members,
        "players": names,
        "looks": [person.look for person in people],
        "seated": referee.seated,
        "scores": scores,
        "winners": winners,
        "goal": goal,
        "at_goal": [player for player in referee.seated if goal and not winners and scores[player] >= goal],
        "round": _round(hearing, undecided, unexplained) if referee.rounds else None,
        "questions": [_question(hearing, at) for at in range(len(referee.rounds)) if referee.result(at).choices],
    }


def _story(hearing: Hearing, index: int) -> state.Story:
    referee = hearing.referee
    one, result, start = referee.rounds[index], referee.result(index), referee.starts[index]
    calls = [] if referee.header.option("gentle") else one.calls
    return {
        "start": start,
        "line": max(one.last_line, start),
        "seated": one.seated,
        "winners": result.winners,
        "points": result.points,
        "calls": {call.line: call.charge for call in calls if call.confirmed and hearing.is_public(one, call)},
    }


def outline(hearing: Hearing) -> list[state.Story]:
    return [_story(hearing, index) for index in range(len(hearing.referee.rounds))]


def _policeman(evening: Evening) -> state.Policeman | None:
    """Who it is, and whether they are also playing."""
    claims, players = evening.claims, evening.players
    if claims.policeman is None:
        return None
    may_be = evening.people.get(claims.sat_as.get(claims.policeman, "")), evening.people.named(claims.policeman_name)
    playing = [
        person.name for person in may_be if person in [players[p] for p in evening.match.referee.seated] and person
    ]
    return {"name": playing[0] if playing else claims.policeman_name, "playing": bool(playing)}


def _match(evening: Evening, hearing: Hearing) -> state.Match:
    match, estimator = evening.match, evening.estimator
    assert estimator
    first = max(0, len(match.entries) - _RECENT, *(start - FIRST_LINE for start in match.referee.starts[-1:]))
    finished = finished_round(match.referee)
    taken = [] if finished is None else match.referee.rounds[finished].taken
    return {
        **scoreboard(hearing, evening.names, evening.players, live=True, unexplained=estimator.unexplained),
        "policeman": _policeman(evening),
        "can_reveal": finished is not None,
        "revealed": sorted({e.player for _, e in taken if isinstance(e, Hand) and REVEALED in e.marks}),
        "id": evening.own_file.id,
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


def board(evening: Evening, hearing: Hearing | None) -> state.Board:
    loop, setup, folder = evening.camera, evening.setup, evening.deck_folder
    return {
        "edits": evening.edits,
        "demo": evening.demo,
        "problem": evening.problem,
        "setup": {
            "game": setup.game,
            "rules": setup.rules,
            "players": list(setup.players),
            # Never the deck's whole path: phones have no business with this computer's folders.
            "deck": folder.name if folder else None,
            "seats": setup.seats,
            "options": setup.options,
        },
        "cards": evening.cards,
        "naming": evening.naming,
        "has_a_box": setup.deck is not None,
        "shelf_version": evening.shelf_version,
        "seats": setup.seats,
        "trial": evening.trial,
        "history": evening.history,
        "claimed": sorted(evening.roles),
        "has_voice": evening.claims.voice is not None,
        "camera": {
            "name": loop.name,
            "status": loop.status,
            "advice": loop.advice,
            "pictures": loop.pictures,
            "blinded": [player for player, place in enumerate(setup.seats) if loop.is_blind_at(place)],
            "picture": picture_mode(evening),
            "ready": loop.frame is not None and loop.status != "lost",
        },
        "match": _match(evening, hearing) if hearing else None,
    }
