"""A refereed match as plain data: the shape of `tablecop replay --json`."""

from typing import Any

from companion.core.language import Speaker
from companion.core.now import Phrase
from companion.core.referee import Referee
from companion.core.verdict import Call


def _call(call: Call) -> dict[str, Any]:
    return {
        "rule": call.rule,
        "players": call.players,
        "line": call.line,
        "text": call.charge,
        "confirmed": call.confirmed,
        "evidence": call.evidence,
        "ruling": call.ruling,
    }


def report(referee: Referee, language: str = "en") -> dict[str, Any]:
    speaker, rounds = Speaker(language, referee.header.players, referee.header.rules), []
    for index, one in enumerate(referee.rounds):
        result = referee.result(index)
        explanation = one.explanation(result)
        question = {"text": speaker.say(Phrase("question.winner")), "choices": [c.written() for c in result.choices]}
        rounds.append(
            {
                "winners": result.winners,
                **({} if result.tally is None else {"tally": result.tally}),
                **explanation.fields,
                "now": one.now(one.hands).written(),
                "why": [speaker.say(phrase) for phrase in explanation.why],
                "questions": [question] if result.choices else [],
                "calls": [_call(call) | {"text": speaker.say(call.charge)} for call in one.calls],
                "reminders": [{"line": line, "text": speaker.say(phrase)} for line, phrase in one.reminders],
            }
        )
    scores, winners = referee.standing()
    return {"scores": scores, "winners": winners, "rounds": rounds}
