"""What one phone is shown and no other. All of it comes from the hands that this same phone gave the referee."""

from companion.core.language import Speaker
from companion.core.match import Match
from companion.core.phases import Phase, phase_of
from companion.core.report import call_report
from companion.core.verdict import Round
from companion.live.board import Json, call_on_the_board, is_public
from companion.live.people import POLICEMAN
from companion.live.session import Session


def lines_of(match: Match, one: Round, phone: str) -> list[int]:
    return [line for line in one.hands if match.at_line(line).phone == phone]


def round_in_hand(match: Match) -> Round:
    """The round whose cards people hold: once one is decided, that is the next."""
    referee = match.referee
    if referee.running and phase_of(referee) is not Phase.DECIDED:
        return referee.running
    winners = referee.result(len(referee.rounds) - 1).winners if referee.rounds else ()
    return referee.rules.deal(match.header, referee.seated, winners or ())


def _policeman(match: Match, phone: str, speaker: Speaker) -> Json:
    referee, one = match.referee, round_in_hand(match)
    last, held = referee.rounds[-1], referee.result(len(referee.rounds) - 1).held
    latest = max(last.public_lines, default=0)
    waiting = [
        c for c in last.calls if not (c.ruling or c.owners or is_public(c, True)) and (not last.end or c in held)
    ]
    calls = [call_report(call, speaker) | call_on_the_board(call, match.entries, latest, speaker) for call in waiting]
    return {"desk": one.desk(lines_of(match, one, phone)), "calls": calls}


def _player(match: Match, player: int) -> Json:
    last, one = match.referee.rounds[-1], round_in_hand(match)
    asked = [match.at_line(call.line).id for call in last.calls if player in call.owners and not last.end]
    return {"owes": one is match.referee.running and one.owes_a_card(player), "asked": asked[0] if asked else None}


def private(session: Session, phone: str, language: str) -> Json:
    role, hands = session.claims.role_of(phone), dict[int, Json]()
    if not (session.in_play and role and session.match.referee.rounds):
        return {"role": role, "hands": hands}
    match, speaker = session.match, Speaker(language, session.match.header.players)
    if running := match.referee.running:
        lines = lines_of(match, running, phone)
        for line, event in running.hands.items():
            if line in lines and role in (POLICEMAN, str(event.player)):
                hands[event.player] = {"cards": event.cards, "line": line}
        for player, hand in hands.items():
            warning = running.warning(player, [at for at in lines if at <= hand["line"]])
            hands[player] = {"cards": hand["cards"], "warning": warning and speaker.say(warning)}
    own = _policeman(match, phone, speaker) if role == POLICEMAN else _player(match, int(role))
    return {"role": role, "hands": hands} | own
