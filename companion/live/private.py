"""What one phone is shown and no other. All of it comes from the hands that this same phone gave the referee."""

from companion.core.match import FIRST_LINE, Match
from companion.core.phases import Phase, phase_of
from companion.core.report import call_report
from companion.core.verdict import Round
from companion.live.board import Json, call_on_the_board
from companion.live.claims import POLICEMAN
from companion.live.evening import Evening
from companion.live.hearing import Hearing


def lines_of(match: Match, one: Round, phone: str) -> list[int]:
    return [line for line in one.hands if match.at_line(line).phone == phone]


def round_in_hand(match: Match) -> Round:
    """The round whose cards people hold: once one is decided, that is the next."""
    referee = match.referee
    if referee.running and phase_of(referee) is not Phase.DECIDED:
        return referee.running
    winners = referee.result(len(referee.rounds) - 1).winners if referee.rounds else ()
    return referee.rules.deal(match.header, referee.seated, winners or ())


def _policeman(evening: Evening, hearing: Hearing, phone: str) -> Json:
    match, one = evening.match, round_in_hand(evening.match)
    calls = [
        call_report(call) | call_on_the_board(hearing, index, call)
        for index, played, call in hearing.to_rule_on()
        if hearing.is_the_policemans(played, call)
    ]
    last, latest = match.referee.rounds[-1], max(match.referee.rounds[-1].public_lines, default=0)
    recent = [match.at_line(call.line).id for call in last.calls if call.let_go and call.line >= latest]
    let_go = next((about for about in recent if evening.let_go == (phone, about)), None)
    return {"desk": one.desk(lines_of(match, one, phone)), "calls": calls, "let_go": let_go}


def question_for(hearing: Hearing, player: int, phone: str) -> Json | None:
    """The first call that waits for this player, with the readings of their phone that it rests on."""
    for _, played, call in hearing.open_calls():
        if player in call.owners and not call.ruling and call.doubt != "deal":
            hands = {line: hand for line, hand in hearing.shown_by(phone, played).items() if line in call.evidence}
            ids = {line: hearing.entries[line - FIRST_LINE].id for line in (call.line, *hands)}
            readings = [{"id": ids[line], "card": hand.cards[0]} for line, hand in hands.items()]
            if readings:
                return {"about": ids[call.line], "readings": readings}
    return None


def _player(match: Match, hearing: Hearing, player: int, phone: str) -> Json:
    one = round_in_hand(match)
    # The referee keeps a player's cards from one phone at a time, and the policeman's comes first.
    asks = one is match.referee.running and hearing.policeman is None
    owes = one.owes(player, lines_of(match, one, phone)) if asks else None
    return {"owes": owes, "asked": question_for(hearing, player, phone)}


def private(evening: Evening, hearing: Hearing, phone: str, role: str) -> Json:
    match, hands = evening.match, dict[int, Json]()
    if not match.referee.rounds:
        return {"role": role, "hands": hands}
    if running := match.referee.running:
        lines = lines_of(match, running, phone)
        for line, event in running.hands.items():
            if line in lines and role in (POLICEMAN, str(event.player)):
                hands[event.player] = {"cards": event.cards, "passed": bool(event.held)}
        hands = {player: hand | {"warning": running.warning(player, lines)} for player, hand in hands.items()}
    own = _policeman(evening, hearing, phone) if role == POLICEMAN else _player(match, hearing, int(role), phone)
    return {"role": role, "hands": hands} | own
