"""What one phone is shown and no other. All of it comes from the hands that this same phone gave the referee."""

from companion.core.language import Speaker
from companion.core.match import Match
from companion.core.phases import Phase, phase_of
from companion.core.report import call_report
from companion.core.verdict import Round
from companion.live.board import Json, call_on_the_board, is_due, open_calls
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
    referee, one, calls = match.referee, round_in_hand(match), []
    for index, call in open_calls(referee):
        played = referee.rounds[index]
        waiting = is_due(call, played) and not (call.ruling or call.announced or call.doubt == "deal")
        if waiting and (not played.end or call in referee.result(index).held):
            calls.append(call_report(call, speaker) | call_on_the_board(referee, index, call, match.entries, speaker))
    return {"desk": one.desk(lines_of(match, one, phone)), "calls": calls}


def _asked(match: Match, player: int, phone: str) -> Json | None:
    """The first call that waits for this player, with the readings of their phone that it rests on."""
    for index, call in open_calls(match.referee):
        if player in call.owners and not call.ruling and call.doubt != "deal":
            played = match.referee.rounds[index]
            hands = {line: played.hands[line] for line in lines_of(match, played, phone) if line in call.evidence}
            readings = [{"id": match.at_line(line).id, "card": hand.cards[0]} for line, hand in hands.items()]
            return {"about": match.at_line(call.line).id, "readings": readings}
    return None


def _player(match: Match, player: int, phone: str) -> Json:
    one = round_in_hand(match)
    owes = one.owes(player, lines_of(match, one, phone)) if one is match.referee.running else None
    return {"owes": owes, "asked": _asked(match, player, phone)}


def private(session: Session, phone: str, language: str) -> Json:
    role, hands = session.claims.role_of(phone), dict[int, Json]()
    if not (session.in_play and role and session.match.referee.rounds):
        return {"role": role, "hands": hands}
    match, speaker = session.match, Speaker(language, session.match.header.players)
    if running := match.referee.running:
        lines = lines_of(match, running, phone)
        for line, event in running.hands.items():
            if line in lines and role in (POLICEMAN, str(event.player)):
                hands[event.player] = {"cards": event.cards, "passed": bool(event.held)}
        for player, hand in hands.items():
            warning = running.warning(player, lines)
            hands[player] = hand | {"warning": warning and speaker.say(warning)}
    own = _policeman(match, phone, speaker) if role == POLICEMAN else _player(match, int(role), phone)
    return {"role": role, "hands": hands} | own
