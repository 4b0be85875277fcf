"""What one phone is shown and no other. All of it comes from the hands that this same phone gave the referee."""

from typing import cast

from companion.core.match import FIRST_LINE, Match
from companion.core.phases import Phase, phase_of
from companion.core.verdict import Round
from companion.live.board import call_on_the_board
from companion.live.claims import POLICEMAN
from companion.live.evening import Evening
from companion.live.hearing import Hearing
from companion.live.state import Desk, Held, Me, OwnersQuestion, PassedCard


def lines_of(match: Match, one: Round, phone: str) -> list[int]:
    return [line for line in one.hands if match.at_line(line).phone == phone]


def round_in_hand(match: Match) -> Round:
    """The round whose cards people hold: once one is decided, that is the next."""
    referee = match.referee
    if referee.running and phase_of(referee) is not Phase.DECIDED:
        return referee.running
    winners = referee.result(len(referee.rounds) - 1).winners if referee.rounds else ()
    return referee.rules.deal(match.header, referee.seated, winners or ())


def _policeman(evening: Evening, hearing: Hearing, phone: str, me: Me) -> Me:
    match, one = evening.match, round_in_hand(evening.match)
    calls = [
        call_on_the_board(hearing, index, call, named=True)
        for index, played, call in hearing.to_rule_on()
        if hearing.is_the_policemans(played, call)
    ]
    last = match.referee.rounds[-1]
    recent = [match.at_line(call.line).id for call in last.calls if call.let_go and call.line >= hearing.latest]
    let_go = next((about for about in recent if evening.let_go == (phone, about)), None)
    return {**me, "desk": cast(Desk, one.desk(lines_of(match, one, phone))), "calls": calls, "let_go": let_go}


def question_for(hearing: Hearing, player: int, phone: str) -> OwnersQuestion | None:
    """The first call that waits for this player, with the readings of their phone that it rests on."""
    for _, played, call in hearing.open_calls():
        if player in call.owners and not call.ruling and call.doubt != "deal":
            hands = {line: hand for line, hand in hearing.shown_by(phone, played).items() if line in call.evidence}
            ids = {line: hearing.entries[line - FIRST_LINE].id for line in (call.line, *hands)}
            readings: list[PassedCard] = [{"id": ids[line], "card": hand.cards[0]} for line, hand in hands.items()]
            if readings:
                return {"about": ids[call.line], "readings": readings}
    return None


def _player(match: Match, hearing: Hearing, player: int, phone: str, me: Me) -> Me:
    one = round_in_hand(match)
    # The referee keeps a player's cards from one phone at a time, and the policeman's comes first.
    asks = one is match.referee.running and hearing.policeman is None
    owes = one.owes(player, lines_of(match, one, phone)) if asks else None
    return {**me, "owes": owes, "asked": question_for(hearing, player, phone)}


def private(evening: Evening, hearing: Hearing, phone: str, role: str) -> Me:
    match, hands = evening.match, dict[int, Held]()
    if not match.referee.rounds:
        return {"role": role, "hands": hands}
    if running := match.referee.running:
        lines = lines_of(match, running, phone)
        latest = {hand.player: hand for line, hand in running.hands.items() if line in lines}
        for player, hand in latest.items():
            if role in (POLICEMAN, str(player)):
                warning = running.warning(player, lines)
                hands[player] = {"cards": hand.cards, "passed": bool(hand.held), "warning": warning}
    me: Me = {"role": role, "hands": hands}
    if role == POLICEMAN:
        return _policeman(evening, hearing, phone, me)
    return _player(match, hearing, int(role), phone, me)
